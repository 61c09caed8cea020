//! Telling the host's code from the device's.

use gyre_ir_core::{Interface, Ir, Op, Traits};

/// Marks a symbol table that holds code for a device, as a [`Module`](crate::Module) does.
#[derive(Clone, Copy, Debug)]
pub struct DeviceModule;

impl Interface for DeviceModule {}

/// Whether an op is a [`DeviceModule`].
pub fn is_device_module(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::SYMBOL_TABLE) && op.interface::<DeviceModule>(ir).is_some()
}

/// The ops from `root` on that are in no [`DeviceModule`]. That includes those modules themselves,
/// and the body of each [`Launch`](crate::Launch).
pub fn host_ops(ir: &Ir, root: Op) -> impl Iterator<Item = Op> {
    let mut walk = root.walk(ir);
    std::iter::from_fn(move || {
        let op = walk.next()?;
        if is_device_module(ir, op) {
            walk.skip_nested();
        }
        Some(op)
    })
}
