//! `--symbol-dce`.

use gyre_ir_core::analysis::{SymbolTable, Visibility, each_reference};
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::{Ir, Op, Traits, ensure};
use hashbrown::{HashMap, HashSet};

use crate::pass::{PassDef, pass};

/// `--symbol-dce`.
pub static SYMBOL_DCE: PassDef =
    PassDef::new("symbol-dce", "Remove the symbols that are not public and not used", |_, _| {
        pass(|ir, op| {
            ensure!(ir, op, op.has(ir, Traits::SYMBOL_TABLE), "has no symbols to remove");
            remove_unused_symbols(ir, op);
            Ok(())
        })
    })
    .within_own_op();

/// Erases the symbols in a table, and in the tables inside it, that nothing can reach.
pub fn remove_unused_symbols(ir: &mut Ir, table: Op) {
    let mut search = Search {
        ir,
        root: table,
        tables: HashMap::new(),
        live: HashSet::new(),
        pending: Vec::new(),
        candidates: Vec::new(),
    };
    search.run();
    let Search { live, candidates, .. } = search;
    for symbol in candidates.into_iter().filter(|symbol| !live.contains(symbol)) {
        ir.erase_op(symbol);
    }
}

struct Search<'a> {
    ir: &'a Ir,
    root: Op,
    tables: HashMap<Op, SymbolTable>,
    live: HashSet<Op>,
    /// Live ops whose references are yet to be followed.
    pending: Vec<Op>,
    /// The symbols that only a reference keeps alive.
    candidates: Vec<Op>,
}

impl Search<'_> {
    fn run(&mut self) {
        let ir = self.ir;
        self.mark(self.root);
        while let Some(start) = self.pending.pop() {
            let mut walk = start.walk(ir);
            while let Some(op) = walk.next() {
                if op != start && self.is_candidate(op) {
                    self.candidates.push(op);
                    walk.skip_nested();
                    continue;
                }
                // A table's own attributes may name its members as well as its neighbours.
                each_reference(ir, op, &mut |path| {
                    let own = Some(op).filter(|op| op.has(ir, Traits::SYMBOL_TABLE));
                    let outer = op.parent(ir).filter(|_| op != self.root);
                    let outer = outer.and_then(|parent| parent.nearest_symbol_table(ir));
                    for table in own.into_iter().chain(outer) {
                        self.follow(table, path);
                    }
                });
            }
        }
    }

    fn is_candidate(&self, op: Op) -> bool {
        let ir = self.ir;
        let is_member = || op.parent(ir).is_some_and(|table| table.has(ir, Traits::SYMBOL_TABLE));
        let is_hidden = || match op.visibility(ir) {
            Visibility::Public => false,
            // What names it would be outside the root.
            _ if op.parent(ir) == Some(self.root) && op.is_exported(ir) => false,
            Visibility::Private => true,
            Visibility::Nested => self.root.parent(ir).is_none(),
        };
        op.has(ir, Traits::SYMBOL) && is_member() && !op.is_used(ir) && is_hidden()
    }

    /// Marks each symbol along a path.
    fn follow(&mut self, table: Op, path: &SymbolRef) -> Option<Op> {
        let ir = self.ir;
        [&path.root].into_iter().chain(&path.nested).try_fold(table, |table, &name| {
            let members = self.tables.entry(table).or_insert_with(|| SymbolTable::new(ir, table));
            let symbol = members.get(name)?;
            if self.is_candidate(symbol) {
                self.mark(symbol);
            }
            Some(symbol)
        })
    }

    fn mark(&mut self, op: Op) {
        if self.live.insert(op) {
            self.pending.push(op);
        }
    }
}
