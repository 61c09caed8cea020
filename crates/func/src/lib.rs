//! Functions and branches: MLIR's dialects `func` and [`cf`].

pub mod cf;
mod ops;

use gyre_ir_core::attrs::{AttrCodec, FlatSymbolRef};
use gyre_ir_core::{Dialect, Registry};
use gyre_rewrite_driver::MaterializeConstant;

pub use self::ops::*;

/// The `func` dialect.
pub static DIALECT: Dialect =
    Dialect { interfaces: &[&MATERIALIZE], ..Dialect::new("func", &[ops::OPS]) };

static MATERIALIZE: MaterializeConstant = MaterializeConstant(|builder, value, ty| {
    let function = FlatSymbolRef::decode(builder, value)?;
    Some(Constant::build(builder, function, ty))
});

/// Adds this crate's dialects, with their folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT).add(&cf::DIALECT);
}
