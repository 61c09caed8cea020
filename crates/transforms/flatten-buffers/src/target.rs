//! The questions that only the target can answer.

use std::fmt;

use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Attr, Context, Ir, Type};

/// What [`flatten_buffers`](crate::flatten_buffers) needs to know about the target.
pub struct TargetMemory<'a> {
    /// The memory space for what belongs to one invocation, and for constant tables.
    pub local_space: Attr,
    /// Whether a memory space is that of a workgroup.
    pub is_shared: &'a dyn Fn(&Context, Attr) -> bool,
    /// Whether a memory space is that of one invocation.
    pub is_private: &'a dyn Fn(&Context, Attr) -> bool,
    /// Whether `memref.dim` works on an argument of a type with one dimension, which is dynamic.
    pub has_length: &'a dyn Fn(&Ir, Type) -> bool,
    /// The dictionary of attributes for an argument that is added to a kernel.
    pub extent_attrs: &'a dyn Fn(&Context, AddedExtent) -> Option<Attr>,
}

/// What an argument that flattening adds to a kernel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddedExtent {
    /// The position of the memref that it describes.
    pub argument: usize,
    /// Which of that memref's numbers it is, among the sizes, then the offset, then the strides.
    pub position: usize,
}

impl TargetMemory<'_> {
    pub(crate) fn holds_shared(&self, cx: &Context, ty: &MemRefType) -> bool {
        ty.memory_space.is_some_and(|space| (self.is_shared)(cx, space))
    }
}

impl fmt::Debug for TargetMemory<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("TargetMemory")
            .field("local_space", &self.local_space)
            .finish_non_exhaustive()
    }
}
