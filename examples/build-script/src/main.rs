//! Runs the kernel that `build.rs` compiled. The compiler is no part of this program.

use gyre_runner::{Device, DeviceChoice, Dispatch, Error};

include!(concat!(env!("OUT_DIR"), "/square.rs"));

fn main() -> Result<(), Error> {
    let mut data = [1.0_f32, 2.0, 3.0, 4.0, 5.0];
    let dispatch = Dispatch::groups([(data.len() as u32).div_ceil(WIDTH), 1, 1]);
    let device = Device::open(DeviceChoice::Best)?;
    device.kernel(WORDS, "square")?.run(dispatch, &mut [bytemuck::cast_slice_mut(&mut data)])?;
    println!("{data:?}");
    Ok(())
}
