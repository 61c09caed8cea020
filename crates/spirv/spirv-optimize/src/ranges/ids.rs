//! The bounds of the ids of an invocation.

use gyre_integer_ranges::Interval;
use gyre_ir_core::{Ir, Op, Type};
use gyre_spirv_dialect::enums::BuiltIn;
use gyre_spirv_dialect::ops::{AddressOf, CompositeExtract, Load};

use crate::Survey;

/// A dispatch has at most this many invocations along each axis, so that an id fits `index`.
const MOST_INVOCATIONS: i64 = 1 << 31;

/// Vulkan's limit on the size of a subgroup.
const MOST_LANES: i64 = 128;

/// The interval of an op that reads one number from a builtin, in a workgroup of some size.
pub(super) fn of(ir: &Ir, op: Op, survey: &Survey, size: Option<[u32; 3]>) -> Option<Interval> {
    let (load, axis) = match op.get::<CompositeExtract>(ir) {
        Some(lane) => (lane.composite(ir).defined_by(ir)?, *lane.indices(ir).first()? as usize),
        None => (op.get::<Load>(ir)?, 0),
    };
    let address = load.pointer(ir).defined_by::<AddressOf>(ir)?;
    let built_in = survey.globals[survey.position(ir, address)?].built_in?;
    let along_axis = || Some(i64::from(*size?.get(axis)?));
    let in_all = || size?.iter().try_fold(1i64, |all, &count| all.checked_mul(count.into()));
    let is_vulkan = survey.is_shader && op.result(ir).ty(ir) == Type::I32;
    let count = match built_in {
        BuiltIn::LocalInvocationId => along_axis()?,
        BuiltIn::LocalInvocationIndex | BuiltIn::SubgroupId => in_all()?,
        BuiltIn::GlobalInvocationId if is_vulkan => MOST_INVOCATIONS,
        BuiltIn::WorkgroupId if is_vulkan => MOST_INVOCATIONS / along_axis().unwrap_or(1),
        BuiltIn::SubgroupLocalInvocationId if is_vulkan && size.is_some() => MOST_LANES,
        _ => return None,
    };
    (count <= MOST_INVOCATIONS).then_some(Interval::up_to(count - 1))
}
