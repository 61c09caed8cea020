//! Arithmetic on scalars and vectors: MLIR's dialects `arith`, [`math`], [`index`] and [`ub`].

mod attrs;
mod cast;
mod compare;
pub mod complex;
mod constant;
mod float;
pub mod index;
mod integer;
pub mod math;
mod rules;
pub mod ub;

use gyre_ir_core::attrs::Keywords;
use gyre_ir_core::{Dialect, Registry};

pub use self::attrs::*;
pub use self::cast::*;
pub use self::compare::*;
pub use self::constant::*;
pub use self::float::*;
pub use self::integer::*;
pub use self::rules::{evaluate_integers, same_type};

/// The `arith` dialect.
pub static DIALECT: Dialect = Dialect {
    enums: &[FastMath::DEF, Overflow::DEF],
    interfaces: &[&MATERIALIZE],
    ..Dialect::new("arith", &[constant::OPS, integer::OPS, float::OPS, cast::OPS, compare::OPS])
};

/// Adds this crate's dialects, with their folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT).add(&math::DIALECT).add(&index::DIALECT).add(&ub::DIALECT);
    registry.add(&complex::DIALECT);
    rules::register(registry);
    math::rules::register(registry);
    index::rules::register(registry);
    complex::register(registry);
}
