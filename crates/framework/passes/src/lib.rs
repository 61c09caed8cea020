//! The pass manager, and the passes that know no dialect.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::{Catalog, PASSES};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let cx = Context::new(Registry::new());
//! let source = Source::new("dead.mlir", "%0 = unrealized_conversion_cast to i32");
//! let mut program = Program::read(&cx, &source, Default::default())?;
//!
//! let catalog = Catalog { passes: PASSES, registry: cx.registry() };
//! catalog.parse("builtin.module(canonicalize{max-iterations=2}, cse)")?.run(&mut program, &())?;
//! assert_eq!(program.to_string(), "module {\n}\n");
//! # Ok(())
//! # }
//! ```

mod canonicalize;
mod catalog;
mod census;
mod cse;
mod inline;
mod observer;
mod options;
mod pass;
mod pipeline;
mod symbol_dce;

pub use self::canonicalize::{CANONICALIZE, Canonicalize};
pub use self::catalog::Catalog;
pub use self::census::Census;
pub use self::cse::{CSE, CommonSubexpressions, eliminate_common_subexpressions};
pub use self::inline::{INLINE, Recursion, find_recursion, inline_calls};
pub use self::observer::{Observer, VerifyEach};
pub use self::options::{OptionDef, PassOptions, PipelineError};
pub use self::pass::{CreatePass, Pass, PassDef, PassResult, PassScope, pass, pass_on};
pub use self::pipeline::{Anchor, Pipeline};
pub use self::symbol_dce::{SYMBOL_DCE, remove_unused_symbols};

/// `--reconcile-unrealized-casts`.
pub static RECONCILE_CASTS: PassDef = PassDef::new(
    "reconcile-unrealized-casts",
    "Remove the unrealized conversion casts that cancel out or are unused",
    |_, _| pass(|ir, op| _ = gyre_dialect_conversion::reconcile_casts(ir, op)),
)
.on_parts();

/// Every pass of this crate.
pub static PASSES: &[&PassDef] = &[&CANONICALIZE, &CSE, &INLINE, &RECONCILE_CASTS, &SYMBOL_DCE];
