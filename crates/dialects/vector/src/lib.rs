//! Operations on vectors and their lanes: MLIR's dialect `vector`.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source, Unit};
//! use gyre_vector::{Shuffle, vector_type};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "%v = vector.step : vector<4xindex>
//!             %ends = vector.shuffle %v, %v [0, 3] : vector<4xindex>, vector<4xindex>";
//! let cx = Context::new(Registry::new().with(gyre_arith::register).with(gyre_vector::register));
//! let source = Source::new("ends.mlir", text);
//! let Unit { ir, root } = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let ends: Shuffle = root.walk(&ir).find_map(|op| op.get(&ir)).unwrap();
//! assert_eq!(vector_type(&ir, ends.result(&ir)).flat_len(), Some(2));
//! # Ok(())
//! # }
//! ```

mod accumulation;
mod contract;
#[cfg(feature = "interpreter")]
pub mod interpret;
mod lanes;
mod mask;
mod masking;
mod memory;
mod print;
mod rearrange;
mod reduce;
mod rules;
mod slice;
mod transfer;
mod type_cast;
mod types;

pub use gyre_arith::CombiningKind;
use gyre_ir_core::attrs::{Keywords, Spelling};
use gyre_ir_core::{Dialect, Registry};

pub use self::accumulation::*;
pub use self::contract::*;
pub use self::lanes::*;
pub use self::mask::*;
pub use self::masking::*;
pub use self::memory::*;
pub use self::print::*;
pub use self::rearrange::*;
pub use self::reduce::*;
pub use self::slice::*;
pub use self::transfer::*;
pub use self::type_cast::*;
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
        masking::OPS,
        memory::OPS,
        type_cast::OPS,
        transfer::OPS,
        print::OPS,
    ],
    enums: &[Kind::SPELLED, IteratorType::DEF, Punctuation::DEF],
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new("vector", &[])
};

/// Adds the dialect, with its folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
    rules::register(registry);
}
