//! Runs the binary of `examples/saxpy.mlir`, without reflection.

use bytemuck::{bytes_of, cast_slice};

use crate::Result;
use crate::gpu::{Bound, Gpu};

const LENGTH: u32 = 1000;
const WORKGROUP_SIZE: u32 = 64;

pub fn run(path: &str) -> Result {
    let binary = std::fs::read(path)?;
    let gpu = Gpu::open()?;

    // Argument i is the storage buffer at binding i, and a scalar is a buffer of one element.
    let (alpha, x) = (2.5_f32, Vec::from_iter((0..LENGTH).map(|i| i as f32)));
    let y = [1.0_f32; LENGTH as usize];
    let arguments = [bytes_of(&alpha), bytes_of(&LENGTH), cast_slice(&x), cast_slice(&y)];
    let bound = |(binding, contents)| Bound { binding, buffer: gpu.storage(contents), size: None };
    let buffers = Vec::from_iter((0..).zip(arguments).map(bound));
    gpu.launch(&binary, "main", &buffers, [LENGTH.div_ceil(WORKGROUP_SIZE), 1, 1]);

    let words = gpu.read(&buffers[3].buffer)?;
    let y: &[f32] = cast_slice(&words);
    println!("y = {:?} ... {:?}", &y[..3], y[y.len() - 1]);
    Ok(())
}
