//! What an invocation knows of its launch, and how it meets the others.

use gyre_gpu::{Barrier, BlockId, Dimension, GlobalId, GridDim, ThreadId};

use crate::{Kernel, Val};

impl Kernel {
    /// The position of the invocation among all.
    #[track_caller]
    pub fn global_id(&self, axis: Dimension) -> Val<'_, usize> {
        self.compute(|b| GlobalId::build(b, axis))
    }

    /// The position of the invocation in its workgroup.
    #[track_caller]
    pub fn thread_id(&self, axis: Dimension) -> Val<'_, usize> {
        self.compute(|b| ThreadId::build(b, axis))
    }

    /// The position of the workgroup.
    #[track_caller]
    pub fn block_id(&self, axis: Dimension) -> Val<'_, usize> {
        self.compute(|b| BlockId::build(b, axis))
    }

    /// The number of workgroups.
    #[track_caller]
    pub fn grid_dim(&self, axis: Dimension) -> Val<'_, usize> {
        self.compute(|b| GridDim::build(b, axis))
    }

    /// Waits for the whole workgroup, and makes what it wrote visible to it.
    #[track_caller]
    pub fn barrier(&self) {
        self.with_builder(Barrier::create);
    }
}
