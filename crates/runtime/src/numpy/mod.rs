//! Arrays as NumPy has them, as arguments and results.
//!
//! Such an array has a [`Dtype`], a shape, and *items*: little-endian bytes, row by row. The lanes
//! of a vector are its last dimensions. Nothing here converts a number to another type.
//!
//! An error that is a `String` continues a sentence that starts with what was given.

mod dtype;
mod fit;
mod item_type;
mod numbers;
mod signature;
mod upload;

pub use self::dtype::{Dtype, Kind};
pub use self::fit::{Fit, wanted_shape};
pub use self::item_type::ItemType;
pub use self::numbers::{encode_float, encode_integer};
pub use self::signature::{Signature, declaration, for_dtype, require_count, wrong_argument};
pub use self::upload::upload;
