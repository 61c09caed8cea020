//! Memrefs as pointers to flat arrays.

use gyre_ir_core::attrs::StridedLayout;
use gyre_ir_core::types::{ComplexType, Extent, MemRefType, VectorType};
use gyre_ir_core::{Context, Type, Value, recursive};
use gyre_spirv_dialect::enums::{Enum, StorageClass};
use gyre_spirv_dialect::ops::{AccessChain, IAdd, IMul, PtrAccessChain};
use gyre_spirv_dialect::types::{
    self, ArrayType, Member, RuntimeArrayType, StructBody, StructType,
};

use crate::converter::Converter;
use crate::storage::{Api, class_in_words, has_explicit_layout, storage_class_for};
use crate::{Outcome, Rewriter, constants, decline, require};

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

/// How the array holds the values of a memref's elements. [`Element`](crate::Element) hides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// As they are.
    Plain,
    /// As integers that are narrower than [their
    /// values](crate::LoweringOptions::widen_narrow_integers).
    Narrow,
    /// A boolean as an `i8` that is 0 or 1.
    Byte,
    /// As fields of this many bits in integer words, from the low bits up, one for each lane.
    Fields(u32),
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
    /// The type that stands for the memref's elements outside memory.
    pub value_type: Type,
    /// How one becomes the other.
    pub encoding: Encoding,
    /// Where the memref's elements are, counted in elements.
    pub layout: StridedLayout,
    pointee: Pointee,
    /// Whether an element has as many bits as one of the array.
    fills_word: bool,
    stored_pointer_type: Type,
}

impl Buffer {
    #[recursive]
    pub(crate) fn new(converter: &Converter, cx: &Context, ty: Type) -> Outcome<Self> {
        let memref: &MemRefType = ty.get(cx).ok_or("uses a memref of unknown rank")?;
        let explicit = memref.memory_space.and_then(|space| StorageClass::from_attr(cx, space));
        let in_words = memref.memory_space.and_then(|space| class_in_words(cx, space));
        let mapped = storage_class_for(cx, memref.memory_space, converter.api());
        let Some(storage_class) =
            explicit.or(in_words).or(mapped.filter(|_| converter.options().map_memory_spaces))
        else {
            decline!("uses {}, whose memory space is no storage class", ty.display(cx));
        };
        let layout = gyre_memref::layout::strides(cx, memref)
            .ok_or("uses a memref whose layout has no strides")?;
        let numbers = memref.shape.iter().chain(&layout.strides).copied().chain([layout.offset]);
        let largest = numbers.filter_map(Extent::as_static).map(i64::unsigned_abs).max();
        let fits = converter.index_type() == Type::I64 || largest <= Some(i32::MAX as u64);
        require!(fits, "uses {}, whose shape doesn't fit the 32 bits of index", ty.display(cx));
        // Among ops that aren't lowered, a buffer can be passed on although no op can read it.
        let value_type = converter.convert_type(cx, memref.element).or_else(|reason| {
            let pair = |&ComplexType(part)| cx.ty(VectorType::flat(2, part));
            let stored = memref.element.get(cx).map_or(memref.element, pair);
            let is_storable = converter.check_native(cx, stored, Some(storage_class)).is_ok();
            (is_storable && converter.options().keep_casts).then_some(stored).ok_or(reason)
        })?;
        let (stored_type, encoding) =
            encode(converter, cx, (memref.element, value_type), storage_class, in_words.is_some())?;
        let len = length(&memref.shape, &layout).map(|len| {
            // SPIR-V has no empty arrays. Nothing may access the element that stands in.
            let len = if len == 0 && !converter.options().keep_casts { 1 } else { len };
            let stored = |len: i32| stored_count(cx, len as u64, value_type, stored_type, encoding);
            let fits = i32::try_from(len).ok().filter(|&len| len > 0);
            let fits = fits.and_then(|len| i32::try_from(stored(len)).ok());
            fits.ok_or_else(|| {
                format!("uses {}, but an array has 1 to 2^31 - 1 elements", ty.display(cx))
            })
        });

        let has_layout = has_explicit_layout(storage_class);
        let element = stored_type;
        let stride = has_layout.then(|| stride(cx, stored_type));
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
        Ok(Self {
            pointer_type,
            storage_class,
            stored_type,
            value_type,
            encoding,
            layout,
            pointee,
            fills_word: memref.element.bit_width(cx) == stored_type.bit_width(cx),
            stored_pointer_type,
        })
    }

    /// The layout of the memref that an op uses.
    ///
    /// # Errors
    /// As [`Converter::buffer`].
    pub fn of(rewriter: &Rewriter, memref: Value) -> Outcome<std::rc::Rc<Self>> {
        rewriter.converter().buffer(rewriter, memref.ty(rewriter))
    }

    /// Whether the length of the array, at run time, is the number of elements.
    pub fn has_exact_length(&self) -> bool {
        let is_whole = match self.encoding {
            Encoding::Plain | Encoding::Narrow | Encoding::Byte => true,
            Encoding::Fields(_) => self.fills_word,
        };
        is_whole && self.storage_class == StorageClass::StorageBuffer
    }

    /// A pointer to the memref's element at some converted indices, if the array holds it as it is.
    ///
    /// # Errors
    /// If the elements are kept in words, or their [position](Buffer::position) is unknown.
    pub fn element_pointer(
        &self,
        rewriter: &mut Rewriter,
        base: Value,
        indices: &[Value],
    ) -> Outcome<Value> {
        require!(
            matches!(self.encoding, Encoding::Plain | Encoding::Narrow),
            "needs a pointer to an element, but the target keeps those in words"
        );
        let member = self.member(rewriter);
        let position = self.position(rewriter, indices)?;
        Ok(self.pointer(rewriter, base, member, position))
    }

    /// The first index of an access chain, where the array is in a struct.
    pub(crate) fn member(&self, rewriter: &mut Rewriter) -> Option<Value> {
        let index_type = rewriter.converter().index_type();
        (self.pointee == Pointee::Struct).then(|| constants::integer(rewriter, index_type, 0))
    }

    /// A pointer to an element of the array.
    pub(crate) fn pointer(
        &self,
        rewriter: &mut Rewriter,
        base: Value,
        member: Option<Value>,
        position: Value,
    ) -> Value {
        let ty = self.stored_pointer_type;
        match member {
            Some(member) => AccessChain::build(rewriter, base, &[member, position], ty),
            None if self.pointee == Pointee::Array => {
                AccessChain::build(rewriter, base, &[position], ty)
            }
            None => PtrAccessChain::build(rewriter, base, position, &[], ty),
        }
    }

    /// How many elements come before the one at some converted indices.
    ///
    /// # Errors
    /// If the memref has a dynamic stride or offset.
    pub fn position(&self, rewriter: &mut Rewriter, indices: &[Value]) -> Outcome<Value> {
        let index_type = rewriter.converter().index_type();
        let known = |extent: Extent| {
            extent.as_static().ok_or("uses a memref with dynamic strides or a dynamic offset")
        };
        let offset = known(self.layout.offset)?;
        let mut sum = (offset != 0).then(|| constants::integer(rewriter, index_type, offset));
        for (&index, &stride) in indices.iter().zip(&self.layout.strides) {
            let term = match known(stride)? {
                1 => index,
                stride => {
                    let stride = constants::integer(rewriter, index_type, stride);
                    IMul::build(rewriter, index, stride)
                }
            };
            sum = Some(sum.map_or(term, |sum| IAdd::build(rewriter, term, sum)));
        }
        Ok(sum.unwrap_or_else(|| constants::integer(rewriter, index_type, 0)))
    }
}

/// The type of the array's elements, and how they hold those of a memref.
fn encode(
    converter: &Converter,
    cx: &Context,
    (element, value_type): (Type, Type),
    class: StorageClass,
    in_words: bool,
) -> Outcome<(Type, Encoding)> {
    let register = value_type.scalar(cx);
    let lane = match element.get::<ComplexType>(cx) {
        Some(&ComplexType(part)) => part,
        None => element.scalar(cx),
    };
    let lane = match lane {
        Type::INDEX => register,
        Type::I1 if value_type == Type::I1 => Type::I8,
        Type::I1 => decline!("uses a memref of vectors of i1, whose layout is not defined"),
        other => converter.padded(cx, other).unwrap_or(other),
    };
    let Some(bits) = lane.bit_width(cx) else {
        decline!("uses a memref of {}, which no buffer holds", element.display(cx));
    };
    // A type that can only be stored is of no use to code that has to be complete.
    let is_usable =
        converter.options().keep_casts || converter.check_native(cx, lane, None).is_ok();
    let is_storable = converter.check_native(cx, lane, Some(class)).is_ok();
    let is_own = matches!(class, StorageClass::Function | StorageClass::Private);
    Ok(if !in_words && is_usable && is_storable {
        match register {
            Type::I1 => (lane, Encoding::Byte),
            // Nothing else sees an invocation's own memory, so it holds values as they are.
            _ if converter.widens(cx, lane) && is_own => (value_type, Encoding::Plain),
            _ if converter.widens(cx, lane) => (value_type.with_scalar(cx, lane), Encoding::Narrow),
            _ => (value_type.with_scalar(cx, lane), Encoding::Plain),
        }
    } else {
        require!(
            bits.is_power_of_two(),
            "uses a memref of {}, which fills no word",
            element.display(cx)
        );
        let may_pack = in_words || converter.options().emulate_narrow_integers;
        require!(
            may_pack,
            "uses a memref of {}, which the target can't store",
            element.display(cx)
        );
        let is_widened = register != lane && register.bit_width(cx) == Some(32);
        let word = if is_widened { register } else { Type::integer(cx, bits.max(32)) };
        converter.check_native(cx, word, Some(class))?;
        (word, Encoding::Fields(bits))
    })
}

/// How many elements of the array hold `count` elements of a memref.
fn stored_count(cx: &Context, count: u64, value: Type, stored: Type, encoding: Encoding) -> u64 {
    let Encoding::Fields(bits) = encoding else { return count };
    let element_bits = bits * types::lanes(cx, value).next_power_of_two();
    (count * u64::from(element_bits)).div_ceil(stored.bit_width(cx).unwrap_or(32).into())
}

/// The bytes from one element to the next. Three lanes are padded to four.
fn stride(cx: &Context, element: Type) -> u32 {
    element.scalar(cx).bit_width(cx).unwrap_or(0) / 8
        * types::lanes(cx, element).next_power_of_two()
}

/// How many elements an array needs to hold a memref, if that is known when compiling.
fn length(shape: &[Extent], layout: &StridedLayout) -> Option<i128> {
    let mut last = 0i128;
    let mut padded = 0i128;
    for (size, stride) in shape.iter().zip(&layout.strides) {
        let size = i128::from(size.as_static()?);
        let stride = i128::from(stride.as_static()?);
        if size == 0 {
            return Some(0);
        }
        last = last.saturating_add((size - 1) * stride.max(0));
        padded = padded.max(size * stride);
    }
    Some(padded.max(last.saturating_add(1)).saturating_add(layout.offset.as_static()?.into()))
}
