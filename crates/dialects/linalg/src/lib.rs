//! The `linalg` dialect: nests of loops over whole tensors or memrefs.
//!
//! Most of its ops are [`Structured`]: loops, a map from the loops to each operand's indices, and a
//! body that computes on single elements. A named op has them too, though its syntax hides them.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source, Unit};
//! use gyre_linalg::IteratorType::{Parallel, Reduction};
//! use gyre_linalg::Structured;
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "%a, %x = unrealized_conversion_cast to tensor<4x4xf32>, tensor<4xf32>
//!             %y = linalg.matvec ins(%a, %x : tensor<4x4xf32>, tensor<4xf32>)
//!                                outs(%x : tensor<4xf32>) -> tensor<4xf32>";
//! let cx = Context::new(Registry::new().with(gyre_linalg::register));
//! let source = Source::new("product.mlir", text);
//! let Unit { ir, root } = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let product = root.walk(&ir).find_map(|op| Structured::of(&ir, op)).unwrap();
//! assert_eq!(product.iterator_types(&ir), [Parallel, Reduction]);
//! assert_eq!(product.indexing_maps(&ir)[1].to_string(), "(d0, d1) -> (d1)");
//! let body = Vec::from_iter(product.body(&ir).ops(&ir).map(|op| op.name(&ir)));
//! assert_eq!(body, ["arith.mulf", "arith.addf", "linalg.yield"]);
//! # Ok(())
//! # }
//! ```

mod attrs;
mod body;
mod generic;
#[cfg(feature = "interpreter")]
pub mod interpret;
mod loops;
mod named;
mod pack;
mod primitives;
mod recipe;
mod rules;
mod scalars;
mod softmax;
mod structured;
mod syntax;
mod verify;
mod windows;

use gyre_ir_core::attrs::Keywords;
use gyre_ir_core::{Dialect, OpKind, Registry};

pub use self::attrs::*;
pub use self::generic::*;
pub use self::loops::*;
pub use self::named::*;
pub use self::pack::*;
pub use self::primitives::*;
pub use self::softmax::*;
pub use self::structured::*;
pub use self::windows::*;

/// The `linalg` dialect.
pub static DIALECT: Dialect = Dialect {
    enums: &[IteratorType::DEF, CastKind::DEF, ElementwiseKind::DEF],
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new(
        "linalg",
        &[generic::OPS, primitives::OPS, named::OPS, windows::OPS, softmax::OPS, pack::OPS],
    )
};

/// Adds the dialect with its canonicalization patterns, which create ops of `tensor`. The bodies
/// of its named ops hold ops of `arith`, `math` and `complex`.
pub fn register(registry: &mut Registry) {
    rules::register(registry);
    registry.add(&DIALECT);
}

/// Whether a kind of op is of this dialect, as in `census.has_kind(is_linalg)`.
pub fn is_linalg(kind: OpKind) -> bool {
    kind.dialect() == DIALECT.name
}
