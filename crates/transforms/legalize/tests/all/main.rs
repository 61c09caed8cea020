//! What the rewrites make of small programs.

mod memory;
