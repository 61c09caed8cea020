//! Where an invocation is in its workgroup and its dispatch.

use gyre_gpu::{BlockDim, BlockId, Coordinate, CoordinateOperands, GlobalId, GridDim, ThreadId};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{OpKind, Type, Value};
use gyre_spirv_conversion::{Api, Outcome, Rewriter, load_built_in};
use gyre_spirv_dialect::attrs::EntryPointAbi;
use gyre_spirv_dialect::enums::BuiltIn;
use gyre_spirv_dialect::ops::{CompositeExtract, Constant, UConvert};

const BUILT_INS: &[(OpKind, BuiltIn)] = &[
    (ThreadId::KIND, BuiltIn::LocalInvocationId),
    (BlockId::KIND, BuiltIn::WorkgroupId),
    (GlobalId::KIND, BuiltIn::GlobalInvocationId),
    (GridDim::KIND, BuiltIn::NumWorkgroups),
    (BlockDim::KIND, BuiltIn::WorkgroupSize),
];

pub(crate) fn coordinate(
    rewriter: &mut Rewriter,
    op: Coordinate,
    _: CoordinateOperands,
) -> Outcome<Value> {
    let (axis, converter) = (op.dimension(rewriter) as usize, rewriter.converter());
    let (index_type, is_vulkan) = (converter.index_type(), converter.api() == Api::Vulkan);
    if op.is::<BlockDim>(rewriter) {
        let abi = EntryPointAbi::find(rewriter, *op);
        match abi.and_then(|abi| abi.workgroup_size.as_ref()?.get(axis).copied()) {
            Some(size) => return Ok(Constant::integer(rewriter, index_type, size.into())),
            None if is_vulkan => return Err("is outside a kernel with a workgroup size".into()),
            None => {}
        }
    }
    let row = BUILT_INS.iter().find(|row| row.0 == op.kind(rewriter));
    let &(_, built_in) = row.ok_or("asks about clusters, which SPIR-V doesn't have")?;
    let lane_type = if is_vulkan { Type::I32 } else { index_type };
    let all = load_built_in(rewriter, built_in, rewriter.ty(VectorType::flat(3, lane_type)))?;
    let lane = CompositeExtract::at(rewriter, all, &[axis as i32]);
    Ok(if lane.ty(rewriter) == index_type {
        lane
    } else {
        UConvert::build(rewriter, lane, index_type)
    })
}
