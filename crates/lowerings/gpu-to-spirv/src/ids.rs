//! Where an invocation is in its subgroup, its workgroup and its dispatch.

use gyre_dialect_conversion::MemoKey;
use gyre_gpu::*;
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Ir, Op, OpKind, Type, Value};
use gyre_spirv_conversion::{Api, Outcome, Rewriter, constants, load_built_in};
use gyre_spirv_dialect::attrs::EntryPointAbi;
use gyre_spirv_dialect::enums::BuiltIn;
use gyre_spirv_dialect::ops::{CompositeExtract, UConvert};

const BUILT_INS: &[(OpKind, BuiltIn)] = &[
    (ThreadId::KIND, BuiltIn::LocalInvocationId),
    (BlockId::KIND, BuiltIn::WorkgroupId),
    (GlobalId::KIND, BuiltIn::GlobalInvocationId),
    (GridDim::KIND, BuiltIn::NumWorkgroups),
    (BlockDim::KIND, BuiltIn::WorkgroupSize),
    (LaneId::KIND, BuiltIn::SubgroupLocalInvocationId),
    (SubgroupSize::KIND, BuiltIn::SubgroupSize),
    (SubgroupId::KIND, BuiltIn::SubgroupId),
    (NumSubgroups::KIND, BuiltIn::NumSubgroups),
];

pub(crate) const NO_SIZE: &str =
    "needs a workgroup size, but is in no kernel, and the module's kernels don't share one";

/// The workgroup size that is stated for the function around an op.
pub fn stated_workgroup_size(ir: &Ir, op: Op) -> Option<[u32; 3]> {
    let in_abi = EntryPointAbi::find(ir, op).and_then(|abi| abi.workgroup_size.as_deref());
    in_abi
        .map(|size| std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1)))
        .or_else(|| op.get::<Func>(ir).or(op.enclosing(ir))?.stated_block_size(ir))
}

/// What the kernels of a module say about the size of a workgroup, and so about that of the
/// functions that they call.
#[derive(Clone, Copy)]
pub(crate) enum WorkgroupSize {
    Fixed([u32; 3]),
    /// The host chooses it.
    Open,
    Unknown,
}

impl WorkgroupSize {
    pub(crate) fn of_module(ir: &Ir, module: Op) -> Self {
        let functions = module.regions(ir)[0].ops(ir);
        if functions.clone().any(|function| has_open_size(ir, function)) {
            return Self::Open;
        }
        let mut sizes = functions.filter_map(|function| stated_workgroup_size(ir, function));
        let shared = sizes.next().filter(|&first| sizes.all(|size| size == first));
        shared.map_or(Self::Unknown, Self::Fixed)
    }
}

/// Whether the host chooses the workgroup size of a kernel, before or after its lowering.
pub fn has_open_size(ir: &Ir, kernel: Op) -> bool {
    kernel.attr_named(ir, OPEN_BLOCK_SIZE).is_some()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct SharedSize(Op);

impl MemoKey for SharedSize {
    type Value = WorkgroupSize;
}

fn size_in_any_kernel(rewriter: &mut Rewriter, op: Op) -> WorkgroupSize {
    let Some(module) = op.nearest_symbol_table(rewriter) else { return WorkgroupSize::Unknown };
    let key = SharedSize(module);
    let size = rewriter.recall(&key).unwrap_or_else(|| WorkgroupSize::of_module(rewriter, module));
    rewriter.remember(key, size);
    size
}

fn built_in(ir: &Ir, op: Op) -> Outcome<BuiltIn> {
    let row = BUILT_INS.iter().find(|row| row.0 == op.kind(ir));
    Ok(row.ok_or("asks about clusters, which SPIR-V doesn't have")?.1)
}

fn as_index(rewriter: &mut Rewriter, number: Value) -> Value {
    let ty = rewriter.converter().index_type();
    if number.ty(rewriter) == ty { number } else { UConvert::build(rewriter, number, ty) }
}

pub(crate) fn coordinate(
    rewriter: &mut Rewriter,
    op: Coordinate,
    _: CoordinateOperands,
) -> Outcome<Value> {
    let axis = op.dimension(rewriter) as usize;
    let converter = rewriter.converter();
    let index_type = converter.index_type();
    let is_vulkan = converter.api() == Api::Vulkan;
    if op.is::<BlockDim>(rewriter) {
        let mut size = stated_workgroup_size(rewriter, *op);
        if size.is_none() && is_vulkan {
            match size_in_any_kernel(rewriter, *op) {
                WorkgroupSize::Fixed(shared) => size = Some(shared),
                WorkgroupSize::Open => {}
                WorkgroupSize::Unknown => return Err(NO_SIZE.into()),
            }
        }
        if let Some(size) = size {
            return Ok(constants::integer(rewriter, index_type, size[axis].into()));
        }
    }
    let ty = rewriter.ty(VectorType::flat(3, if is_vulkan { Type::I32 } else { index_type }));
    let all = load_built_in(rewriter, built_in(rewriter, *op)?, ty)?;
    let lane = CompositeExtract::at(rewriter, all, &[axis as i32]);
    Ok(as_index(rewriter, lane))
}

pub(crate) fn subgroup_coordinate(
    rewriter: &mut Rewriter,
    op: SubgroupCoordinate,
    _: SubgroupCoordinateOperands,
) -> Outcome<Value> {
    let number = load_built_in(rewriter, built_in(rewriter, *op)?, Type::I32)?;
    Ok(as_index(rewriter, number))
}
