//! What the tools share: a device, and compute passes over buffers.

use pollster::block_on;
use wgpu::util::DeviceExt;
use wgpu::{BufferBindingType, BufferUsages};

/// The adapter that `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` pick, with all that it can do.
pub struct Gpu {
    /// Its device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

/// A buffer, and where a shader finds it in group 0.
pub struct Resource {
    /// Its `@binding`.
    pub binding: u32,
    /// Its address space and access.
    pub kind: BufferBindingType,
    /// Its memory.
    pub buffer: wgpu::Buffer,
}

/// An entry point with its resources.
pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

/// The descriptor of a WGSL shader.
pub fn wgsl(text: &str) -> wgpu::ShaderModuleDescriptor<'_> {
    wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(text.into()) }
}

/// The first quartile, the median and the third quartile.
pub fn quartiles(mut samples: Vec<f64>) -> [f64; 3] {
    samples.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarters| samples[samples.len() * quarters / 4])
}

impl Gpu {
    /// Panics if there is no adapter.
    pub fn open() -> Self {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = block_on(wgpu::util::initialize_adapter_from_env_or_default(&instance, None))
            .expect("wgpu found no adapter");
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features()
                - wgpu::Features::all_experimental_mask()
                - wgpu::Features::MAPPABLE_PRIMARY_BUFFERS,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&descriptor)).expect("no device");
        Self { device, queue }
    }

    /// A new buffer that holds `words`.
    pub fn resource(&self, binding: u32, kind: BufferBindingType, words: &[u32]) -> Resource {
        let usage = match kind {
            BufferBindingType::Uniform => BufferUsages::UNIFORM,
            BufferBindingType::Storage { .. } => BufferUsages::STORAGE,
        };
        let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(words),
            usage: usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        });
        Resource { binding, kind, buffer }
    }

    /// Binds all of `resources`, whether or not the entry point uses them.
    pub fn kernel(
        &self,
        module: &wgpu::ShaderModule,
        entry: &str,
        resources: &[Resource],
    ) -> Kernel {
        let device = &self.device;
        let slots = resources.iter().map(|each| wgpu::BindGroupLayoutEntry {
            binding: each.binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: each.kind,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &slots.collect::<Vec<_>>(),
        });
        let entries = resources.iter().map(|each| wgpu::BindGroupEntry {
            binding: each.binding,
            resource: each.buffer.as_entire_binding(),
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries.collect::<Vec<_>>(),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        Kernel { pipeline, group }
    }

    /// Submits what `encode` records.
    pub fn submit(&self, encode: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encode(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// What `buffer` holds once all submitted work is done.
    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: buffer.size(),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None));
        copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is lost");
        bytemuck::cast_slice(&copy.get_mapped_range(..).expect("it is mapped")).to_vec()
    }
}

impl Kernel {
    /// Records one dispatch.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, [x, y, z]: [u32; 3]) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(x, y, z);
    }
}
