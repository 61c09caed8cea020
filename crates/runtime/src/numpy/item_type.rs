//! How the elements of a value become the items of an array.

use gyre_compiler::reflection::{Element, Number};
use gyre_interpreter::{Format, View};
use gyre_ir_core::{Context, Type};

use super::signature::numbers_of;
use super::{Dtype, Kind};
use crate::array::zeros_on_host;
use crate::{Error, Value, element_type};

/// What NumPy makes of one element of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemType {
    /// The type of the items.
    pub dtype: Dtype,
    /// The element that they hold.
    pub element: Element,
}

impl ItemType {
    /// That of a result. `None` if it is no number or array.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let element = numbers_of(cx, ty)?;
        let is_unsigned = Format::of(cx, element_type(cx, ty))?.is_unsigned();
        let accepted = Dtype::holding(&element);
        let unsigned = accepted.iter().find(|it| is_unsigned && it.kind == Kind::Uint);
        Some(Self { dtype: *unsigned.unwrap_or(&accepted[0]), element })
    }

    /// The shape that a value has in NumPy.
    pub fn shape(&self, value: &Value) -> Vec<u64> {
        let sizes = value.as_array().map_or(&[][..], |array| array.shape());
        let sizes = sizes.iter().map(|size| size.unsigned_abs());
        sizes.chain(self.dtype.inner_shape(&self.element)).collect()
    }

    /// The items of a value.
    ///
    /// # Errors
    /// As [`Array::read`](crate::Array::read).
    pub fn items(&self, value: &Value) -> Result<Vec<u8>, Error> {
        let count = self.shape(value).into_iter().fold(1, u64::saturating_mul);
        let bytes = count.saturating_mul(self.dtype.bytes as u64);
        let mut items = zeros_on_host(bytes)?;
        match value {
            Value::Numbers { format, bits } => self.fill(&mut items, *format, bits.iter().copied()),
            Value::Array(array) => {
                if !array.copy_buffer_if(|view| self.is_plain(view), &mut items)? {
                    let format = array.element().format();
                    array.read(|view| self.fill(&mut items, format, view.numbers()))?;
                }
            }
        }
        Ok(items)
    }

    /// Whether the bytes of a view's buffer are its items.
    fn is_plain(&self, view: &View) -> bool {
        let element = view.element();
        let fills_items = element.format().width() == element.number_bits();
        let has_no_spare_bits = fills_items || self.element.number == Number::Bool;
        has_no_spare_bits
            && view.is_whole_buffer()
            && element.number_bits() as usize == 8 * self.dtype.number_bytes()
    }

    fn fill(&self, items: &mut [u8], format: Format, numbers: impl Iterator<Item = u64>) {
        let width = self.dtype.number_bytes();
        for (place, bits) in items.chunks_exact_mut(width).zip(numbers) {
            let int = format.scalar(bits).int();
            let extended = if self.dtype.kind == Kind::Int { int.sext(64) } else { int };
            place.copy_from_slice(&extended.unsigned().to_le_bytes()[..width]);
        }
    }
}
