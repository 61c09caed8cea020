//! Prints the tables of docs/performance.md.

mod interpreter;
mod kernels;
mod measure;
mod peer;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Parser;
use gyre_benches::shapes::{Job, SHAPES, Shape};
use gyre_compiler::{Compiler, Source};

use crate::measure::{Bench, Cost, gyre, line, median};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How many times larger the second size of a shape is.
const GROWTH: usize = 4;

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    #[command(subcommand)]
    table: Option<Table>,
}

#[derive(clap::Subcommand)]
enum Table {
    /// Each job, beside MLIR if that is installed
    Peer(peer::PeerFlags),
    /// Programs that are large in one way, at two sizes
    Shapes {
        /// Only those with this in their name
        #[arg(default_value = "")]
        filter: String,
    },
    /// The interpreter, with and without its checks
    Interpreter,
    /// Large kernels on a GPU, beside MLIR's binaries and tuned GLSL
    Kernels(kernels::KernelFlags),
    /// The library in a warm process, on each kernel in a folder
    Library {
        #[arg(default_value = "examples")]
        folder: PathBuf,
    },
}

fn main() -> Result {
    match Arguments::parse().table {
        Some(Table::Peer(options)) => peer::run(options),
        Some(Table::Shapes { filter }) => shapes(&filter),
        Some(Table::Library { folder }) => library(&folder),
        Some(Table::Interpreter) => interpreter::run(),
        Some(Table::Kernels(flags)) => kernels::run(&flags),
        None => {
            peer::run(peer::PeerFlags { seed: 1, scale: 1 })?;
            shapes("")?;
            interpreter::run()?;
            library(Path::new("examples"))
        }
    }
}

fn shapes(filter: &str) -> Result {
    let bench = Bench::new()?;
    println!("| shape | size | ms | MiB | ms at {GROWTH} times the size | MiB |");
    println!("|---|---|---|---|---|---|");
    for shape in SHAPES.iter().filter(|shape| shape.name.contains(filter)) {
        print!("| {} | {} |", shape.name, shape.size);
        for size in [shape.size, GROWTH * shape.size] {
            let Cost { milliseconds, mebibytes } = time_shape(&bench, shape, size)?;
            print!(" {milliseconds:.0} | {mebibytes:.0} |");
        }
        println!();
    }
    Ok(())
}

fn time_shape(bench: &Bench, shape: &Shape, size: usize) -> Result<Cost> {
    let mut command = match shape.job {
        Job::Compile | Job::Refuse => line(gyre()?, &["compile", "-o", "out/"]),
        Job::Convert => line(gyre()?, &["opt", "--convert-to-spirv"]),
    };
    for (number, text) in (shape.write)(size).into_iter().enumerate() {
        let name = format!("{number}.mlir");
        fs::write(bench.path(&name), text)?;
        command.push(name.into());
    }
    Ok(bench.compare(&[command], 3, shape.job != Job::Refuse)?[0])
}

fn library(folder: &Path) -> Result {
    let (compiler, mut times) = (Compiler::new(), Vec::new());
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "mlir") {
            let source = Source::new(path.display().to_string(), fs::read_to_string(&path)?);
            compiler.compile(&source)?;
            times.push(median((0..101).map(|_| {
                let start = Instant::now();
                drop(compiler.compile(&source));
                start.elapsed().as_secs_f64() * 1e6
            })));
        }
    }
    let slowest = times.iter().copied().reduce(f64::max).ok_or("the folder has no kernel")?;
    let (count, middle) = (times.len(), median(times.into_iter()));
    println!("{count} kernels: a median of {middle:.0} µs, and at most {slowest:.0} µs");
    Ok(())
}
