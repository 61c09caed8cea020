//! Writing and reading binaries.

mod read;
mod write;
