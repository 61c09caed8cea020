//! The elementary functions of `f32` and `f64`, as [formulas](gyre_spirv_formulas) in SPIR-V.
//!
//! Each takes and gives numbers of one of those two types.
//!
//! They rest on the driver's `exp` where it has one, and for OpenCL also on its other functions.
//! Vulkan has none for `f64`. Most polynomials are Taylor series on a reduced range, with as many
//! terms as the precision needs. `docs/reference/numerics.md` lists the errors.

mod angle_reduction;
mod driver;
mod error_function;
mod exponential;
mod hyperbolic;
mod inverse_trigonometric;
mod logarithm;
mod pair;
mod power;
mod series;
mod trigonometric;

pub use self::driver::has_instructions;
pub use self::error_function::{erf, erfc};
pub use self::exponential::{exp, exp2, expm1};
pub use self::hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use self::inverse_trigonometric::{acos, asin, atan, atan2};
pub use self::logarithm::{log, log1p, log2, log10};
pub use self::power::{cbrt, pow, power_by_squaring, rsqrt, sqrt};
pub use self::trigonometric::{cos, sin, sin_cos, tan};
