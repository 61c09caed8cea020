//! All rewrites on the source dialects that leave only ops which a lowering can take one by one.
//!
//! Each is a crate of its own, and none knows SPIR-V.

pub use gyre_emulate_floats::*;
pub use gyre_flatten_buffers::*;
pub use gyre_inline_functions::*;
pub use gyre_lower_affine::*;
pub use gyre_sequence_loops::*;
pub use gyre_unroll_vectors as vector;

/// The passes of these crates. Emulating floats and flattening buffers need a target, so
/// `gyre-compiler` has their passes.
pub static PASSES: &[&gyre_passes::PassDef] = &[
    &HOIST_ALLOCATIONS,
    &INLINE_FUNCTIONS,
    &LOWER_AFFINE,
    &SEQUENCE_LOOPS,
    &vector::UNROLL_VECTORS,
];
