//! Integers and floats of a given width, as constants hold them and folders compute them.

mod float;
mod float_encoding;
mod float_format;
mod float_text;
mod int;

pub use float::Float;
pub use float_format::FloatFormat;
pub use int::Int;
