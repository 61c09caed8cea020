//! Recursion that can't overflow the stack: what [`recursive`](crate::recursive) expands to.

use std::cell::Cell;

/// How many guarded calls may be active before the stack is looked at. Ordinary programs stay
/// below this, and so never ask where the stack ends, which on Linux means reading a file.
const UNCHECKED_DEPTH: usize = 16;

/// The bytes that must be left for the code between two guarded calls, even in a debug build.
const RED_ZONE: usize = 256 << 10;

/// The bytes of each further segment of stack. Only the pages that are used take memory.
const SEGMENT_SIZE: usize = 4 << 20;

thread_local! {
    /// How many guarded calls are active. A panic leaves it too high, which only adds checks.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Runs one level of a recursion, on a new segment of stack if the current one is nearly full.
#[inline(always)]
pub fn ensure_stack<T>(level: impl FnOnce() -> T) -> T {
    let depth = DEPTH.get();
    DEPTH.set(depth + 1);
    let result = if depth < UNCHECKED_DEPTH { level() } else { grow_if_needed(level) };
    DEPTH.set(depth);
    result
}

#[cold]
#[inline(never)]
fn grow_if_needed<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT_SIZE, level)
}
