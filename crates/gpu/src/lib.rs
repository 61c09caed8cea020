//! Kernels and their launches: MLIR's dialect `gpu`.

mod attrs;
mod collective;
mod function;
mod ids;
mod module;

use gyre_ir_core::attrs::Keywords;
use gyre_ir_core::{Dialect, Registry};

pub use self::attrs::*;
pub use self::collective::*;
pub use self::function::*;
pub use self::ids::*;
pub use self::module::*;

/// The `gpu` dialect.
pub static DIALECT: Dialect = Dialect {
    enums: &[AddressSpace::DEF, Dimension::DEF],
    verify_attr: attrs::verify,
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new("gpu", &[module::OPS, function::OPS, ids::OPS, collective::OPS])
};

/// Adds the dialect, with its folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
}
