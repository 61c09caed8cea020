//! Inlining the calls in a loop, so that the loops and the allocations of their callees show.

use std::collections::HashMap;

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::calls::{CallsFunction, Returns};
use gyre_ir_core::{BlockPoint, Cloner, Function, InsertPoint, Ir, Name, Op, recursive};
use gyre_scf::{ExecuteRegion, Yield};

use crate::loops;
use crate::obstacle::Obstacle;

/// The most ops that are inlined into one loop.
const MAX_INLINED: usize = 1 << 16;

/// The symbols of each module that has been searched.
#[derive(Debug, Default)]
pub(crate) struct Symbols(HashMap<Op, SymbolTable>);

impl Symbols {
    pub(crate) fn find(&mut self, ir: &Ir, from: Op, name: Name) -> Option<Op> {
        let table = from.nearest_symbol_table(ir)?;
        self.0.entry(table).or_insert_with(|| SymbolTable::new(ir, table)).get(name)
    }

    /// The function that an op calls.
    pub(crate) fn callee(&mut self, ir: &Ir, op: Op) -> Option<Function> {
        let name = op.interface::<CallsFunction>(ir)?.callee_of(ir, op)?;
        self.find(ir, op, name)?.get(ir)
    }
}

/// Inlines all calls inside an op.
pub(crate) fn inline_calls(ir: &mut Ir, op: Op, symbols: &mut Symbols) -> Result<(), Obstacle> {
    let callers = Vec::from_iter(op.enclosing::<Function>(ir).map(|function| *function));
    Inliner { symbols, callers, budget: MAX_INLINED }.expand(ir, op)
}

struct Inliner<'a> {
    symbols: &'a mut Symbols,
    callers: Vec<Op>,
    budget: usize,
}

impl Inliner<'_> {
    #[recursive]
    fn expand(&mut self, ir: &mut Ir, op: Op) -> Result<(), Obstacle> {
        for call in loops::nested(ir, op) {
            let Some(callee) = self.symbols.callee(ir, call) else { continue };
            let name = || callee.sym_name(ir).as_str(ir).to_owned();
            if callee.entry(ir).is_none() {
                return Err(Obstacle::ExternalCall(name()));
            }
            if self.callers.contains(&*callee) {
                return Err(Obstacle::Recursion(name()));
            }
            let size = callee.walk(ir).count();
            self.budget = self.budget.checked_sub(size).ok_or(Obstacle::TooLarge)?;

            let copy = copy_body(ir, callee, call);
            self.callers.push(*callee);
            self.expand(ir, *copy)?;
            self.callers.pop();
            if copy.body(ir).single_block(ir).is_some() {
                dissolve(ir, copy);
            }
        }
        Ok(())
    }
}

/// Replaces a call by a region with the blocks of its callee.
fn copy_body(ir: &mut Ir, callee: Function, call: Op) -> ExecuteRegion {
    let types = Vec::from_iter(call.results(ir).types(ir));
    let copy = ExecuteRegion::create(&mut ir.builder_before(call), &types);
    let region = copy.body(ir);
    Cloner::within().clone_blocks(ir, callee.body(ir), BlockPoint::End(region));
    let entry = region.entry(ir).expect("the callee has a body");
    for (position, arg) in call.operands(ir).to_vec().into_iter().enumerate() {
        ir.replace_uses(entry.args(ir)[position], arg);
    }
    ir.retain_args(entry, |_| false);
    let ends = region.blocks(ir).filter_map(|block| block.last(ir));
    for end in Vec::from_iter(ends.filter(|end| end.interface::<Returns>(ir).is_some())) {
        let values = end.operands(ir).to_vec();
        Yield::create(&mut ir.builder_before(end), &values);
        ir.erase_op(end);
    }
    let results = Vec::from_iter(copy.results(ir));
    ir.replace_op(call, &results);
    copy
}

/// Replaces a region of one block by its ops, if that block yields.
pub(crate) fn dissolve(ir: &mut Ir, op: ExecuteRegion) {
    let block = op.body(ir).entry(ir).expect("it has a block");
    let Some(end) = block.last(ir).filter(|end| end.is::<Yield>(ir)) else { return };
    let results = end.operands(ir).to_vec();
    ir.erase_op(end);
    ir.move_ops(block, InsertPoint::Before(*op));
    ir.replace_op(*op, &results);
}
