//! The `gyre` command, run as a user runs it.

mod command;
mod compile;
mod inline;
mod opt;
mod translate;
