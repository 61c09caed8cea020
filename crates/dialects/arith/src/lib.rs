//! Arithmetic: MLIR's dialects `arith`, [`math`], [`index`], [`complex`] and [`ub`].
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
pub mod complex;
mod constant;
mod float;
pub mod index;
mod integer;
pub mod math;
mod rules;
pub mod ub;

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

/// Adds this crate's dialects, with their folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT).add(&math::DIALECT).add(&index::DIALECT).add(&ub::DIALECT);
    registry.add(&complex::DIALECT);
    rules::register(registry);
    math::rules::register(registry);
    index::rules::register(registry);
    complex::register(registry);
}
