//! Runs a compute shader without wgpu's loop counters:
//! `cargo run --example compute --features wgpu`.

use std::error::Error;

use pollster::block_on;
use wgpu::BufferUsages;

/// Each invocation adds up the numbers from 1 to its own.
const SHADER: &str = "
@group(0) @binding(0) var<storage, read_write> sums: array<u32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
  for (var i = 1u; i <= lane; i++) {
    sums[lane] += i;
  }
}";

fn main() -> Result<(), Box<dyn Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;

    // The one line that differs from a program without loopguard.
    let module = loopguard::wgpu::create_shader_module(
        &device,
        wgpu::ShaderModuleDescriptor {
            label: Some("sums"),
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        },
    );

    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 8 * 4,
            usage,
            mapped_at_creation: false,
        })
    };
    let sums = buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let copy = buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: sums.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&sums, 0, &copy, 0, None);
    queue.submit([encoder.finish()]);

    copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = copy.get_mapped_range(..)?;
    let words = bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap()));
    println!("{:?}", words.collect::<Vec<_>>());
    Ok(())
}
