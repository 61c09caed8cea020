//! Lowers MLIR's `memref` dialect to SPIR-V.

mod access;
mod allocation;

use gyre_passes::PassDef;
use gyre_spirv_conversion::{Lowering, PASS_OPTIONS, Patterns};

pub use self::allocation::{adds_global, allocate};

/// `--convert-memref-to-spirv`.
pub static PASS: PassDef =
    PassDef::new("convert-memref-to-spirv", "Lower memref to SPIR-V", |registry, options| {
        Ok(Box::new(Lowering::for_pass(registry, options, Patterns::new().with(populate))?))
    })
    .with_options(PASS_OPTIONS)
    .on_whole_module_if(adds_global);

/// Adds the patterns for allocating, reading and writing memory.
pub fn populate(patterns: &mut Patterns) {
    patterns.add(allocation::alloc).add(allocation::alloca).add(allocation::dealloc);
    patterns.add(access::load).add(access::store);
}
