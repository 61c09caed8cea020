//! Folds and canonicalization patterns for the SPIR-V dialect.
//!
//! [`register`] attaches them to the ops, for `--canonicalize` and every other driver. They work on
//! scalars and vectors of any width and signedness. None changes a result or needs more than the
//! module's target has, and an op whose result is undefined, such as a division by zero, stays.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::{Canonicalize, Pass};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = r#"
//!     spirv.module Logical GLSL450 {
//!       spirv.func @is_in_range(%x: i32) -> i1 "None" {
//!         %four = spirv.Constant 4 : i32
//!         %limit = spirv.IMul %four, %four : i32
//!         %is_past = spirv.UGreaterThanEqual %x, %limit : i32
//!         %is_within = spirv.LogicalNot %is_past : i1
//!         spirv.ReturnValue %is_within : i1
//!       }
//!     }"#;
//! let cx = Context::new(Registry::new().with(gyre_spirv_canonicalize::register));
//! let source = Source::new("range.mlir", text);
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! Canonicalize::new(cx.registry()).run(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("%0 = spirv.ULessThan %arg0, %cst16_i32"));
//! # Ok(())
//! # }
//! ```
//!
//! | ops | become |
//! |---|---|
//! | integer and boolean arithmetic, shifts, comparisons | a constant, or one of their operands |
//! | `IAddCarry` and the other extended ops | their two members, where those are known |
//! | `LogicalNot` of a comparison | the opposite comparison |
//! | `Select` | the side that is chosen, where that is known |
//! | `CompositeExtract` | the part that was inserted, constructed or written as a constant |
//! | chains of `AccessChain`, `Bitcast` or `UMod` | one op |
//! | a selection that stores either of two values | `Select` and `Store` |
//!
//! Other patterns apply only on request: [`CANONICALIZE_GL`] and [`add_proven_clamps`] turn two
//! `Select`s into a clamp.

mod chains;
mod clamp;
mod composite;
mod extended;
mod integer;
mod logical;
mod operands;
mod selection;

use gyre_ir_core::Registry;
use gyre_passes::PassDef;

pub use self::clamp::{CANONICALIZE_GL, add_proven_clamps};

/// The passes of this crate.
pub static PASSES: &[&PassDef] = &[&CANONICALIZE_GL];

/// Adds the SPIR-V dialect to a registry, with its folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    gyre_spirv_dialect::register(registry);
    integer::register(registry);
    extended::register(registry);
    logical::register(registry);
    composite::register(registry);
    chains::register(registry);
    selection::register(registry);
}
