//! Each job beside MLIR.

use std::fs;
use std::process::Command;

use gyre_benches::mixed::{as_spirv_module, functions, gpu_modules};

use crate::Result;
use crate::measure::{Bench, Cost, gyre, line};

/// MLIR's way from a kernel to its binary, without the steps that only vectors need.
const PIPELINE: &str = "--pass-pipeline=builtin.module(\
    spirv-attach-target{ver=v1.3 caps=Shader exts=SPV_KHR_storage_buffer_storage_class},\
    test-convert-to-spirv{run-signature-conversion=false run-vector-unrolling=false \
    convert-gpu-modules=true nest-in-gpu-module=true},\
    gpu.module(spirv.module(spirv-lower-abi-attrs,canonicalize,cse,spirv-update-vce)),\
    gpu-module-to-binary)";

#[derive(clap::Args)]
pub struct PeerFlags {
    /// What the inputs are generated from
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How many times larger the inputs are
    #[arg(long, default_value_t = 1)]
    pub scale: usize,
}

/// The name that one of MLIR's tools is installed under.
pub fn installed(tool: &str) -> Option<String> {
    let exists = |name: &String| Command::new(name).arg("--version").output().is_ok();
    [format!("mlir-{tool}-22"), format!("mlir-{tool}")].into_iter().find(exists)
}

pub fn run(PeerFlags { seed, scale }: PeerFlags) -> Result {
    let (bench, gyre) = (Bench::new()?, gyre()?);
    let (opt, translate) = (installed("opt"), installed("translate"));
    println!("| job | gyre, ms | gyre, MiB | MLIR, ms | MLIR, MiB | faster | smaller |");
    println!("|---|---|---|---|---|---|---|");
    let row = |name: &str, ours: &[&str], peer: &Option<String>, theirs: &[&str], runs| -> Result {
        let peer = peer.as_ref().map(|peer| line(peer, &[theirs, &["-o", "out/peer"]].concat()));
        let lines = Vec::from_iter(peer.into_iter().chain([line(&gyre, ours)]));
        print_row(name, &bench.compare(&lines, runs, true)?);
        Ok(())
    };

    for (name, count, ops, runs) in [
        ("compile one kernel of 200 ops", 1, 200, 31),
        ("compile 400 kernels of 500 ops", 400 * scale, 500, 5),
        ("compile one kernel of 50,000 ops", 1, 50_000 * scale, 5),
    ] {
        fs::write(bench.path("in"), gpu_modules(seed, count, ops))?;
        row(name, &["compile", "in", "-o", "out/"], &opt, &["in", PIPELINE], runs)?;
    }

    // Each of these jobs reads what gyre wrote in the one before.
    let job = |name, tool, peer, flags: &[&str]| -> Result<Vec<u8>> {
        let theirs = [flags, &["in"]].concat();
        row(name, &[&[tool, "-o", "out/ours"], &theirs[..]].concat(), peer, &theirs, 5)?;
        Ok(fs::read(bench.path("out/ours"))?)
    };
    fs::write(bench.path("in"), functions(seed, 400 * scale, 500))?;
    job("parse and print 400 functions of 500 ops", "opt", &opt, &[])?;
    let lowered = job("`--convert-scf-to-spirv`", "opt", &opt, &["--convert-scf-to-spirv"])?;
    fs::write(bench.path("in"), &lowered)?;
    job("`--canonicalize --cse`", "opt", &opt, &["--canonicalize", "--cse"])?;
    fs::write(bench.path("in"), as_spirv_module(&String::from_utf8(lowered)?))?;
    let flags = |direction| ["--no-implicit-module", direction];
    let binary = job("`--serialize-spirv`", "translate", &translate, &flags("--serialize-spirv"))?;
    fs::write(bench.path("in"), binary)?;
    job("`--deserialize-spirv`", "translate", &translate, &flags("--deserialize-spirv")).map(drop)
}

/// The costs are the peer's, if it is installed, and then ours.
fn print_row(name: &str, costs: &[Cost]) {
    let cells = |cost: &Cost| format!("{:.1} | {:.0}", cost.milliseconds, cost.mebibytes);
    match costs {
        [peer, ours] => println!(
            "| {name} | {} | {} | {:.1} | {:.1} |",
            cells(ours),
            cells(peer),
            peer.milliseconds / ours.milliseconds,
            peer.mebibytes / ours.mebibytes
        ),
        _ => println!("| {name} | {} | | | | |", cells(&costs[0])),
    }
}
