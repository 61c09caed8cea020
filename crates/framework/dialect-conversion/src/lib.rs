//! Legalizing IR from one set of dialects to another, with type conversion and rollback. This
//! crate knows no dialect.
//!
//! A [`Conversion`] has three parts:
//!
//! - a [`ConversionTarget`] says which ops may remain;
//! - a [`TypeConverter`] maps each type to one type, to several or to none;
//! - [`ConversionPatterns`] replace one op each. They need not reach the target in one step.
//!
//! A pattern that declines, or that leaves an op which can't be made legal, leaves no trace, and
//! neither does a conversion that fails. Where converted and unconverted ops meet, values pass
//! through `builtin.unrealized_conversion_cast`. At the end, casts that cancel out or are unused
//! go, and the converter [materializes](TypeConverter::materialize) the rest.
//!
//! `tracing` at the level `debug` shows the tree of attempts.
//!
//! ```
//! use gyre_dialect_conversion::*;
//! use gyre_ir_core::types::constraints::ANY;
//! use gyre_ir_core::{Context, Dialect, Program, Registry, Source, Type, Value, ops};
//!
//! ops! {
//!     /// Reads a number.
//!     Read = "toy.read"() -> (result: ANY) .format("attr-dict : type($result)");
//!     /// `2 * x`.
//!     Double = "toy.double"(input: ANY) -> (result = input)
//!         .format("$input attr-dict : type($input)");
//!     /// `x + y`.
//!     Add = "toy.add"(lhs: ANY, rhs = lhs) -> (result = lhs)
//!         .format("$lhs, $rhs attr-dict : type($lhs)");
//! }
//! static TOY: Dialect = Dialect::new("toy", &[OPS]);
//!
//! /// Makes `index` a 32-bit integer.
//! struct Narrow;
//!
//! impl TypeConverter for Narrow {
//!     fn convert(&self, _: &Context, ty: Type) -> Outcome<Types> {
//!         Ok([if ty == Type::INDEX { Type::I32 } else { ty }].into_iter().collect())
//!     }
//! }
//!
//! fn double(rewriter: &mut Rewriter<Narrow>, _: Double, new: DoubleOperands) -> Outcome<Value> {
//!     Ok(Add::build(rewriter, new.input, new.input))
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let cx = Context::new(Registry::new().with(|registry| _ = registry.add(&TOY)));
//! let source = Source::new("toy.mlir", "%x = toy.read : index  %y = toy.double %x : index");
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let mut patterns = ConversionPatterns::new();
//! patterns.add(double).insert(ConversionPattern::raw(Some(&[Read::KIND]), retype));
//! let target = ConversionTarget::new()
//!     .dialect(&TOY, Rule::legal_if(|ir, op| Narrow.check_types(ir, op)))
//!     .op::<Double>(Rule::ILLEGAL);
//!
//! let conversion =
//!     Conversion { target: &target, patterns: &patterns, converter: &Narrow, folder: None };
//! conversion.partial(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("%0 = toy.read : i32\n  %1 = toy.add %0, %0"));
//! # Ok(())
//! # }
//! ```

mod casts;
mod commit;
mod conversion;
mod failure;
mod legalizer;
mod pattern;
mod reason;
mod retype;
mod rewriter;
mod state;
mod target;
mod types;

pub use gyre_rewrite_driver::Benefit;

pub use self::casts::reconcile_casts;
pub use self::conversion::Conversion;
pub use self::failure::{Attempt, ConversionError, Culprit, Failure, Setback, Unresolved};
pub use self::pattern::{ConversionPattern, ConversionPatterns};
pub use self::reason::{Outcome, Reason};
pub use self::retype::{convert_signature, retype};
pub use self::rewriter::Rewriter;
pub use self::state::MemoKey;
pub use self::target::{ConversionTarget, Legality, Rule};
pub use self::types::{
    ArgConversion, KeepTypes, Materialization, Replacements, TypeConverter, Types,
};
