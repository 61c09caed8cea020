//! Development tasks, run as `cargo xtask TASK`.

mod bench;
mod conda;
mod dist;
mod docs;
mod drivers;
mod e2e;
mod files;
mod fuzz;
mod fuzz_reader;
mod grammar;
mod links;
mod ops;
mod process;
mod python;
mod test;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Development tasks for gyre.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test, after installing spirv-val and the CPU Vulkan driver if they are missing
    Test,
    /// Run the executed tests on other drivers and targets, after installing those with micromamba
    Drivers {
        /// Which ones [default: all]
        drivers: Vec<drivers::Driver>,
        /// Arguments for the tests, such as a filter
        #[arg(last = true)]
        filter: Vec<String>,
    },
    /// Build the Python package into target/python/, and run ruff, mypy and pytest
    Python {
        /// Arguments for pytest, such as a filter
        #[arg(last = true)]
        filter: Vec<String>,
    },
    /// Compile, validate and execute every example, and check its results
    E2e,
    /// Compile, validate and execute random programs, and shrink those that go wrong
    Fuzz {
        /// The seed of the first program. Each further one has the next
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// How many programs to try
        #[arg(long, default_value_t = 20_000)]
        count: u64,
        /// Every program is interpreted, and one in so many also runs on the CPU driver
        #[arg(long, default_value_t = 10, value_name = "N")]
        driver_every: u64,
    },
    /// Feed a reader with changed inputs, guided by coverage, and compile what it accepts
    FuzzReader {
        reader: fuzz_reader::Reader,
        /// How long to go on, unless something is found
        #[arg(long, default_value_t = 20)]
        minutes: u64,
    },
    /// Check the links of the docs, and run their commands and with those the example programs
    Docs {
        /// The command to try, in place of a debug build
        #[arg(long)]
        gyre: Option<PathBuf>,
        /// The pages [default: all, those beside the README too]
        pages: Vec<PathBuf>,
    },
    /// Time gyre, beside MLIR where that is installed, and then each stage under criterion
    Bench {
        /// Run only one table: peer, shapes, interpreter, library or kernels, with its options
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        table: Vec<String>,
    },
    /// Regenerate docs/reference/ops.md from the registry
    Ops,
    /// Build an archive in target/dist/ with the command, its docs and its completions
    Dist,
    /// Regenerate the SPIR-V dialect's tables from Khronos's grammar
    Grammar {
        /// The path of spirv.core.grammar.json
        json: PathBuf,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test => test::run(),
        Task::Drivers { drivers, filter } => drivers::run(&drivers, &filter),
        Task::Python { filter } => python::run(&filter),
        Task::E2e => e2e::run(),
        Task::Fuzz { seed, count, driver_every } => fuzz::run(seed, count, driver_every),
        Task::FuzzReader { reader, minutes } => fuzz_reader::run(reader, minutes),
        Task::Docs { gyre, pages } => docs::run(gyre, pages),
        Task::Bench { table } => bench::run(&table),
        Task::Ops => ops::run(),
        Task::Dist => dist::run(),
        Task::Grammar { json } => grammar::run(&json),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
