//! An array that suits its argument, and its way into a buffer and back.

use std::borrow::Cow;
use std::sync::Arc;

use gyre_compiler::reflection::{self, Argument, Number};
use gyre_interpreter::{Datum, Element, Layout, View};
use gyre_ir_core::{Context, Type};

use super::{Dtype, ItemType, Kind};
use crate::array::LARGE_BYTES;
use crate::device::Workspaces;
use crate::launch::Placement;
use crate::{Array, Error, Function, Value, element_type};

type Result<T, E = String> = std::result::Result<T, E>;

const TOO_FAR: &str = "has elements that a 32-bit index can't reach in that layout";

/// How an array of some type and shape lies in the buffer of an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fit {
    /// The type of its items.
    pub dtype: Dtype,
    /// Its shape.
    pub shape: Vec<u64>,
    /// Where its numbers go.
    pub placement: Placement,
}

impl Fit {
    /// The type must be one that [holds](Dtype::holding) the argument's element. An argument
    /// without an element takes the bytes of any array.
    ///
    /// # Errors
    /// If the shape doesn't suit.
    pub fn new(argument: &Argument, dtype: Dtype, shape: Vec<u64>) -> Result<Self> {
        let placement = match &argument.element {
            Some(element) => {
                check_shape(&shape, &wanted_shape(argument, dtype))?;
                let layout = argument.layout.as_ref();
                let rank = layout.map_or(0, |layout| layout.shape.len());
                Placement::new(layout, &shape[..rank], element.clone())
            }
            None => Placement::new(None, &shape, dtype.element().ok_or(format!("holds {dtype}"))?),
        };
        Ok(Self { dtype, shape, placement: placement.ok_or(TOO_FAR)? })
    }

    /// As [`Fit::new`], but the array may also be the flat memory behind a scalar, or behind a
    /// memref with static strides.
    ///
    /// # Errors
    /// If the shape suits in neither way.
    pub fn or_flat(argument: &Argument, dtype: Dtype, shape: Vec<u64>) -> Result<Self> {
        Self::new(argument, dtype, shape.clone())
            .or_else(|cause| Self::flat(argument, dtype, shape).ok_or(cause))
    }

    fn flat(argument: &Argument, dtype: Dtype, shape: Vec<u64>) -> Option<Self> {
        let element = argument.element.as_ref()?;
        let (&length, inner) = shape.split_first()?;
        let is_enough = match &argument.layout {
            Some(layout) => length >= static_span(layout, element)?,
            None => length == 1,
        };
        if !is_enough || inner != dtype.inner_shape(element) {
            return None;
        }
        Some(Self { dtype, placement: Placement::new(None, &[length], element.clone())?, shape })
    }

    /// What its items are.
    pub fn item_type(&self) -> ItemType {
        ItemType { dtype: self.dtype, element: self.placement.element().clone() }
    }

    fn is_signed(&self) -> bool {
        self.dtype.kind == Kind::Int
    }

    /// Puts the array's items into a buffer of zeros.
    ///
    /// # Errors
    /// If the buffer can't hold them as they are.
    pub fn fill(&self, items: &[u8], buffer: &mut [u8]) -> Result<()> {
        self.check_indices(items)?;
        if self.placement.is_plain() {
            buffer[..items.len()].copy_from_slice(items);
            return Ok(());
        }
        self.placement.scatter(items, buffer);
        match self.placement.gather(buffer, self.is_signed()) == items {
            true => Ok(()),
            false if self.placement.spare_bits() > 0 => {
                Err("holds numbers that need more bits".into())
            }
            false => Err("has different numbers in elements that the strides make one".into()),
        }
    }

    /// The program would see a negative index where the top bit is set.
    fn check_indices(&self, items: &[u8]) -> Result<()> {
        if self.placement.element().number != Number::Index || self.is_signed() {
            return Ok(());
        }
        for item in items.chunks_exact(self.dtype.bytes) {
            if item.last().is_some_and(|top| top.cast_signed() < 0) {
                let number = item.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                let bits = 8 * item.len();
                return Err(format!("has {number}, which is no index of {bits} signed bits"));
            }
        }
        Ok(())
    }

    /// The items that a buffer holds for the array.
    pub fn items<'a>(&self, buffer: &'a [u8]) -> Cow<'a, [u8]> {
        match self.placement.is_plain() {
            true => Cow::Borrowed(&buffer[..self.placement.array_bytes()]),
            false => Cow::Owned(self.placement.gather(buffer, self.is_signed())),
        }
    }

    /// Overwrites the items with what has become of their [value](Fit::value).
    ///
    /// # Errors
    /// As [`Array::read`].
    pub fn update(&self, items: &mut [u8], value: &Array) -> Result<(), Error> {
        if !value.copy_buffer_if(|_| self.placement.is_plain(), items)? {
            value.read(|view| items.copy_from_slice(&self.items(&view.buffer_bytes())))?;
        }
        Ok(())
    }

    /// The array as an argument of a type, in a buffer of its own that is laid out as for a device.
    /// Without items, it holds zeros.
    ///
    /// # Errors
    /// As [`Fit::fill`], and if the host has no memory for it.
    pub fn datum(&self, cx: &Context, ty: Type, items: Option<&[u8]>) -> Result<Datum> {
        let bytes = bytemuck::try_zeroed_vec(self.placement.buffer_bytes());
        let mut bytes = bytes.map_err(|()| "needs more memory than the host has")?;
        if let Some(items) = items {
            self.fill(items, &mut bytes)?;
        }
        if self.dtype.kind == Kind::Bool {
            // Any byte but 0 is true for NumPy and for a kernel. The interpreter reads one bit.
            bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
        }
        let (element, layout) = self.stored_as(cx, ty)?;
        let is_array = layout.is_some();
        let view = View::new(bytes, element, layout.unwrap_or_default());
        let view = view.ok_or("doesn't fill the layout")?;
        Ok(if is_array { view.into() } else { Datum::from_bits(view.numbers()) })
    }

    /// The array as an argument of a function. A large one goes straight to the function's device.
    ///
    /// # Errors
    /// As [`Fit::datum`].
    pub fn value(&self, cx: &Context, ty: Type, items: &[u8], of: &Function) -> Result<Value> {
        // If the device can't take them, a call that needs them there says why.
        if items.len() >= LARGE_BYTES
            && let Some(workspaces) = of.workspaces()
            && let Ok(Some(array)) = self.send(cx, ty, items, workspaces)
        {
            return Ok(array.into());
        }
        Ok(Value::of_datum(cx, self.datum(cx, ty, Some(items))?, ty))
    }

    /// Sends the items to a device as they are. `None` if they must be looked at first.
    pub(super) fn send(
        &self,
        cx: &Context,
        ty: Type,
        items: &[u8],
        workspaces: &Arc<Workspaces>,
    ) -> Result<Option<Array>, gyre_runner::Error> {
        let has_odd_truths = self.dtype.kind == Kind::Bool && items.iter().any(|&byte| byte > 1);
        match self.plain_form(cx, ty) {
            Some((element, layout)) if !has_odd_truths && self.check_indices(items).is_ok() => {
                workspaces.send(items, element, layout)
            }
            _ => Ok(None),
        }
    }

    /// An array with these items as an argument of a type, in the same buffer. `None` unless the
    /// items lie alike in both.
    pub fn view(&self, cx: &Context, ty: Type, array: &Array) -> Option<Array> {
        let (element, layout) = self.plain_form(cx, ty)?;
        let is_alike = element.number_bits() == array.element().number_bits()
            && element.format().width() == array.element().format().width();
        (is_alike && array.is_dense()).then(|| array.reinterpreted(element, layout))
    }

    /// How an array is stored, if its buffer is just the items.
    fn plain_form(&self, cx: &Context, ty: Type) -> Option<(Element, Layout)> {
        let (element, layout) = self.stored_as(cx, ty).ok()?;
        self.placement.is_plain().then_some((element, layout?))
    }

    /// A scalar has no layout.
    fn stored_as(&self, cx: &Context, ty: Type) -> Result<(Element, Option<Layout>)> {
        let (placement, numbers) = (&self.placement, self.placement.element());
        let element = Element::of(cx, element_type(cx, ty));
        let mut element = element.ok_or("has a type that can't be interpreted")?;
        if numbers.number == Number::Index && numbers.number_bits == 32 {
            element = element.on_device();
        }
        // A flat array may stand for the whole buffer of a static type.
        let layout = Layout::of_type(cx, ty, &[], &[]).unwrap_or_else(|| Layout {
            offset: placement.offset,
            sizes: placement.shape.iter().map(|size| size.cast_signed()).collect(),
            strides: placement.strides[..].into(),
        });
        Ok((element, (element_type(cx, ty) != ty).then_some(layout)))
    }
}

/// The shape that an array of a type must have for an argument, with `None` for any size.
pub fn wanted_shape(argument: &Argument, dtype: Dtype) -> Vec<Option<u64>> {
    let outer = argument.layout.iter().flat_map(|layout| &layout.shape);
    let inner = argument.element.iter().flat_map(|element| dtype.inner_shape(element));
    outer.map(|size| size.map(i64::cast_unsigned)).chain(inner.map(Some)).collect()
}

/// How many elements the buffer of a memref has, if its type states strides and all are static.
fn static_span(layout: &reflection::Layout, element: &reflection::Element) -> Option<u64> {
    if layout.offset.is_none() || layout.strides.as_ref()?.contains(&None) {
        return None;
    }
    let sizes = layout.shape.iter().map(|size| size.map(i64::cast_unsigned));
    let sizes = sizes.collect::<Option<Vec<_>>>()?;
    Some(Placement::new(Some(layout), &sizes, element.clone())?.span)
}

fn check_shape(given: &[u64], wanted: &[Option<u64>]) -> Result<()> {
    let mut sizes = given.iter().zip(wanted);
    if given.len() == wanted.len() && sizes.all(|(&size, it)| it.is_none_or(|it| it == size)) {
        return Ok(());
    }
    let given = Vec::from_iter(given.iter().copied().map(Some));
    Err(format!("has the shape {}, not {}", shape_text(&given), shape_text(wanted)))
}

fn shape_text(shape: &[Option<u64>]) -> String {
    let sizes = shape.iter().map(|size| size.map_or("?".into(), |size| size.to_string()));
    format!("({})", Vec::from_iter(sizes).join(", "))
}
