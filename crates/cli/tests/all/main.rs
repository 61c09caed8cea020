//! The `gyre` command, run as a user runs it.

mod command;
mod inline;
mod opt;
