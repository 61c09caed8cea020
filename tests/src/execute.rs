//! Running modules on the CPU device.

use std::sync::LazyLock;

use bytemuck::Pod;
use gyre_runner::{Device, DeviceChoice, Error};

use crate::Platform;

/// The CPU device, shared by all tests of a binary. Panics if there is none.
#[track_caller]
pub fn device() -> &'static Device {
    static CPU: LazyLock<Result<Device, Error>> = LazyLock::new(|| Device::open(DeviceChoice::Cpu));
    match &*CPU {
        Ok(device) => device,
        Err(error) => panic!("{error}"),
    }
}

/// A kernel argument: a vector, an array or a slice of numbers. A scalar is an array of one.
pub trait Buffer {
    /// The memory that the kernel reads and writes.
    fn bytes(&mut self) -> &mut [u8];
}

impl<T: Pod> Buffer for &mut [T] {
    fn bytes(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

impl<T: Pod> Buffer for Vec<T> {
    fn bytes(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

impl<T: Pod, const N: usize> Buffer for [T; N] {
    fn bytes(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

/// Validates a module and runs its entry point `main` on the current [`Platform`]. That updates
/// `arguments` in place. Panics on any failure.
///
/// ```no_run
/// # let saxpy: Vec<u32> = Vec::new();
/// let (mut x, mut y) = (vec![1.0_f32; 64], vec![2.0_f32; 64]);
/// gyre_tests::run(&saxpy, [1, 1, 1], &mut [&mut [2.5_f32], &mut [64_i32], &mut x, &mut y]);
/// assert_eq!(y, [4.5; 64]);
/// ```
#[track_caller]
pub fn run(words: &[u32], groups: [u32; 3], arguments: &mut [&mut dyn Buffer]) {
    let platform = Platform::current();
    if let Err(errors) = platform.validate(words) {
        panic!("spirv-val rejects the module:\n{errors}");
    }
    let mut buffers: Vec<_> = arguments.iter_mut().map(|argument| argument.bytes()).collect();
    if let Err(error) = platform.load(words).and_then(|launch| launch(groups, &mut buffers)) {
        panic!("{error}");
    }
}
