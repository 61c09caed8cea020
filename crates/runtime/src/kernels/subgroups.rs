//! How many lanes a kernel expects a subgroup to have.
//!
//! Programs for CUDA shuffle among 32 lanes without saying that they need so many. On a device with
//! fewer, they would give wrong results.

use gyre_gpu::{
    Func, Rotate, Shuffle, SubgroupBroadcast, SubgroupCoordinate, SubgroupReduce, SubgroupSize,
};
use gyre_ir_core::{Ir, Op, Value};
use gyre_spirv_dialect::attrs::EntryPointAbi;

/// What a width that is computed from anything but the subgroup's size is taken to be at most.
const USUAL_LANES: u32 = 32;

/// Whether a kernel asks the device for a size of subgroup.
pub(super) fn states_size(ir: &Ir, kernel: Func) -> bool {
    EntryPointAbi::find(ir, *kernel).is_some_and(|abi| abi.subgroup_size.is_some())
}

/// Whether an op's results may change with the size of a subgroup.
pub(crate) fn depends_on_size(ir: &Ir, op: Op) -> bool {
    op.is::<SubgroupCoordinate>(ir)
        || op.is::<Shuffle>(ir)
        || op.is::<Rotate>(ir)
        || op.is::<SubgroupReduce>(ir)
        || op.is::<SubgroupBroadcast>(ir)
}

/// How many lanes an op exchanges values among.
pub(super) fn width(ir: &Ir, op: Op) -> Option<u32> {
    if let Some(rotate) = op.get::<Rotate>(ir) {
        return rotate.width(ir).try_into().ok();
    }
    if let Some(reduce) = op.get::<SubgroupReduce>(ir) {
        return reduce.cluster_size(ir)?.saturating_mul(reduce.cluster_stride(ir)).try_into().ok();
    }
    let width = op.get::<Shuffle>(ir)?.width(ir);
    match width.constant(ir).and_then(|constant| constant.as_int(ir)) {
        Some(constant) => constant.signed().try_into().ok(),
        None if is_subgroup_size(ir, width) => None,
        None => Some(USUAL_LANES),
    }
}

/// Looks through casts.
fn is_subgroup_size(ir: &Ir, value: Value) -> bool {
    let source = |op: &Op| match op.operands(ir) {
        [only] => only.defining_op(ir),
        _ => None,
    };
    std::iter::successors(value.defining_op(ir), source).take(4).any(|op| op.is::<SubgroupSize>(ir))
}
