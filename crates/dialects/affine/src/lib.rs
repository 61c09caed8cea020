//! The `affine` dialect: index arithmetic, loops and accesses that are given by affine maps.
//!
//! The operands of a map or a set are its dimensions, followed by its symbols.

mod access;
mod apply;
mod control;
mod inputs;
#[cfg(feature = "interpreter")]
pub mod interpret;

use gyre_ir_core::{Dialect, Registry};

pub use self::access::*;
pub use self::apply::*;
pub use self::control::*;

/// The `affine` dialect.
pub static DIALECT: Dialect = Dialect {
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new("affine", &[apply::OPS, access::OPS, control::OPS])
};

/// Adds the dialect.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
}
