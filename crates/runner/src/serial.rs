//! Telling objects apart without keeping them alive.

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that no other object ever has. Vulkan's handles don't do, since drivers reuse them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Serial(u64);

impl Serial {
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
