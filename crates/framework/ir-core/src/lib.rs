//! An IR that reads and prints MLIR's text, in flat arenas, with ops declared in a few lines.
//!
//! ```
//! use gyre_ir_core::types::constraints::SIGNLESS;
//! use gyre_ir_core::{Context, Dialect, Program, Registry, Source, ops};
//!
//! ops! {
//!     /// An integer that is known when compiling.
//!     Number = "toy.number"() -> (result = value)
//!         attrs(value: gyre_ir_core::attrs::Typed)
//!         .pure().constant().format("attr-dict $value");
//!
//!     /// Arithmetic on two integers.
//!     family Binary(lhs: SIGNLESS, rhs = lhs) -> (result = lhs)
//!         .pure().format("$lhs, $rhs attr-dict : type($lhs)")
//!     {
//!         /// The sum.
//!         Add = "toy.add".commutative();
//!         /// The difference.
//!         Sub = "toy.sub";
//!     }
//! }
//! static TOY: Dialect = Dialect::new("toy", &[OPS]);
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let cx = Context::new(Registry::new().with(|registry| _ = registry.add(&TOY)));
//! let source = Source::new("toy.mlir", "%two = toy.number 2 : i32 toy.add %two, %two : i32");
//! let unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let add: Add = unit.root.walk(&unit.ir).find_map(|op| op.get(&unit.ir)).unwrap();
//! assert!(add.lhs(&unit.ir).defined_by::<Number>(&unit.ir).is_some());
//! # Ok(())
//! # }
//! ```
//!
//! | to | see |
//! |---|---|
//! | read, check and print a file | [`Program`], [`Diagnostic`] |
//! | look at and change IR | [`Op`], [`Value`], [`Block`], [`Region`], [`Ir`], [`Builder`] |
//! | undo changes | [`Ir::checkpoint`] |
//! | declare ops | [`ops!`], [`def::OpDef`], [`mod@format`], [`Dialect`] |
//! | let transforms handle ops | [`interfaces`], [`calls`] |
//! | declare types, attributes | [`types::DialectType`], [`attrs::DialectAttr`], [`enum_attr!`] |

// Lets `ops!` name this crate from inside it.
extern crate self as gyre_ir_core;

pub mod affine;
pub mod analysis;
pub mod attrs;
pub mod builtin;
pub mod calls;
mod context;
pub mod def;
mod diagnostic;
pub mod format;
mod function;
mod generic;
mod handle;
pub mod interfaces;
mod ir;
mod keyword;
mod location;
mod number;
pub mod parse;
pub mod print;
mod program;
mod recursion;
pub mod report;
mod resources;
mod source;
mod stack_table;
pub mod types;
pub mod verify;

/// Declares ops: their parts, traits, syntax and checks.
///
/// A declaration is a name, a signature, and clauses, which are methods of [`def::OpDef`]. A
/// `family` gives several ops one signature, and each may add clauses of its own.
///
/// ```text
/// /// Documentation.
/// Name = "dialect.name"(operands) -> (results)
///     attrs(...) regions(...) successors(...)
///     .clause().clause(argument);
///
/// family Name(operands) -> (results) attrs(...) .clause() {
///     Member = "dialect.member".clause();
/// }
/// ```
///
/// | part | means |
/// |---|---|
/// | `x: FLOAT` | an operand or result within a [`Constraint`](types::constraints::Constraint) |
/// | `x = y` | one with the type of the operand, result or attribute `y` |
/// | `x = element_of(y)` | one whose type is a function of that of `y` |
/// | `x = Type::I1` | one of a fixed type |
/// | `xs: [ANY]`, `xs = [Type::INDEX]` | any number of them |
/// | `x?: ANY`, `x? = y` | none or one |
/// | `attrs(a: i64)` | an attribute, by its [`AttrCodec`](attrs::AttrCodec): `f32`, `Type`, ... |
/// | `attrs(a as "textName": Option<i64>)` | an optional one, with another name in the text |
/// | `attrs(a: i64 = 1)` | one with a default |
/// | `attrs(a: Flag)` | a unit attribute, seen as a `bool` |
/// | `regions(body, [cases])` | a region, and any number more |
/// | `successors(next, [cases])` | likewise; each successor carries its own arguments |
///
/// Each name becomes a `Copy` [view](OpView) that dereferences to its family and to [`Op`], with:
///
/// - an accessor per part, and for an attribute `a` also `set_a` and the [`Slot`] `A`;
/// - `KIND`, its [`OpKind`];
/// - `create(builder, operands, successors, required attributes, free result types)`, and `build`,
///   which returns the result if there is exactly one. A family has `create_as(builder, kind, ..)`;
/// - `NameOperands`, a struct with a field per group of operands. See [`DeclaredOp`].
///
/// The callbacks of `verify`, `verify_regions`, `verify_symbols`, `name_results` and the printer
/// in `syntax` may take any view of the op. The macro also defines `OPS`, for the [`Dialect`].
pub use gyre_ir_macros::ops;
/// Lets a function recurse to any depth on any thread, by growing the stack when it runs low.
///
/// Each cycle of calls that follows the nesting of regions, types or attributes needs it on one of
/// its functions. It costs a few instructions for each call.
///
/// ```
/// #[gyre_ir_core::recursive]
/// fn sum_up_to(last: u64) -> u64 {
///     if last == 0 { 0 } else { last + sum_up_to(last - 1) }
/// }
/// assert_eq!(sum_up_to(200_000), 20_000_100_000);
/// ```
pub use gyre_ir_macros::recursive;

#[doc(no_inline)]
pub use bytes::Bytes;

pub use self::attrs::Attr;
pub use self::context::{Context, Name};
pub use self::def::{
    Advice, DeclaredOp, Dialect, Effects, Interface, OpKind, OpView, Registry, SingleOp, Slot,
    Traits,
};
pub use self::diagnostic::{Diagnostic, Diagnostics, Remark, Result, did_you_mean};
pub use self::function::Function;
pub use self::handle::{Handle, HandleMap, PagedMap};
pub use self::ir::{
    Block, BlockPoint, Builder, Change, Checkpoint, Cloner, Definition, Edge, InsertPoint, Ir,
    NewOp, Op, Region, Use, Value, Values, Walk,
};
pub use self::keyword::UnknownKeyword;
pub use self::location::Loc;
pub use self::number::{Float, FloatFormat, Int};
pub use self::program::{Program, Unit};
pub use self::resources::{Blob, Resources};
pub use self::source::{Position, Source};
pub use self::stack_table::StackTable;
pub use self::types::Type;

#[doc(hidden)]
pub mod macro_support {
    pub use bitflags::bitflags;

    pub use crate::recursion::ensure_stack;
}
