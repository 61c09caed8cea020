//! The `gyre` command, run as a user runs it.

mod check;
mod command;
mod compile;
mod failures;
mod functions;
mod grids;
mod inline;
#[cfg(unix)]
mod lost_files;
mod messages;
mod opt;
mod outputs;
mod pipeline;
mod plans;
mod reflection;
mod run;
mod sharing;
mod transforms;
mod translate;
