//! The symbols that a kernel uses.

use std::collections::{HashMap, HashSet};

use gyre_gpu::{Launch, host_ops};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::types::{MemRefType, element_count};
use gyre_ir_core::{InsertPoint, Ir, Op, Value};
use gyre_memref::{GetGlobal, Global};

/// The other symbols of a table that the ops in `user` name, and those that these name in turn.
pub fn reached_symbols(ir: &Ir, user: Op, table: &SymbolTable) -> Vec<Op> {
    let mut reached = vec![user];
    let mut seen = HashSet::from([user]);
    let mut visited = 0;
    while let Some(&next) = reached.get(visited) {
        visited += 1;
        let attrs = next.walk(ir).flat_map(|op| op.attrs(ir).iter().flatten());
        let named = attrs.filter_map(|attr| table.get(attr.get::<SymbolRef>(ir)?.root));
        reached.extend(named.filter(|&symbol| seen.insert(symbol)));
    }
    reached.split_off(1)
}

/// Takes the address of some globals before each launch whose body does, so that they become
/// arguments of its kernel. Globals with a memory space stay.
pub fn hoist_globals(ir: &mut Ir, root: Op, is_passed: impl Fn(&Ir, Global) -> bool) {
    let mut tables = HashMap::new();
    for launch in Vec::from_iter(host_ops(ir, root).filter(|op| op.is::<Launch>(ir))) {
        let Some(table) = launch.nearest_symbol_table(ir) else { continue };
        let symbols = tables.entry(table).or_insert_with(|| SymbolTable::new(ir, table));
        let mut addresses = HashMap::<Op, Value>::new();
        for op in Vec::from_iter(launch.walk(ir).filter_map(|op| op.get::<GetGlobal>(ir))) {
            let global = symbols.get(op.global(ir)).and_then(|it| it.get::<Global>(ir));
            let Some(global) = global.filter(|&it| is_plain(ir, it) && is_passed(ir, it)) else {
                continue;
            };
            match addresses.get(&*global) {
                Some(&address) => ir.replace_op(*op, &[address]),
                None => {
                    ir.move_op(*op, InsertPoint::Before(launch));
                    addresses.insert(*global, op.result(ir));
                }
            }
        }
    }
}

fn is_plain(ir: &Ir, global: Global) -> bool {
    global.ty(ir).get::<MemRefType>(ir).is_some_and(|ty| ty.memory_space.is_none())
}

/// Whether a global has more than so many elements.
pub fn is_larger(ir: &Ir, global: Global, elements: u64) -> bool {
    let count = global.ty(ir).shape(ir).and_then(|shape| element_count(&shape));
    count.is_none_or(|count| count > elements)
}
