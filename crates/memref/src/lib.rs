//! Buffers: MLIR's dialect `memref`.

mod access;
pub mod affine;
mod alloc;
mod cast;
mod global;
pub mod layout;
mod mixed;
mod query;
mod reshape;
mod rules;
mod slice;
pub mod tensor;

use gyre_ir_core::{Dialect, Registry};

pub use self::access::*;
pub use self::alloc::*;
pub use self::cast::*;
pub use self::global::*;
pub use self::mixed::Mixed;
pub use self::query::*;
pub use self::reshape::*;
pub use self::slice::*;

/// The `memref` dialect.
pub static DIALECT: Dialect = Dialect {
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new(
        "memref",
        &[access::OPS, alloc::OPS, global::OPS, query::OPS, cast::OPS, slice::OPS, reshape::OPS],
    )
};

/// Adds this crate's dialects, with their folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    rules::register(registry);
    tensor::register(registry);
    registry.add(&DIALECT).add(&affine::DIALECT);
}
