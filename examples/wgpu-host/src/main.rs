//! `wgpu-host saxpy.spv`: runs what `gyre compile examples/saxpy.mlir --target webgpu` writes.

use std::error::Error;

use bytemuck::{bytes_of, cast_slice};
use pollster::block_on;
use wgpu::BufferUsages as Usage;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

const LENGTH: u32 = 1000;
const WORKGROUP_SIZE: u32 = 64;

fn main() -> Result<(), Box<dyn Error>> {
    let binary = std::fs::read(std::env::args().nth(1).ok_or("usage: wgpu-host saxpy.spv")?)?;
    let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;

    let source = wgpu::util::make_spirv(&binary);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });

    // Argument i is the storage buffer at binding i, and a scalar is a buffer of one element.
    let (alpha, x) = (2.5_f32, Vec::from_iter((0..LENGTH).map(|i| i as f32)));
    let y = [1.0_f32; LENGTH as usize];
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let arguments = [bytes_of(&alpha), bytes_of(&LENGTH), cast_slice(&x), cast_slice(&y)]
        .map(|contents| buffer(contents, Usage::STORAGE | Usage::COPY_SRC));
    let entries = Vec::from_iter((0..).zip(&arguments).map(|(binding, buffer)| {
        wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
    }));
    let layout = &pipeline.get_bind_group_layout(0);
    let group = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &device.create_bind_group(&group), &[]);
    pass.dispatch_workgroups(LENGTH.div_ceil(WORKGROUP_SIZE), 1, 1);
    drop(pass);
    let result = buffer(cast_slice(&y), Usage::MAP_READ | Usage::COPY_DST);
    encoder.copy_buffer_to_buffer(&arguments[3], 0, &result, 0, None);
    queue.submit([encoder.finish()]);

    result.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the buffer can be mapped"));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = result.get_mapped_range(..)?;
    let y: &[f32] = cast_slice(&bytes);
    println!("y = {:?} ... {:?}", &y[..3], y[y.len() - 1]);
    Ok(())
}
