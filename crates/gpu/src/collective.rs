//! What the threads of a block or a subgroup do together.

use gyre_ir_core::ops;

ops! {
    /// Waits for all threads of the block, and makes what they wrote before visible to them.
    Barrier = "gpu.barrier"().format("attr-dict");
}
