//! The `tensor` dialect: arrays that are values.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source, Unit};
//! use gyre_shapes::Mixed::Static;
//! use gyre_tensor::Slice;
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "%matrix = tensor.empty() : tensor<8x16xf32>
//!             %column = tensor.extract_slice %matrix[0, 3] [8, 1] [1, 1]
//!               : tensor<8x16xf32> to tensor<8xf32>";
//! let cx = Context::new(Registry::new().with(gyre_tensor::register));
//! let source = Source::new("column.mlir", text);
//! let Unit { ir, root } = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let column: Slice = root.walk(&ir).find_map(|op| op.get(&ir)).unwrap();
//! assert_eq!(column.bounds(&ir).offsets, [Static(0), Static(3)]);
//! assert_eq!(column.kept_dims(&ir), [0]);
//! # Ok(())
//! # }
//! ```

mod access;
mod create;
mod enlarge;
mod gather;
#[cfg(feature = "interpreter")]
pub mod interpret;
mod reshape;
mod rules;
mod signedness;
mod slice;

use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::types::{Shape, TensorType, UnrankedTensorType};
use gyre_ir_core::{Context, Dialect, Ir, Op, Registry, Result, Type, Value, ensure};

pub use self::access::*;
pub use self::create::*;
pub use self::enlarge::*;
pub use self::gather::*;
pub use self::reshape::*;
pub use self::signedness::changes_only_signedness;
pub use self::slice::*;

/// A tensor of known or unknown rank.
pub const ANY_TENSOR: Constraint = Constraint::new("a tensor", |cx, ty| {
    ty.is::<TensorType>(cx) || ty.is::<UnrankedTensorType>(cx)
});

/// The `tensor` dialect.
pub static DIALECT: Dialect = Dialect {
    interfaces: &[&gyre_arith::MATERIALIZE],
    ..Dialect::new(
        "tensor",
        &[access::OPS, create::OPS, slice::OPS, reshape::OPS, enlarge::OPS, gather::OPS],
    )
};

/// Adds the dialect, with its folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    rules::register(registry);
    registry.add(&DIALECT);
}

/// The type of a tensor without an encoding.
pub fn tensor_of(cx: &Context, shape: Shape, element: Type) -> Type {
    cx.ty(TensorType { shape, element, encoding: None })
}

fn verify_same_element(ir: &Ir, op: Op, first: Value, second: Value) -> Result {
    let fits = first.ty(ir).scalar(ir) == second.ty(ir).scalar(ir);
    ensure!(ir, op, fits, "needs one element type on both sides");
    Ok(())
}
