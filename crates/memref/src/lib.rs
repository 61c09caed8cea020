//! Buffers: MLIR's dialect `memref`.

mod access;
mod alloc;
mod cast;
mod global;
pub mod layout;
mod query;

use gyre_ir_core::{Dialect, Registry};

pub use self::access::*;
pub use self::alloc::*;
pub use self::cast::*;
pub use self::global::*;
pub use self::query::*;

/// The `memref` dialect.
pub static DIALECT: Dialect = Dialect {
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new("memref", &[access::OPS, alloc::OPS, global::OPS, query::OPS, cast::OPS])
};

/// Adds this crate's dialects, with their folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
}
