//! The calls to wgpu.

use pollster::block_on;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferBindingType, BufferSize, BufferUsages as Usage};

use crate::Result;

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

/// A buffer at a binding of set 0.
pub struct Bound {
    pub binding: u32,
    pub buffer: Buffer,
    /// How many of its bytes the kernel sees, if not all.
    pub size: Option<BufferSize>,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { device, queue })
    }

    pub fn storage(&self, contents: &[u8]) -> Buffer {
        // WebGPU can't bind an empty buffer.
        let contents = if contents.is_empty() { &[0; 4] } else { contents };
        self.buffer(contents, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    pub fn buffer(&self, contents: &[u8], usage: Usage) -> Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// Runs a kernel after those before it.
    pub fn launch(&self, binary: &[u8], kernel: &str, buffers: &[Bound], grid: [u32; 3]) {
        let device = &self.device;
        // A layout that wgpu derives would lack the bindings that the kernel doesn't use.
        let entries =
            &Vec::from_iter(buffers.iter().map(|it| layout_entry(it.binding, &it.buffer)));
        let layout = &device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let source = wgpu::util::make_spirv(binary);
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(layout)],
                ..Default::default()
            })),
            module,
            entry_point: Some(kernel),
            compilation_options: Default::default(),
            cache: None,
        });
        let entries =
            &Vec::from_iter(buffers.iter().map(|&Bound { binding, ref buffer, size }| {
                let range = wgpu::BufferBinding { buffer, offset: 0, size };
                wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(range) }
            }));
        let group = wgpu::BindGroupDescriptor { label: None, layout, entries };

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &device.create_bind_group(&group), &[]);
        pass.dispatch_workgroups(grid[0], grid[1], grid[2]);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Copies some bytes between two buffers, each from an offset on.
    pub fn copy(&self, source: (&Buffer, u64), target: (&Buffer, u64), bytes: u64) {
        // WebGPU can't copy within one buffer.
        let between = self.storage(&vec![0; bytes as usize]);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source.0, source.1, &between, 0, bytes);
        encoder.copy_buffer_to_buffer(&between, 0, target.0, target.1, bytes);
        self.queue.submit([encoder.finish()]);
    }

    /// The words of a buffer, once all launches are done.
    pub fn read(&self, buffer: &Buffer) -> Result<Vec<u32>> {
        let copy = self.buffer(&vec![0; buffer.size() as usize], Usage::MAP_READ | Usage::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the buffer can be mapped"));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = copy.get_mapped_range(..)?;
        Ok(bytemuck::cast_slice(&bytes).to_vec())
    }
}

fn layout_entry(binding: u32, buffer: &Buffer) -> wgpu::BindGroupLayoutEntry {
    let ty = if buffer.usage().contains(Usage::UNIFORM) {
        BufferBindingType::Uniform
    } else {
        BufferBindingType::Storage { read_only: false }
    };
    wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    }
}
