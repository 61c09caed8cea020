//! Writing SPIR-V as formulas.
//!
//! Arithmetic on a [`Num`] builds the instruction that suits its type, for all lanes at once, so
//! that an expansion reads like its mathematics. Literals become constants of the other operand's
//! type. Float arithmetic is [exact](gyre_spirv_conversion::floats::always_exact): an
//! expansion's error analysis relies on each rounding.

mod control;
mod exponent;
mod float;
mod num;
mod operators;

pub use self::control::{repeat_while, unless_rarely};
pub use self::float::GREATEST_DIVISOR;
pub use self::num::{Binary, Num, Operand, Unary, formula, formula_of};
