//! Lowers MLIR's `scf` dialect to `spirv.mlir.loop` and `spirv.mlir.selection`.
//!
//! Values that a loop carries are arguments of its header. The results of an op pass through
//! variables, or [without them](gyre_spirv_conversion::LoweringOptions::results_in_variables)
//! become results of the construct. Each pattern moves its op's blocks and replaces their
//! terminators itself, so `scf.yield` needs no pattern and patterns share no state.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Pass;
//! use gyre_spirv_conversion::{Lowering, LoweringOptions, Patterns};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let registry = Registry::new().with(gyre_arith::register).with(gyre_scf::register);
//! let cx = Context::new(registry.with(gyre_spirv_dialect::register));
//! let text = "%c1 = arith.constant 1 : i32  %c8 = arith.constant 8 : i32
//!             scf.for %i = %c1 to %c8 step %c1 : i32 {}";
//! let source = Source::new("loop.mlir", text);
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! let patterns = Patterns::new().with(gyre_scf_to_spirv::populate);
//! let lowering = Lowering::new(cx.registry(), patterns, LoweringOptions::default());
//! lowering.run(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("spirv.mlir.loop {"));
//! # Ok(())
//! # }
//! ```

mod construct;
mod counter;
mod loops;
mod selections;

use gyre_ir_core::{Ir, Op, Result};
use gyre_scf::ExecuteRegion;
use gyre_spirv_conversion::Patterns;

/// Adds the patterns for `scf.for`, `while`, `if`, `index_switch` and `execute_region`.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(loops::for_loop).add(loops::while_loop);
    patterns.add(selections::if_else).add(selections::index_switch).add(selections::execute_region);
}

/// Leaves each `scf.execute_region` inside `root` with one block, as its pattern needs.
///
/// # Errors
/// If the structured ops would nest too deeply.
pub fn structure_regions(ir: &mut Ir, root: Op) -> Result {
    let mut outermost = Vec::new();
    let mut walk = root.walk(ir);
    while let Some(op) = walk.next() {
        if op.is::<ExecuteRegion>(ir) {
            outermost.push(op);
            walk.skip_nested();
        }
    }
    outermost.into_iter().try_for_each(|op| gyre_structurize::lift_cf_to_scf(ir, op))
}
