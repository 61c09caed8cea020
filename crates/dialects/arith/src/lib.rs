//! The `arith` dialect: arithmetic on integers and floats.
//!
//! ```
//! use gyre_arith::{Constant, MulI};
//! use gyre_ir_core::builtin::Module;
//! use gyre_ir_core::{Attr, Context, InsertPoint, Ir, Loc, Registry, Type};
//! use gyre_rewrite_driver::Folder;
//!
//! let mut ir = Ir::new(&Context::new(Registry::new().with(gyre_arith::register)));
//! let body = Module::create_top(&mut ir, Loc::UNKNOWN).body_block(&ir);
//! let b = &mut ir.builder(InsertPoint::End(body), Loc::UNKNOWN);
//! let (six, seven) = (Constant::integer(b, Type::I32, 6), Constant::integer(b, Type::I32, 7));
//! let product = MulI::create(b, six, seven);
//!
//! let folded = Folder::new(ir.registry()).fold(&ir, **product);
//! assert_eq!(folded, Some(Attr::integer(&ir, Type::I32, 42).into()));
//! ```
//!
//! Folds and patterns change no defined result. They keep NaN and the sign of zero unless a
//! [`FastMath`] flag gives them up, and they compute with `index` only where 32 and 64 bits agree.

mod attrs;
mod cast;
mod combining;
mod compare;
mod constant;
mod float;
mod integer;
#[cfg(feature = "interpreter")]
pub mod interpret;
pub mod rules;

use gyre_ir_core::attrs::Keywords;
use gyre_ir_core::{Dialect, Registry};

pub use self::attrs::*;
pub use self::cast::*;
pub use self::combining::*;
pub use self::compare::*;
pub use self::constant::*;
pub use self::float::*;
pub use self::integer::*;
pub use self::rules::{evaluate_integers, same_type};

/// The `arith` dialect.
pub static DIALECT: Dialect = Dialect {
    enums: &[FastMath::DEF, Overflow::DEF],
    interfaces: &[&MATERIALIZE],
    ..Dialect::new("arith", &[constant::OPS, integer::OPS, float::OPS, cast::OPS, compare::OPS])
};

/// Adds the dialect with its folds and canonicalization patterns, and `ub`, whose poison they
/// create.
pub fn register(registry: &mut Registry) {
    gyre_ub::register(registry);
    registry.add(&DIALECT);
    rules::register(registry);
}
