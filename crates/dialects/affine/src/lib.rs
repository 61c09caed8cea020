//! The `affine` dialect: index arithmetic, loops and accesses that are given by affine maps.
//!
//! The operands of a map or a set are its dimensions, followed by its symbols.

mod access;
mod apply;
mod control;
mod digits;
mod expressions;
mod inputs;
#[cfg(feature = "interpreter")]
pub mod interpret;
mod parallel;

use gyre_ir_core::{Dialect, Registry};
use gyre_rewrite_driver::Rules;

pub use self::access::*;
pub use self::apply::*;
pub use self::control::*;
pub use self::digits::*;
pub use self::parallel::*;

/// The `affine` dialect.
pub static DIALECT: Dialect = Dialect {
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new("affine", &[apply::OPS, access::OPS, control::OPS, parallel::OPS, digits::OPS])
};

/// Adds the dialect, with its folds.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT).fold(apply::of_constants);
}
