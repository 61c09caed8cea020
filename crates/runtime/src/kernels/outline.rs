//! Making every launch of a program one of a kernel by its name.

use gyre_gpu::{Launch, host_ops};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Diagnostics, InsertPoint, Ir, Op, Result};
use gyre_memref::{GetGlobal, Global};
use gyre_outline_kernels::{Outliner, replace_launches};

use crate::semantics::is_seen_by_host;

pub(crate) fn outline_launches(ir: &mut Ir, root: Op) -> Result {
    let launches = Vec::from_iter(host_ops(ir, root).filter_map(|op| op.get::<Launch>(ir)));
    let mut symbols = None;
    for &launch in &launches {
        let Some(table) = launch.nearest_symbol_table(ir) else { continue };
        if symbols.as_ref().is_none_or(|(known, _)| *known != table) {
            symbols = Some((table, SymbolTable::new(ir, table)));
        }
        symbols.as_ref().inspect(|(_, symbols)| capture_globals(ir, launch, symbols));
    }
    let mut outliner = Outliner::new(ir, root);
    let outlined = Diagnostics::collect(launches.iter().map(|&it| outliner.outline(ir, it)))?;
    replace_launches(ir, outlined);
    Ok(())
}

/// A global that can change is one buffer for the host and all kernels, so it becomes an argument.
fn capture_globals(ir: &mut Ir, launch: Launch, symbols: &SymbolTable) {
    let is_variable = |op: &GetGlobal| {
        let global = symbols.get(op.global(ir)).and_then(|symbol| symbol.get::<Global>(ir));
        global.is_some_and(|it| !it.constant(ir)) && is_seen_by_host(ir, op.result(ir).ty(ir))
    };
    let uses = launch.walk(ir).filter_map(|op| op.get::<GetGlobal>(ir));
    for op in Vec::from_iter(uses.filter(is_variable)) {
        ir.move_op(*op, InsertPoint::Before(*launch));
    }
}
