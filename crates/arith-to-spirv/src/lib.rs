//! Lowers MLIR's `arith`, [`math`], [`index`] and [`ub`] dialects to SPIR-V.

mod cast;
mod compare;
mod constant;
mod float;
pub mod index;
mod integer;
pub mod math;
pub mod ub;

use gyre_passes::PassDef;
use gyre_spirv_conversion::{Lowering, PASS_OPTIONS, Patterns};

/// `--convert-arith-to-spirv`.
pub static PASS: PassDef =
    PassDef::new("convert-arith-to-spirv", "Lower arith to SPIR-V", |registry, options| {
        static ILLEGAL: [&gyre_ir_core::Dialect; 1] = [&gyre_arith::DIALECT];
        let lowering = Lowering::for_pass(registry, options, Patterns::new().with(populate))?;
        Ok(Box::new(Lowering { illegal: &ILLEGAL, ..lowering }))
    })
    .with_options(PASS_OPTIONS);

/// Adds the patterns for `arith`.
pub fn populate(patterns: &mut Patterns) {
    constant::populate(patterns);
    integer::populate(patterns);
    float::populate(patterns);
    compare::populate(patterns);
    cast::populate(patterns);
}
