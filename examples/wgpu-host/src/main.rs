//! Runs what `gyre compile --target webgpu` writes.
//!
//! `wgpu-host saxpy.spv` runs a kernel whose interface it knows. `wgpu-host FILE.json FUNCTION
//! ARGUMENT...` runs the plan of any function from reflection.

mod gpu;
mod plan;
mod saxpy;
mod values;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [binary] => saxpy::run(binary),
        [reflection, function, arguments @ ..] => plan::run(reflection, function, arguments),
        [] => Err("usage: wgpu-host saxpy.spv | wgpu-host FILE.json FUNCTION ARGUMENT...".into()),
    }
}
