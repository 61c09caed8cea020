//! Turns any control flow graph into nested branches and loops.
//!
//! [`structurize`] does so for any dialect that implements [`ControlFlow`]. With the feature `scf`,
//! `lift_cf_to_scf` and the pass `--lift-cf-to-scf` do it for `cf` and `scf`.
//!
//! The result keeps what GPUs rely on:
//!
//! - No block is copied, so all invocations that reach a barrier reach the same one.
//! - A block is placed where all paths to it have met again, and outside the loops that it follows.
//! - Where nesting alone can't say which block is next, a flag or an index does. A diamond, a
//!   `while` and a `do`-`while` need neither.
//! - A value is undefined only on paths that don't use it.
//!
//! ```
//! # #[cfg(feature = "scf")] {
//! use gyre_ir_core::{Context, Program, Registry, Source};
//!
//! let text = "func.func @choose(%first: i1, %a: i32, %b: i32) -> i32 {
//!       cf.cond_br %first, ^done(%a : i32), ^second
//!     ^second:
//!       cf.br ^done(%b : i32)
//!     ^done(%chosen: i32):
//!       return %chosen : i32
//!     }";
//! let dialects = [gyre_arith::register, gyre_func::register, gyre_scf::register];
//! let cx = Context::new(dialects.into_iter().fold(Registry::new(), Registry::with));
//! let source = Source::new("choose.mlir", text);
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! gyre_structurize::lift_cf_to_scf(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("scf.if %arg0 -> (i32)"));
//! # }
//! # Ok::<(), gyre_ir_core::Diagnostics>(())
//! ```

mod control_flow;
mod depth;
mod flow;
mod graph;
mod loops;
mod nest;
#[cfg(feature = "scf")]
mod scf;
mod values;

use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{Ir, Region, Result};

pub use self::control_flow::{Arm, Case, ControlFlow, Exit, Loop};
use self::depth::too_deep;
use self::graph::Graph;
#[cfg(feature = "scf")]
pub use self::scf::{LIFT_CF_TO_SCF, lift_cf_to_scf};
use self::values::Constants;

/// Leaves a region with one block that does what its blocks did. Unreachable blocks are dropped.
///
/// # Errors
/// If the region is left by different kinds of return, or the result would nest deeper than
/// [`MAX_NESTING`]. The region is invalid then.
pub fn structurize(ir: &mut Ir, region: Region, dialect: &dyn ControlFlow) -> Result {
    let Some(entry) = region.entry(ir) else { return Ok(()) };
    let mut constants = Constants::new(dialect, entry);
    let mut graph = Graph::take(ir, region, dialect)?;
    loops::find(ir, &mut graph, &mut constants)?;
    nest::nest(ir, &graph, dialect, constants)?;
    while let Some(emptied) = entry.next(ir) {
        ir.erase_block(emptied);
    }
    // The ops that had regions before have moved further in.
    let Some(root) = region.parent(ir) else { return Ok(()) };
    let mut nesting = root.walk(ir).filter(|op| !op.regions(ir).is_empty());
    let deepest = nesting.find(|op| op.ancestors(ir).count() >= MAX_NESTING);
    deepest.map_or(Ok(()), |op| Err(too_deep(ir, op.loc(ir))))
}
