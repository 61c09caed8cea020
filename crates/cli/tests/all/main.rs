//! The `gyre` command, run as a user runs it.

mod command;
mod compile;
mod inline;
mod messages;
mod opt;
mod outputs;
mod run;
mod translate;
