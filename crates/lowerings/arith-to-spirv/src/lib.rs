//! Lowers MLIR's `arith`, [`math`], [`index`], [`complex`], [`tensor`] and [`ub`] dialects to
//! SPIR-V, for Vulkan and for OpenCL.
//!
//! What SPIR-V lacks, or Vulkan leaves undefined or too inaccurate, is expanded into other
//! instructions. `docs/numerics.md` lists the expansions and their errors.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Pass;
//! use gyre_spirv_conversion::{Lowering, Options, Patterns};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let registry = Registry::new().with(gyre_arith::register).with(gyre_spirv_dialect::register);
//! let patterns = Patterns::new().with(gyre_arith_to_spirv::math::populate);
//! let lowering = Lowering::new(&registry, patterns, Options::default());
//!
//! let source = Source::new("bits.mlir", "%x = ub.poison : i32  %zeros = math.ctlz %x : i32");
//! let mut unit = Program::read(&Context::new(registry), &source, Default::default())?.into_unit();
//! lowering.run(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("spirv.GL.FindUMsb"));
//! # Ok(())
//! # }
//! ```

/// A pass that runs the patterns which a function adds, and leaves the ops that they decline.
macro_rules! pass {
    ($name:literal, $summary:literal, $populate:expr) => {
        gyre_passes::PassDef::new($name, $summary, |registry, options| {
            let patterns = gyre_spirv_conversion::Patterns::new().with($populate);
            Ok(Box::new(gyre_spirv_conversion::Lowering::for_pass(registry, options, patterns)?))
        })
        .with_options(gyre_spirv_conversion::PASS_OPTIONS)
        .on_parts()
    };
}

mod cast;
mod compare;
pub mod complex;
mod constant;
mod elementary;
mod extended;
mod float;
mod formula;
pub mod index;
mod integer;
pub mod math;
mod rounding;
pub mod tensor;
pub mod ub;

use gyre_ir_core::types::TensorType;
use gyre_ir_core::{Op, OpKind, Value};
use gyre_passes::PassDef;
use gyre_rewrite_driver::Replacement;
use gyre_spirv_conversion::{Lowering, PASS_OPTIONS, Patterns};
use gyre_spirv_conversion::{Outcome, Pattern, Rewriter, require};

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

/// The passes of this crate. That for `tensor` is in `gyre-convert-to-spirv`.
pub static PASSES: &[&PassDef] = &[&PASS, &complex::PASS, &index::PASS, &math::PASS, &ub::PASS];

/// Adds the patterns for `arith`.
pub fn populate(patterns: &mut Patterns) {
    constant::populate(patterns);
    integer::populate(patterns);
    extended::populate(patterns);
    float::populate(patterns);
    compare::populate(patterns);
    cast::populate(patterns);
    rounding::populate(patterns);
}

/// A pattern for ops on scalars and vectors. No instruction works on the array of a tensor.
fn elementwise<R: Replacement>(
    kinds: &[OpKind],
    convert: impl Fn(&mut Rewriter, Op, &[Value]) -> Outcome<R> + Send + Sync + 'static,
) -> Pattern {
    Pattern::for_kinds(kinds, move |rewriter, op, new| {
        let source = formula::source_type(rewriter, op);
        require!(!source.is::<TensorType>(rewriter), "works on a whole tensor");
        convert(rewriter, op, new)
    })
}
