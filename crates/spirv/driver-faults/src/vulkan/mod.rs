//! The faults of Vulkan's drivers.

pub(crate) mod carried_values;
pub(crate) mod extrema;
pub(crate) mod hidden_zeros;
pub(crate) mod integer_vectors;
pub(crate) mod loop_exits;
mod lowest_bit;
pub(crate) mod narrow_integers;
pub(crate) mod private_indices;
pub(crate) mod wide_arithmetic;
pub(crate) mod wide_comparison;
pub(crate) mod wide_conversion;
pub(crate) mod wide_division;
