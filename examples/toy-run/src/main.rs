//! `toy-run FILE X`: runs a kernel that maps a number with 8 bits after the point to another.

use std::error::Error;
use std::process::ExitCode;

use bytemuck::bytes_of_mut;
use gyre_compiler::{CompileOptions, Compiler, Source, Stage, Target};
use gyre_runner::{Device, DeviceChoice, Dispatch};

const ONE: f64 = 256.0;

fn run(path: &str, argument: &str) -> Result<f64, Box<dyn Error>> {
    // WebGPU has no `i64`. Its binaries run on Vulkan too.
    let compiler = Compiler::builder()
        .options(CompileOptions { target: Some(Target::WebGpu), ..Default::default() })
        .dialects(toy_opt::register)
        .pass(Stage::Program, &toy_opt::LOWER, "no-i64")
        .build()?;
    let binary = compiler.compile_one(&Source::new(path, std::fs::read_to_string(path)?))?;

    let mut input = (argument.parse::<f64>()? * ONE) as i32;
    let mut output = 0_i32;
    let device = Device::open(DeviceChoice::Best)?;
    let buffers = &mut [bytes_of_mut(&mut input), bytes_of_mut(&mut output)];
    device.kernel(&binary.words, "main")?.run(Dispatch::groups([1, 1, 1]), buffers)?;
    Ok(f64::from(output) / ONE)
}

fn main() -> ExitCode {
    let result = match &Vec::from_iter(std::env::args())[1..] {
        [path, argument] => run(path, argument),
        _ => Err("usage: toy-run FILE X".into()),
    };
    match result {
        Ok(number) => println!("{number}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
