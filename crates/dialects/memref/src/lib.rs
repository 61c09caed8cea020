//! The `memref` dialect: buffers and their views.
//!
//! ```
//! use gyre_ir_core::types::Extent;
//! use gyre_ir_core::{Context, Program, Registry, Source, Unit};
//! use gyre_memref::{SubView, layout};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "%matrix = memref.alloc() : memref<8x16xf32>
//!             %column = memref.subview %matrix[0, 3] [8, 1] [1, 1]
//!               : memref<8x16xf32> to memref<8xf32, strided<[16], offset: 3>>";
//! let cx = Context::new(Registry::new().with(gyre_arith::register).with(gyre_memref::register));
//! let source = Source::new("column.mlir", text);
//! let Unit { ir, root } = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let column: SubView = root.walk(&ir).find_map(|op| op.get(&ir)).unwrap();
//! assert_eq!(column.kept_dims(&ir), [0]);
//! let layout = layout::strides(&ir, layout::memref_type(&ir, column.result(&ir))).unwrap();
//! assert_eq!(layout.offset, Extent::Static(3));
//! # Ok(())
//! # }
//! ```

mod access;
mod alignment;
mod alloc;
mod cast;
mod global;
#[cfg(feature = "interpreter")]
pub mod interpret;
pub mod layout;
mod prefetch;
mod query;
mod reshape;
mod rules;
mod slice;

use gyre_ir_core::{Dialect, Registry};

pub use self::access::*;
pub use self::alignment::Alignment;
pub use self::alloc::*;
pub use self::cast::*;
pub use self::global::*;
pub use self::prefetch::*;
pub use self::query::*;
pub use self::reshape::*;
pub use self::slice::*;

/// The `memref` dialect.
pub static DIALECT: Dialect = Dialect {
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new(
        "memref",
        &[
            access::OPS,
            alloc::OPS,
            global::OPS,
            query::OPS,
            cast::OPS,
            slice::OPS,
            reshape::OPS,
            prefetch::OPS,
        ],
    )
};

/// Adds the dialect, with its folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    rules::register(registry);
    registry.add(&DIALECT);
}
