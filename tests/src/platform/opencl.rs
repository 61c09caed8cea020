//! Running a kernel on OpenCL, with the arguments that it would take on Vulkan.

#![allow(unsafe_code, reason = "this calls the driver")]

use std::ptr;
use std::sync::LazyLock;

use gyre_compiler::reflection::{Argument, EntryPoint, Number, Part, Passed};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device, get_all_devices};
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::{Launcher, Outcome, element_bits, only_size};

static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let devices = get_all_devices(CL_DEVICE_TYPE_CPU).unwrap_or_default();
    let device = devices.first().expect("OpenCL has no CPU device; `cargo xtask drivers` adds one");
    Context::from_device(&Device::new(*device)).expect("cannot open the CPU device of OpenCL")
});

pub(super) fn load(words: &[u32], entry: EntryPoint) -> Outcome<Launcher> {
    let mut program = Program::create_from_il(&CONTEXT, bytemuck::cast_slice(words))?;
    if program.build(CONTEXT.devices(), "").is_err() {
        return Err(program.get_build_log(CONTEXT.default_device())?.into());
    }
    let kernel = Kernel::create(&program, &entry.name)?;
    Ok(Box::new(move |groups, arguments| launch(&kernel, &entry, groups, arguments)))
}

fn launch(
    kernel: &Kernel,
    entry: &EntryPoint,
    groups: [u32; 3],
    arguments: &mut [&mut [u8]],
) -> Outcome {
    let mut buffers = Vec::new();
    for (index, &Passed { argument, part }) in (0..).zip(&entry.parameters) {
        let described = &entry.arguments[argument];
        let mut bytes = widen_indices(described, arguments[argument]);
        match part {
            Part::Value if described.layout.is_some() => {
                let host = bytes.as_mut_ptr().cast();
                // SAFETY: the driver copies as many bytes as there are.
                let buffer = unsafe {
                    Buffer::<u8>::create(&CONTEXT, CL_MEM_COPY_HOST_PTR, bytes.len(), host)
                }?;
                // SAFETY: the parameter is a pointer, and the buffer outlives the launch.
                unsafe { kernel.set_arg(index, &buffer) }?;
                buffers.push((argument, buffer, bytes));
            }
            Part::Value => {
                set_scalar(kernel, index, &bytes[..element_bits(described).div_ceil(8)])?
            }
            Part::Size(_) => {
                set_scalar(kernel, index, &only_size(described, &bytes).to_le_bytes())?
            }
            other => return Err(format!("the harness can't tell the {other:?}").into()),
        }
    }

    let local = entry.workgroup_size.ok_or("it has no workgroup size")?.map(|size| size as usize);
    let global = [0, 1, 2].map(|axis| local[axis] * groups[axis] as usize);
    let queue = CommandQueue::create_default(&CONTEXT, 0)?;
    // SAFETY: each parameter is set, and both sizes have three dimensions.
    unsafe {
        queue.enqueue_nd_range_kernel(
            kernel.get(),
            3,
            ptr::null(),
            global.as_ptr(),
            local.as_ptr(),
            &[],
        )
    }?;
    for (argument, buffer, mut bytes) in buffers {
        // SAFETY: the buffer is as long as the bytes, and the call blocks.
        unsafe { queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, &mut bytes, &[]) }?;
        arguments[argument].copy_from_slice(&narrow_indices(&entry.arguments[argument], bytes));
    }
    Ok(queue.finish()?)
}

fn set_scalar(kernel: &Kernel, index: u32, bytes: &[u8]) -> Outcome {
    // SAFETY: the driver copies the bytes, after checking how many there are.
    let status = unsafe { set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast()) };
    Ok(status.map_err(|code| format!("parameter {index} refuses {bytes:?} with error {code}"))?)
}

fn holds_indices(argument: &Argument) -> bool {
    argument.element.as_ref().is_some_and(|element| element.number == Number::Index)
}

/// An `index` has 32 bits in the tests, and 64 here.
fn widen_indices(argument: &Argument, bytes: &[u8]) -> Vec<u8> {
    if !holds_indices(argument) {
        return bytes.to_vec();
    }
    let (indices, _) = bytes.as_chunks();
    indices.iter().flat_map(|&index| i64::from(i32::from_le_bytes(index)).to_le_bytes()).collect()
}

fn narrow_indices(argument: &Argument, bytes: Vec<u8>) -> Vec<u8> {
    if !holds_indices(argument) {
        return bytes;
    }
    bytes.chunks(8).flat_map(|index| &index[..4]).copied().collect()
}
