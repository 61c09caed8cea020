//! What replaces a memref: its buffer, and its place in that.

use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Block, Context, Type, Value};
use gyre_shapes::Mixed;

use crate::geometry::Geometry;

/// The buffers that a memref may be a view of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// One of the function's roots, by its number.
    Root(usize),
    /// Any that flows into one of the function's choices, by its number.
    Choice(usize),
}

/// The numbers that replace a memref.
#[derive(Clone)]
pub(crate) struct View {
    pub(crate) origin: Origin,
    /// The number of the root.
    pub(crate) which: Mixed,
    pub(crate) geometry: Geometry,
}

/// A buffer that has views.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    /// The memref with one dimension that all accesses use.
    pub(crate) buffer: Value,
    /// Where it was allocated, if it was.
    pub(crate) home: Option<Block>,
}

pub(crate) fn flat_type(cx: &Context, ty: &MemRefType, len: Extent) -> Type {
    cx.ty(MemRefType { shape: [len].into_iter().collect(), layout: None, ..ty.clone() })
}
