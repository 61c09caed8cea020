//! Passing the values of the command line to the interpreter.

use gyre_compiler::reflection::Argument;
use gyre_ir_core::{Context, Type};
use gyre_runtime::interpreter::{Datum, View};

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
        let datum = value.fit.datum(cx, types[index], value.items());
        datum.map_err(|cause| wrong_argument(index, argument, &value.text, &cause))
    }))
}

/// The same view of a buffer that a device has left.
pub fn with_contents(datum: &Datum, buffer: &[u8]) -> Datum {
    let view = datum.as_view().expect("a written argument is a memref");
    let found = View::new(buffer.to_vec(), view.element(), view.layout().clone());
    found.expect("the device's buffer is no smaller").into()
}
