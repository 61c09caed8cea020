//! How many ops a second the interpreter executes, and in how much memory.

use std::fs;

use crate::Result;
use crate::measure::{Bench, Cost, gyre, line};

/// A program, and how many scalar ops it executes. A loop's trip counts as one.
struct Workload {
    name: &'static str,
    text: &'static str,
    ops: f64,
    buffer_mebibytes: f64,
}

const WORKLOADS: [Workload; 3] = [
    Workload {
        name: "integer arithmetic on the host",
        text: include_str!("../programs/collatz.mlir"),
        ops: 10.0 * 4e6,
        buffer_mebibytes: 0.0,
    },
    Workload {
        name: "a product of matrices in shared tiles",
        text: include_str!("../programs/tiled_product.mlir"),
        ops: 65_536.0 * 16.0 * (9.0 + 16.0 * 5.0),
        buffer_mebibytes: 0.75,
    },
    Workload {
        name: "4 million short threads",
        text: include_str!("../programs/saxpy.mlir"),
        ops: 4_194_304.0 * 6.0,
        buffer_mebibytes: 32.0,
    },
];

pub fn run() -> Result {
    let bench = Bench::new()?;
    println!("| program | buffers, MiB | million ops a second | MiB | with `--check` | MiB |");
    println!("|---|---|---|---|---|---|");
    for Workload { name, text, ops, buffer_mebibytes } in WORKLOADS {
        fs::write(bench.path("program.mlir"), text)?;
        let plain = line(gyre()?, &["run", "program.mlir", "--device", "interpreter"]);
        let checked = [&plain[..], &["--check".into()]].concat();
        print!("| {name} | {buffer_mebibytes} |");
        for Cost { milliseconds, mebibytes } in bench.compare(&[plain, checked], 3, true)? {
            print!(" {:.0} | {mebibytes:.0} |", ops / milliseconds / 1e3);
        }
        println!();
    }
    Ok(())
}
