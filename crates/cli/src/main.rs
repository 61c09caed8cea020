//! The `gyre` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    gyre_cli::main(std::env::args_os())
}
