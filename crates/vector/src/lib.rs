//! Operations on vectors and their lanes: MLIR's dialect `vector`.

mod contract;
mod lanes;
mod mask;
mod memory;
mod rearrange;
mod reduce;
mod rules;
mod slice;
mod transfer;
mod types;

use gyre_ir_core::attrs::Keywords;
use gyre_ir_core::{Dialect, Registry};

pub use self::contract::*;
pub use self::lanes::*;
pub use self::mask::*;
pub use self::memory::*;
pub use self::rearrange::*;
pub use self::reduce::*;
pub use self::slice::*;
pub use self::transfer::*;
pub use self::types::vector_type;

/// The `vector` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        lanes::OPS,
        slice::OPS,
        rearrange::OPS,
        reduce::OPS,
        contract::OPS,
        mask::OPS,
        memory::OPS,
        transfer::OPS,
    ],
    enums: &[CombiningKind::DEF, IteratorType::DEF],
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new("vector", &[])
};

/// Adds the dialect, with its folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
    rules::register(registry);
}
