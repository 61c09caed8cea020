//! Passing the values of the command line to the interpreter.

use gyre_compiler::reflection::{Argument, Number};
use gyre_ir_core::{Context, Type};
use gyre_runtime::interpreter::{Datum, Element, Layout, View};

use super::arguments::wrong_argument;
use super::value::Value;
use crate::failure::{Failure, Result};

/// Each value in a buffer of its own, laid out as for a device.
pub fn datums(
    cx: &Context,
    types: &[Type],
    arguments: &[Argument],
    values: &[Value],
) -> Result<Vec<Datum>> {
    Failure::collect(values.iter().enumerate().map(|(index, value)| {
        let argument = &arguments[index];
        let datum = datum(cx, types[index], argument.layout.is_some(), value);
        datum.map_err(|cause| wrong_argument(index, argument, &value.text, &cause))
    }))
}

fn datum(
    cx: &Context,
    ty: Type,
    is_array: bool,
    value: &Value,
) -> std::result::Result<Datum, String> {
    let placement = &value.placement;
    let mut bytes = vec![0; placement.buffer_bytes()];
    value.fill(&mut bytes)?;
    let element_type = ty.element(cx).filter(|_| is_array).unwrap_or(ty);
    let mut element =
        Element::of(cx, element_type).ok_or("has a type that can't be interpreted")?;
    if placement.element().number == Number::Index && placement.element().number_bits == 32 {
        element = element.on_device();
    }
    // A flat array may stand for the whole buffer of a static type.
    let layout = match Layout::of_type(cx, ty, &[], &[]) {
        _ if !is_array => Layout::default(),
        Some(stated) => stated,
        None => Layout {
            offset: placement.offset,
            sizes: placement.shape.iter().map(|size| size.cast_signed()).collect(),
            strides: placement.strides[..].into(),
        },
    };
    let view = View::new(bytes, element, layout).ok_or("doesn't fill the layout")?;
    Ok(if is_array { view.into() } else { Datum::from_bits(view.numbers()) })
}

/// The same view of a buffer that a device has left.
pub fn with_contents(datum: &Datum, buffer: &[u8]) -> Datum {
    let view = datum.as_view().expect("a written argument is a memref");
    let found = View::new(buffer.to_vec(), view.element(), view.layout().clone());
    found.expect("the device's buffer is no smaller").into()
}
