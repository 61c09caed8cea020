//! The faults of PoCL, and of the translator to LLVM that most OpenCL drivers share.

pub(crate) mod angle_vectors;
pub(crate) mod half_conversions;
pub(crate) mod half_functions;
mod lanes;
pub(crate) mod least_integer;
pub(crate) mod shift_distances;
pub(crate) mod uniform_loops;
pub(crate) mod unroll_hints;
