//! The pass manager and the passes, on a dialect that exists only here.

mod cse;
mod pipelines;
mod toy;
