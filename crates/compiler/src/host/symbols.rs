//! Finding the host's ops, and the symbols that they name.

use std::collections::HashMap;

use gyre_gpu::{LaunchFunc, Module};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Ir, Op};
use gyre_spirv_dialect::ops;

/// The ops outside all device modules, and those modules themselves.
pub(crate) fn host_ops(ir: &Ir, root: Op) -> impl Iterator<Item = Op> {
    let mut walk = root.walk(ir);
    std::iter::from_fn(move || {
        let op = walk.next()?;
        if op.is::<Module>(ir) || op.is::<ops::Module>(ir) {
            walk.skip_nested();
        }
        Some(op)
    })
}

/// The tables of the modules that have been searched so far.
#[derive(Default)]
pub(super) struct Tables(HashMap<Op, SymbolTable>);

impl Tables {
    pub(super) fn of(&mut self, ir: &Ir, table: Op) -> &mut SymbolTable {
        self.0.entry(table).or_insert_with(|| SymbolTable::new(ir, table))
    }

    /// The op that a launch names as its kernel.
    pub(super) fn kernel(&mut self, ir: &Ir, launch: LaunchFunc) -> Option<Op> {
        let path = launch.kernel(ir);
        let module = self.of(ir, launch.nearest_symbol_table(ir)?).get(path.root)?;
        self.of(ir, module).get(path.leaf())
    }
}

/// The outermost modules that become binaries.
pub(crate) fn device_modules(ir: &Ir, root: Op) -> Vec<Op> {
    host_ops(ir, root).filter(|op| op.is::<Module>(ir) || op.is::<ops::Module>(ir)).collect()
}
