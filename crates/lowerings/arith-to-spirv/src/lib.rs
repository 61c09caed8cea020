//! Lowers MLIR's `arith` dialect to SPIR-V, for Vulkan and for OpenCL.
//!
//! What SPIR-V lacks, or Vulkan leaves undefined or too inaccurate, is expanded into other
//! instructions. `docs/reference/numerics.md` lists the expansions and their errors.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Pass;
//! use gyre_spirv_conversion::{Lowering, LoweringOptions, Patterns};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let registry = Registry::new().with(gyre_arith::register).with(gyre_spirv_dialect::register);
//! let patterns = Patterns::new().with(gyre_arith_to_spirv::populate);
//! let lowering = Lowering::new(&registry, patterns, LoweringOptions::default());
//!
//! let text = "%x = unrealized_conversion_cast to i32  %y = unrealized_conversion_cast to i32
//!             %least = arith.minsi %x, %y : i32";
//! let source = Source::new("least.mlir", text);
//! let mut unit = Program::read(&Context::new(registry), &source, Default::default())?.into_unit();
//! lowering.run(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("spirv.GL.SMin"));
//! # Ok(())
//! # }
//! ```

mod cast;
mod compare;
mod extended;
mod float;
mod rounding;

use gyre_number_patterns::{add_arith_arithmetic, constants_of};
use gyre_passes::PassDef;
use gyre_spirv_conversion::{Lowering, PASS_OPTIONS, Patterns};

/// `--convert-arith-to-spirv`.
pub static PASS: PassDef =
    PassDef::new("convert-arith-to-spirv", "Lower arith to SPIR-V", |registry, options| {
        static ILLEGAL: [&gyre_ir_core::Dialect; 1] = [&gyre_arith::DIALECT];
        let lowering = Lowering::for_pass(registry, options, Patterns::new().with(populate))?;
        Ok(Box::new(Lowering { illegal: &ILLEGAL, ..lowering }))
    })
    .with_options(PASS_OPTIONS)
    .reading_resources()
    .on_parts();

/// Adds the patterns for `arith`.
pub fn populate(patterns: &mut Patterns) {
    patterns.insert(constants_of(&[gyre_arith::Constant::KIND]));
    add_arith_arithmetic(patterns);
    extended::populate(patterns);
    float::populate(patterns);
    compare::populate(patterns);
    cast::populate(patterns);
    rounding::populate(patterns);
}
