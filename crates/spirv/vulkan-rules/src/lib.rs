//! What Vulkan asks of a `spirv.module` beyond SPIR-V's own rules.

mod authored;
mod bindings;
mod coherence;
mod float_controls;
mod memory_model;

pub use self::authored::complete_authored;
pub use self::bindings::check_bindings;
pub use self::coherence::mark_coherent_buffers;
pub use self::float_controls::declare_float_controls;
pub use self::memory_model::use_vulkan_model;
