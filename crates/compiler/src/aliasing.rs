//! Launches that pass one buffer for several arguments.

use std::collections::HashMap;

use gyre_gpu::LaunchFunc;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Function, Ir, Op, Program, Unit, Value};

use crate::interface::mark_aliased;
use crate::launches::{Tables, host_ops};

/// Marks the arguments of kernels for which a launch passes views of the same buffer.
pub(crate) fn mark_shared_buffers(program: &mut Program) {
    if program.units().iter().all(|unit| sharing_launches(&unit.ir, unit.root).is_empty()) {
        return;
    }
    // A launch may be in another unit than its kernel.
    let (Unit { ir, root }, mut tables) = (program.join(), Tables::default());
    for (launch, is_shared) in sharing_launches(ir, *root) {
        if let Some(kernel) = tables.kernel(ir, launch).and_then(|op| op.get::<Function>(ir)) {
            mark_aliased(ir, kernel, |index| is_shared.get(index) == Some(&true));
        }
    }
}

/// Each launch that passes a buffer twice, with whether each of its arguments is such a buffer.
fn sharing_launches(ir: &Ir, root: Op) -> Vec<(LaunchFunc, Vec<bool>)> {
    let launches = host_ops(ir, root).filter_map(|op| op.get::<LaunchFunc>(ir));
    let all = launches.map(|launch| (launch, shared(ir, launch.args(ir))));
    all.filter(|(_, is_shared)| is_shared.contains(&true)).collect()
}

/// Whether each of some values is a view of the same buffer as another of them.
pub(crate) fn shared(ir: &Ir, values: &[Value]) -> Vec<bool> {
    let buffers = Vec::from_iter(values.iter().map(|&value| buffer_of(ir, value)));
    let mut counts = HashMap::<Buffer, usize>::new();
    buffers.iter().flatten().for_each(|&buffer| *counts.entry(buffer).or_default() += 1);
    buffers.iter().map(|buffer| buffer.is_some_and(|buffer| counts[&buffer] > 1)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Buffer {
    Value(Value),
    Global(gyre_ir_core::Name),
}

/// What a memref is a view of.
fn buffer_of(ir: &Ir, value: Value) -> Option<Buffer> {
    let input = |view: &Value| {
        let op = view.defining_op(ir)?;
        let is_view = gyre_legalize::is_view(op.kind(ir)) || op.is::<gyre_memref::View>(ir);
        is_view.then(|| op.operands(ir)[0])
    };
    let memref = value.ty(ir).is::<MemRefType>(ir).then_some(value);
    let buffer = std::iter::successors(memref, input).last()?;
    let global = buffer.defined_by::<gyre_memref::GetGlobal>(ir);
    Some(global.map_or(Buffer::Value(buffer), |global| Buffer::Global(global.global(ir))))
}
