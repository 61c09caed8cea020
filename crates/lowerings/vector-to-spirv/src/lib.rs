//! Lowers MLIR's `vector` dialect to SPIR-V, for the vectors that SPIR-V has.
//!
//! Longer vectors, and the ops that have no pattern here, are for
//! [`gyre_unroll_vectors::unroll`]. The patterns leave scalar work to those for `arith`, `math`
//! and `memref`.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//! use gyre_passes::Pass;
//! use gyre_spirv_conversion::{Lowering, LoweringOptions, Patterns};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "%v = vector.step : vector<4xindex>
//!             %ends = vector.shuffle %v, %v [0, 3] : vector<4xindex>, vector<4xindex>";
//! let registry = Registry::new().with(gyre_vector::register).with(gyre_spirv_dialect::register);
//! let patterns = Patterns::new().with(gyre_vector_to_spirv::populate);
//! let lowering = Lowering::new(&registry, patterns, LoweringOptions::default());
//!
//! let (cx, source) = (Context::new(registry), Source::new("ends.mlir", text));
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//! lowering.run(&mut unit.ir, unit.root)?;
//! assert!(Program::from(unit).to_string().contains("spirv.VectorShuffle [0 : i32, 3 : i32]"));
//! # Ok(())
//! # }
//! ```

mod arithmetic;
mod lanes;
mod memory;

use gyre_spirv_conversion::{Pattern, Patterns};
use gyre_unroll_vectors::REARRANGEMENTS;

/// Adds the patterns for `vector`.
pub fn populate(patterns: &mut Patterns) {
    patterns.insert(Pattern::for_kinds(REARRANGEMENTS, lanes::rearrange));
    patterns.add(lanes::extract_dynamic).add(lanes::insert_dynamic).add(lanes::step);
    patterns.add(arithmetic::bitcast).add(arithmetic::fma);
    patterns.add(arithmetic::dot).add(arithmetic::reduction);
    patterns.add(memory::load).add(memory::store);
}
