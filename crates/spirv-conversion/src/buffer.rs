//! Memrefs as pointers to flat arrays.

use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Context, Type, Value};
use gyre_spirv_dialect::enums::{Enum, StorageClass};
use gyre_spirv_dialect::ops::{AccessChain, Constant, IAdd, IMul, PtrAccessChain};
use gyre_spirv_dialect::types::{
    self, ArrayType, Member, RuntimeArrayType, StructBody, StructType,
};

use crate::converter::Converter;
use crate::storage::{Api, has_explicit_layout, storage_class_for};
use crate::{Outcome, Rewriter, decline, require};

/// What a buffer's pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pointee {
    /// A struct whose one member is the array, as Vulkan wants it.
    Struct,
    /// The array.
    Array,
    /// The first element, since OpenCL has no arrays of unknown length.
    Element,
}

/// How the elements of a memref are kept in SPIR-V: in one flat array.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// The type that stands for the memref.
    pub pointer_type: Type,
    /// The kind of memory.
    pub storage_class: StorageClass,
    /// The type of the array's elements.
    pub stored_type: Type,
    /// Where the memref's elements are, counted in elements.
    pub layout: StridedLayout,
    pointee: Pointee,
    stored_pointer_type: Type,
}

impl Buffer {
    pub(crate) fn new(converter: &Converter, cx: &Context, ty: Type) -> Outcome<Self> {
        let memref: &MemRefType = ty.get(cx).ok_or("uses a memref of unknown rank")?;
        let explicit = memref.memory_space.and_then(|space| StorageClass::from_attr(cx, space));
        let mapped = storage_class_for(cx, memref.memory_space, converter.api());
        let Some(storage_class) =
            explicit.or(mapped.filter(|_| converter.options().map_memory_spaces))
        else {
            decline!("uses {}, whose memory space is no storage class", ty.display(cx));
        };
        let layout = gyre_memref::layout::strides(cx, memref)
            .ok_or("uses a memref whose layout has no strides")?;
        let stored_type = stored_type(converter, cx, memref.element, storage_class)?;
        let len = length(&memref.shape, &layout).map(|len| {
            let fits = i32::try_from(len).ok().filter(|&len| len > 0);
            fits.ok_or_else(|| {
                format!("uses {}, but an array has 1 to 2^31 - 1 elements", ty.display(cx))
            })
        });

        let has_layout = has_explicit_layout(storage_class);
        let (element, stride) = (stored_type, has_layout.then(|| stride(cx, stored_type)));
        let (pointee, content) = match (converter.api(), len.transpose()?) {
            (Api::OpenCl, None) => (Pointee::Element, element),
            (Api::OpenCl, Some(len)) => {
                (Pointee::Array, cx.ty(ArrayType { element, len: len as u32, stride }))
            }
            (Api::Vulkan, len) => {
                let array = match len {
                    Some(len) => cx.ty(ArrayType { element, len: len as u32, stride }),
                    None => cx.ty(RuntimeArrayType { element, stride }),
                };
                let members = vec![Member::new(array, has_layout.then_some(0))];
                (
                    Pointee::Struct,
                    cx.ty(StructType::literal(StructBody { members, decorations: Vec::new() })),
                )
            }
        };
        let [pointer_type, stored_pointer_type] =
            [content, element].map(|ty| types::pointer(cx, ty, storage_class));
        Ok(Self { pointer_type, storage_class, stored_type, layout, pointee, stored_pointer_type })
    }

    /// The layout of the memref that an op uses.
    pub fn of(rewriter: &Rewriter, memref: Value) -> Outcome<std::rc::Rc<Self>> {
        rewriter.converter().buffer(rewriter, memref.ty(rewriter))
    }

    /// A pointer to the memref's element at some converted indices.
    pub fn element_pointer(
        &self,
        rewriter: &mut Rewriter,
        base: Value,
        indices: &[Value],
    ) -> Outcome<Value> {
        let index_type = rewriter.converter().index_type();
        let member =
            (self.pointee == Pointee::Struct).then(|| Constant::integer(rewriter, index_type, 0));
        let (position, ty) = (self.position(rewriter, indices)?, self.stored_pointer_type);
        Ok(match member {
            Some(member) => AccessChain::build(rewriter, base, &[member, position], ty),
            None if self.pointee == Pointee::Array => {
                AccessChain::build(rewriter, base, &[position], ty)
            }
            None => PtrAccessChain::build(rewriter, base, position, &[], ty),
        })
    }

    /// How many elements come before the one at some converted indices.
    pub fn position(&self, rewriter: &mut Rewriter, indices: &[Value]) -> Outcome<Value> {
        let index_type = rewriter.converter().index_type();
        let known = |extent: Extent| {
            extent.as_static().ok_or("uses a memref with dynamic strides or a dynamic offset")
        };
        let offset = known(self.layout.offset)?;
        let mut sum = (offset != 0).then(|| Constant::integer(rewriter, index_type, offset));
        for (&index, &stride) in indices.iter().zip(&self.layout.strides) {
            let term = match known(stride)? {
                1 => index,
                stride => {
                    let stride = Constant::integer(rewriter, index_type, stride);
                    IMul::build(rewriter, index, stride)
                }
            };
            sum = Some(sum.map_or(term, |sum| IAdd::build(rewriter, term, sum)));
        }
        Ok(sum.unwrap_or_else(|| Constant::integer(rewriter, index_type, 0)))
    }
}

fn stored_type(
    converter: &Converter,
    cx: &Context,
    element: Type,
    class: StorageClass,
) -> Outcome<Type> {
    let stored = converter.convert_type(cx, element)?;
    let scalar = element.scalar(cx);
    require!(scalar != Type::I1, "uses a memref of i1");
    if scalar != Type::INDEX {
        converter.check_native(cx, scalar, None)?;
        converter.check_native(cx, scalar, Some(class))?;
    }
    Ok(stored)
}

/// The bytes from one element to the next. Three lanes take the room of four.
fn stride(cx: &Context, element: Type) -> u32 {
    element.scalar(cx).bit_width(cx).unwrap_or(0) / 8
        * types::lanes(cx, element).next_power_of_two()
}

/// How many elements an array needs to hold a memref, if that is known when compiling.
fn length(shape: &[Extent], layout: &StridedLayout) -> Option<i128> {
    let (mut last, mut padded) = (0i128, 0i128);
    for (size, stride) in shape.iter().zip(&layout.strides) {
        let (size, stride) = (i128::from(size.as_static()?), i128::from(stride.as_static()?));
        if size == 0 {
            return Some(0);
        }
        last = last.saturating_add((size - 1) * stride.max(0));
        padded = padded.max(size * stride);
    }
    Some(padded.max(last.saturating_add(1)).saturating_add(layout.offset.as_static()?.into()))
}
