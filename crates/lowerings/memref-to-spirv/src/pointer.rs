//! The ops that only pass a buffer's pointer on, or ask about it.
//!
//! A pointer holds no sizes, strides or an offset. Views that need those are folded into
//! their accesses beforehand, by `gyre-flatten-buffers`.

use gyre_ir_core::types::Extent;
use gyre_ir_core::{Type, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::*;
use gyre_shapes::Mixed;
use gyre_spirv_conversion::{Api, Buffer, Outcome, Rewriter, constants, require};
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::{ops, types};

/// The size of the only dimension, from the length of the buffer that the host has bound.
pub(crate) fn dim(rewriter: &mut Rewriter, op: Dim, new: DimOperands) -> Outcome<Value> {
    let buffer = Buffer::of(rewriter, op.memref(rewriter))?;
    let ty = memref_type(rewriter, op.memref(rewriter));
    require!(
        ty.shape[..] == [Extent::Dynamic] && ty.layout.is_none() && buffer.has_exact_length(),
        "asks for a size that the length of the buffer doesn't tell"
    );
    let length = ops::ArrayLength::build(rewriter, new.memref, 0);
    Ok(match rewriter.converter().index_type() {
        Type::I32 => length,
        wide => ops::UConvert::build(rewriter, length, wide),
    })
}

pub(crate) fn cast(rewriter: &mut Rewriter, op: Cast, new: CastOperands) -> Outcome<Value> {
    let from = Buffer::of(rewriter, op.input(rewriter))?;
    let to = Buffer::of(rewriter, op.result(rewriter))?;
    require!(
        from.pointer_type == to.pointer_type && from.layout.offset == to.layout.offset,
        "changes the type of the pointer"
    );
    Ok(new.input)
}

pub(crate) fn assume_alignment(
    _: &mut Rewriter,
    _: AssumeAlignment,
    new: AssumeAlignmentOperands,
) -> Outcome<Value> {
    Ok(new.memref)
}

/// With physical addresses, an offset that the type doesn't state moves the pointer.
pub(crate) fn reinterpret_cast(
    rewriter: &mut Rewriter,
    op: ReinterpretCast,
    new: SliceOperands,
) -> Outcome<Value> {
    let from = Buffer::of(rewriter, op.input(rewriter))?;
    let to = Buffer::of(rewriter, op.result(rewriter))?;
    let is_element = types::pointee(rewriter, to.pointer_type) == Some(to.value_type);
    require!(is_element && from.pointer_type == to.pointer_type, "changes the type of the pointer");
    require!(from.layout.offset != Extent::Dynamic, "can't find the start of its buffer");
    let offset = match op.bounds(rewriter).offsets[0] {
        _ if to.layout.offset != Extent::Dynamic => return Ok(new.input),
        Mixed::Static(0) => return Ok(new.input),
        Mixed::Static(offset) => {
            let index_type = rewriter.converter().index_type();
            constants::integer(rewriter, index_type, offset)
        }
        Mixed::Dynamic(_) => new.offsets[0],
    };
    Ok(ops::InBoundsPtrAccessChain::build(rewriter, new.input, offset, &[], to.pointer_type))
}

/// OpenCL goes from one kind of memory to another by way of a generic pointer.
pub(crate) fn memory_space_cast(
    rewriter: &mut Rewriter,
    op: MemorySpaceCast,
    new: MemorySpaceCastOperands,
) -> Outcome<Value> {
    require!(rewriter.converter().api() == Api::OpenCl, "needs the generic pointers of OpenCL");
    let from = Buffer::of(rewriter, op.input(rewriter))?;
    let to = Buffer::of(rewriter, op.result(rewriter))?;
    let pointee = types::pointee(rewriter, from.pointer_type).expect("a buffer is a pointer");
    let mut pointer = new.input;
    if from.storage_class != StorageClass::Generic {
        let generic = types::pointer(rewriter, pointee, StorageClass::Generic);
        pointer = ops::PtrCastToGeneric::build(rewriter, pointer, generic);
    }
    if to.storage_class != StorageClass::Generic {
        pointer = ops::GenericCastToPtr::build(rewriter, pointer, to.pointer_type);
    }
    Ok(pointer)
}

pub(crate) fn address(
    rewriter: &mut Rewriter,
    op: ExtractAlignedPointerAsIndex,
    new: ExtractAlignedPointerAsIndexOperands,
) -> Outcome<Value> {
    let class = Buffer::of(rewriter, op.memref(rewriter))?.storage_class;
    require!(
        rewriter.converter().api() == Api::OpenCl || class == StorageClass::PhysicalStorageBuffer,
        "asks for an address, which a buffer of Vulkan doesn't have"
    );
    let index_type = rewriter.converter().index_type();
    Ok(ops::ConvertPtrToU::build(rewriter, new.memref, index_type))
}
