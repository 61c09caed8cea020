//! The conversion from tensors to memrefs. Ownership has made every update safe in place.

use gyre_arith::Constant;
use gyre_bufferization::{DeallocTensor, MaterializeInDestination, ToBuffer, ToTensor};
use gyre_dialect_conversion::{
    ArgConversion, Conversion, ConversionPattern, ConversionPatterns, ConversionTarget, Outcome,
    Rule, TypeConverter, Types, require, retype,
};
use gyre_elemental::is_tensor;
use gyre_gpu::Launch;
use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::calls::CallsFunction;
use gyre_ir_core::interfaces::{ModifiesNestedOps, RegionBranch};
use gyre_ir_core::types::{MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType};
use gyre_ir_core::{
    Attr, BlockPoint, Context, InsertPoint, Ir, Name, NewOp, Op, Result, Traits, Type, Value,
};
use gyre_memref::layout::memref_type;
use gyre_memref::{self as memref, SubView, subview_type};
use gyre_scf::{Forall, InParallel};
use gyre_shapes::shape_of;
use gyre_tensor::{self as tensor, Slice};
use hashbrown::HashMap;

use crate::in_place::InPlace;

struct ToMemrefs {
    in_place: InPlace,
    constants: HashMap<Attr, Name>,
}

type Rewriter<'a> = gyre_dialect_conversion::Rewriter<'a, ToMemrefs>;

/// The memref for a tensor, without gaps and with the last dimension innermost.
pub(crate) fn buffer_type(cx: &Context, ty: Type) -> Outcome<Type> {
    if let Some(&UnrankedTensorType(element)) = ty.get(cx) {
        return Ok(cx.ty(UnrankedMemRefType { element, memory_space: None }));
    }
    let Some(TensorType { shape, element, encoding }) = ty.get(cx).cloned() else { return Ok(ty) };
    require!(encoding.is_none(), "has a tensor with an encoding, such as a sparse one");
    Ok(cx.ty(MemRefType { shape, element, layout: None, memory_space: None }))
}

impl TypeConverter for ToMemrefs {
    fn convert(&self, cx: &Context, ty: Type) -> Outcome<Types> {
        Ok([buffer_type(cx, ty)?].into_iter().collect())
    }
}

pub(crate) fn to_memrefs(
    ir: &mut Ir,
    function: Op,
    in_place: InPlace,
    constants: HashMap<Attr, Name>,
) -> Result {
    let mut patterns = ConversionPatterns::new();
    patterns.add(constant).add(from_elements).add(insert).add(forall);
    patterns.add(copy).add(free).add(to_buffer);
    patterns.add(|_, _: ToTensor, new| Ok(new.buffer));
    patterns.add(|b, _: tensor::Extract, new| Ok(memref::Load::build(b, new.tensor, new.indices)));
    patterns.add(|b, _: tensor::Dim, new| Ok(memref::Dim::build(b, new.tensor, new.index)));
    patterns.add(|b, _: tensor::Rank, new| Ok(memref::Rank::build(b, new.tensor)));
    patterns.add(|b, op: tensor::Empty, new| allocate(b, op.result(b), new.sizes));
    patterns.add(|b, op: tensor::Cast, new| {
        let ty = b.converted_type_of(op.result(b))?;
        Ok(memref::Cast::build(b, new.input, ty))
    });
    let insertions = [tensor::InsertSlice::KIND, tensor::ParallelInsertSlice::KIND];
    patterns.insert(ConversionPattern::raw(Some(&insertions), insert_slice));
    patterns.insert(ConversionPattern::raw(None, same_op));

    let converter = ToMemrefs { in_place, constants };
    let is_converted = |ir: &Ir, op: Op| match is_within_kernel(ir, op) {
        true => Ok(()),
        false => converter.check_types(ir, op),
    };
    let target = ConversionTarget::new().unknown_ops(Rule::legal_if(is_converted));
    let conversion =
        Conversion { target: &target, patterns: &patterns, converter: &converter, folder: None };
    conversion.full(ir, function).map_err(|error| error.diagnostic(ir))
}

/// Whether an op is in a launch, and has no tensor from outside it.
fn is_within_kernel(ir: &Ir, op: Op) -> bool {
    let Some(launch) = op.enclosing::<Launch>(ir) else { return false };
    let is_inside =
        |it: &Value| it.block(ir).is_some_and(|block| launch.body(ir).encloses(ir, block));
    op.operands(ir).iter().filter(|operand| is_tensor(ir, operand.ty(ir))).all(is_inside)
}

fn allocate(b: &mut Rewriter, tensor: Value, sizes: &[Value]) -> Outcome<Value> {
    let ty = b.converted_type_of(tensor)?;
    Ok(memref::Alloc::build(b, sizes, &[], ty))
}

fn constant(b: &mut Rewriter, op: Constant, _: gyre_arith::ConstantOperands) -> Outcome<Value> {
    let ty = b.converted_type_of(op.result(b))?;
    let name = *b.converter().constants.get(&op.value(b)).ok_or("is outside a module")?;
    Ok(memref::GetGlobal::build(b, name, ty))
}

fn from_elements(
    b: &mut Rewriter,
    op: tensor::FromElements,
    new: tensor::FromElementsOperands,
) -> Outcome<Value> {
    let buffer = allocate(b, op.result(b), &[])?;
    let shape = shape_of(b, buffer);
    for (position, &element) in new.elements.iter().enumerate() {
        let mut rest = position as i64;
        let mut indices = Vec::new();
        for size in shape.iter().rev().filter_map(|extent| extent.as_static()) {
            indices.insert(0, Constant::index(b, rest % size));
            rest /= size;
        }
        memref::Store::create(b, element, buffer, &indices);
    }
    Ok(buffer)
}

fn copy(
    b: &mut Rewriter,
    _: MaterializeInDestination,
    new: gyre_bufferization::MaterializeInDestinationOperands,
) -> Outcome<Value> {
    require!(new.dest.ty(b).shape(b).is_some(), "has a tensor without a rank");
    memref::CopyElements::create(b, new.input, new.dest);
    Ok(new.dest)
}

fn free(
    b: &mut Rewriter,
    _: DeallocTensor,
    new: gyre_bufferization::DeallocTensorOperands,
) -> Outcome<Vec<Value>> {
    memref::Dealloc::create(b, new.tensor);
    Ok(Vec::new())
}

fn to_buffer(
    b: &mut Rewriter,
    op: ToBuffer,
    new: gyre_bufferization::ToBufferOperands,
) -> Outcome<Value> {
    let (from, to) = (new.tensor.ty(b), op.buffer(b).ty(b));
    if from == to {
        return Ok(new.tensor);
    }
    require!(memref::Cast::is_allowed(b, from, to), "needs a layout with gaps, or a memory space");
    Ok(memref::Cast::build(b, new.tensor, to))
}

fn insert(b: &mut Rewriter, _: tensor::Insert, new: tensor::InsertOperands) -> Outcome<Value> {
    memref::Store::create(b, new.value, new.tensor, new.indices);
    Ok(new.tensor)
}

/// The view of the destination's buffer that a slice is inserted into.
fn window(b: &mut Rewriter, slice: Slice) -> Outcome<Value> {
    let whole = b.converted_value(slice.whole(b))?;
    let (bounds, kept) = (slice.bounds(b), slice.kept_dims(b));
    let full = subview_type(b, memref_type(b, whole), &bounds).ok_or("has no strides")?;
    let layout = full.layout.and_then(|it| it.get::<StridedLayout>(b)).ok_or("has no strides")?;
    let strides = kept.iter().map(|&dim| layout.strides[dim]).collect();
    let layout = Some(b.attr(StridedLayout { strides, offset: layout.offset }));
    let shape = kept.iter().map(|&dim| full.shape[dim]).collect();
    let ty = b.ty(MemRefType { shape, layout, ..full });
    Ok(memref::Slice::with_bounds(b, SubView::KIND, whole, &bounds, ty).result(b))
}

fn insert_slice(b: &mut Rewriter, op: Op) -> Outcome<Vec<Value>> {
    let slice = op.get::<Slice>(b).ok_or("is no slice")?;
    if let Some(terminator) = op.parent(b).filter(|parent| parent.is::<InParallel>(b)) {
        // What is inserted is freed just before the terminator.
        let is_free = |op: &Op| op.is::<DeallocTensor>(b) || op.is::<memref::Dealloc>(b);
        let frees = std::iter::successors(Some(terminator), |op| op.prev(b).filter(is_free));
        b.at = InsertPoint::Before(frees.last().unwrap_or(terminator));
    }
    if b.converter().in_place.producer_of(b, slice).is_none() {
        let (part, window) = (b.converted_value(slice.part(b))?, window(b, slice)?);
        memref::CopyElements::create(b, part, window);
    }
    Ok(vec![b.converted_value(slice.whole(b))?; op.results(b).len()])
}

fn forall(b: &mut Rewriter, op: Forall, new: gyre_scf::ForallOperands) -> Outcome<Vec<Value>> {
    let bounds = [new.dynamic_lower, new.dynamic_upper, new.dynamic_step, &[]];
    let (attrs, discardable) = (op.attrs(b).to_vec(), op.discardable(b));
    let (old, region) = (op.body(b), b.create_region());
    b.move_blocks(old, BlockPoint::End(region));
    let body = region.entry(b).ok_or("has no body")?;
    let counter = ArgConversion::Types([Type::INDEX].into_iter().collect());
    let mut args = vec![counter; body.args(b).len() - new.inits.len()];
    args.extend(
        new.inits.iter().map(|&init| ArgConversion::Replaced([init].into_iter().collect())),
    );
    b.apply_signature(body, &args, &[]);
    b.create(NewOp {
        segments: &bounds.map(|list| list.len() as u32),
        attrs: &attrs,
        discardable,
        regions: &[region],
        ..NewOp::new(Forall::KIND, &bounds.concat(), &[])
    });
    Ok(new.inits.to_vec())
}

/// An op that works on memrefs as it does on tensors.
fn same_op(b: &mut Rewriter, op: Op) -> Outcome {
    let is_mask = |op: Op| op.interface::<ModifiesNestedOps>(b).is_some();
    let is_of_buffers = |op: Op| op.kind(b).dialect() != tensor::DIALECT.name;
    let updated = if is_mask(op) { op.first_nested(b).unwrap_or(op) } else { op };
    if op.parent(b).is_some_and(is_mask) && op.has(b, Traits::TERMINATOR) {
        gyre_vector::Yield::create(b, &[]);
        b.erase_on_commit(op);
        return Ok(());
    }
    if updated.tied_results(b).next().is_some() && is_of_buffers(updated) {
        return update_in_place(b, op, updated);
    }
    let passes_on = op.has(b, Traits::TERMINATOR)
        || op.interface::<RegionBranch>(b).is_some()
        || op.interface::<CallsFunction>(b).is_some();
    let reads = op.is::<gyre_vector::TransferRead>(b) || op.is::<gyre_vector::Gather>(b);
    require!(passes_on || reads, "has no lowering for tensors");
    retype(b, op)
}

/// Replaces the results of an op by the buffers of the destinations of `updated`, which is that op
/// or the one that it masks.
fn update_in_place(b: &mut Rewriter, op: Op, updated: Op) -> Outcome {
    let convert = |b: &mut Rewriter, values: Vec<Value>| {
        Outcome::<Vec<_>>::from_iter(values.into_iter().map(|value| b.converted_value(value)))
    };
    let results = convert(b, updated.destinations(b).to_vec())?;
    let operands = match b.converter().in_place.insertion_of(op) {
        Some(slice) => vec![window(b, slice)?],
        None => convert(b, op.operands(b).to_vec())?,
    };
    b.rebuild_with(op, &operands, &[]);
    b.replace_on_commit(op, &results);
    Ok(())
}
