//! Folding, rewrite patterns and the drivers that apply them. This crate knows no dialect.
//!
//! A **fold** looks at an op and names what replaces it: a value that exists, or a constant. A
//! **pattern** may build and change any IR. Both are plain functions of a typed op, and both say
//! that they don't apply by returning `None`.
//!
//! ```
//! use gyre_ir_core::{Builder, Context, Dialect, Ir, Program, Registry, Source, Value, ops};
//! use gyre_ir_core::types::constraints::SIGNLESS;
//! use gyre_rewrite_driver::{Folder, GreedyDriver, PatternSet, Rules};
//!
//! ops! {
//!     /// `-x`.
//!     Neg = "toy.neg"(input: SIGNLESS) -> (result = input)
//!         .pure().format("$input attr-dict : type($input)");
//!     /// `x - y`.
//!     Sub = "toy.sub"(lhs: SIGNLESS, rhs = lhs) -> (result = lhs)
//!         .pure().format("$lhs, $rhs attr-dict : type($lhs)");
//!     /// Reads a number.
//!     Read = "toy.read"() -> (result: SIGNLESS) .format("attr-dict : type($result)");
//!     /// Shows a number.
//!     Show = "toy.show"(input: SIGNLESS) .format("$input attr-dict : type($input)");
//! }
//! static TOY: Dialect = Dialect::new("toy", &[OPS]);
//!
//! /// -(-x) = x
//! fn double_negation(ir: &Ir, op: Neg) -> Option<Value> {
//!     Some(op.input(ir).defined_by::<Neg>(ir)?.input(ir))
//! }
//!
//! /// -(x - y) = y - x
//! fn negated_difference(b: &mut Builder, op: Neg) -> Option<Value> {
//!     let sub = op.input(b).defined_by::<Sub>(b)?;
//!     let (x, y) = (sub.lhs(b), sub.rhs(b));
//!     Some(Sub::build(b, y, x))
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut registry = Registry::new();
//! registry.add(&TOY).fold(double_negation).canonicalize(negated_difference);
//! let (patterns, folder) = (PatternSet::canonical(&registry), Folder::new(&registry));
//!
//! let text = "%x = toy.read : i32  %y = toy.read : i32  %d = toy.sub %x, %y : i32
//!             %n = toy.neg %d : i32  toy.show %n : i32";
//! let source = Source::new("toy.mlir", text);
//! let mut unit = Program::read(&Context::new(registry), &source, Default::default())?.into_unit();
//!
//! let driver =
//!     GreedyDriver { patterns: &patterns, folder: Some(&folder), config: Default::default() };
//! driver.run(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("%2 = toy.sub %1, %0 : i32\n  toy.show %2"));
//! # Ok(())
//! # }
//! ```
//!
//! [`GreedyDriver`] folds, rewrites, erases dead ops, hoists constants and simplifies regions until
//! nothing changes. [`WalkDriver`] tries the patterns once on each op. [`sweep`] serves rewrites
//! that depend on what dominates an op.

mod constants;
mod fold;
mod greedy;
pub mod lanes;
pub mod laws;
mod pattern;
mod regions;
mod sweep;
mod walk;
mod worklist;

pub use self::fold::{Folded, Folder, MaterializeConstant};
pub use self::greedy::{GreedyConfig, GreedyDriver, Listener, NotConverged, Order, Statistics};
pub use self::pattern::{
    Benefit, ByBenefit, Pattern, PatternSet, Replacement, Rules, function_name,
};
pub use self::regions::{RegionSimplification, simplify_regions};
pub use self::sweep::{Arrival, Step, Visitor, sweep};
pub use self::walk::WalkDriver;

/// The most ops that a transform may add to a module, if a short text can ask it for any number.
pub const MAX_GROWTH: usize = 1 << 20;
