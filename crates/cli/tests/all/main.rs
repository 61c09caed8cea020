//! The `gyre` command, run as a user runs it.

mod command;
mod compile;
mod failures;
mod inline;
mod messages;
mod opt;
mod outputs;
mod run;
mod translate;
