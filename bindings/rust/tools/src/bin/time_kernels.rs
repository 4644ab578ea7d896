//! `time_kernels FILE...`: times kernels of bench/kernels on wgpu, with its counters off, with them
//! on, and through the crate. It prints one line of JSON for each.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use loopguard_tools::{Gpu, Kernel, quartiles, wgsl};
use serde_json::json;
use wgpu::{BufferBindingType, BufferUsages, ShaderRuntimeChecks};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FLOATS: usize = 1 << 23; // In the input, and in the output.
const ROUNDS: usize = 21;
const SECONDS_PER_SAMPLE: f64 = 0.03;

/// The workgroups and the uniform, from a line such as `// gpu: groups 16 16, p 256 0 0 0`.
fn problem(text: &str, device: wgpu::DeviceType) -> Option<([u32; 3], [u32; 4])> {
    let start = if device == wgpu::DeviceType::Cpu { "// cpu:" } else { "// gpu:" };
    let line = text.lines().find(|line| line.starts_with(start))?;
    let numbers: Vec<u32> = line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    let [x, y, uniform @ ..] = <[u32; 6]>::try_from(numbers).ok()?;
    Some(([x, y, 1], uniform))
}

/// The seconds that one of `count` dispatches takes, by the device's clock.
fn time(gpu: &Gpu, kernel: &Kernel, groups: [u32; 3], count: u32) -> f64 {
    let query_set = &gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Timestamp,
        count: 2,
    });
    let stamps = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 16,
        usage: BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(0),
                end_of_pass_write_index: Some(1),
            }),
        });
        (0..count).for_each(|_| kernel.dispatch(&mut pass, groups));
        drop(pass);
        encoder.resolve_query_set(query_set, 0..2, &stamps, 0);
    });
    let ticks = gpu.read::<u64>(&stamps);
    (ticks[1] - ticks[0]) as f64 * f64::from(gpu.queue.get_timestamp_period())
        / 1e9
        / f64::from(count)
}

/// A driver may round each variant in its own way, so their outputs need only be close as a whole.
fn agree(output: &[f32], expected: &[f32]) -> bool {
    let error: f64 = output.iter().zip(expected).map(|(a, b)| f64::from(a - b).abs()).sum();
    error < 1e-4 * expected.iter().map(|&each| f64::from(each).abs()).sum::<f64>()
}

fn time_file(gpu: &Gpu, path: &Path, input: &[u32]) -> Result<()> {
    let (device, text) = (&gpu.device, fs::read_to_string(path)?);
    let adapter = device.adapter_info();
    let (groups, uniform) = problem(&text, adapter.device_type).ok_or("it states no problem")?;
    let resources = [
        gpu.resource(0, BufferBindingType::Uniform, &uniform),
        gpu.resource(1, BufferBindingType::Storage { read_only: true }, input),
        gpu.resource(2, BufferBindingType::Storage { read_only: false }, input),
    ];
    let output = &resources[2].buffer;

    let off = ShaderRuntimeChecks { force_loop_bounding: false, ..ShaderRuntimeChecks::checked() };
    // SAFETY: the kernels end on the problems that they state.
    let unguarded = unsafe { device.create_shader_module_trusted(wgsl(&text), off) };
    let (ours, fallback) = loopguard::wgpu::create_shader_module_with_reason(device, wgsl(&text));
    fallback.map_or(Ok(()), Err)?;
    let every = device.create_shader_module(wgsl(&text));
    let mut variants = [("unguarded", unguarded), ("every", every), ("ours", ours)]
        .map(|(name, module)| (name, gpu.kernel(&module, "main", &resources), vec![]));

    let mut expected = None;
    for (name, kernel, _) in &variants {
        gpu.submit(|encoder| encoder.clear_buffer(output, 0, None));
        time(gpu, kernel, groups, 1);
        let got = gpu.read(output);
        if !agree(&got, expected.get_or_insert_with(|| got.clone())) {
            return Err(format!("`{name}` gives zeros or another result").into());
        }
    }
    let count =
        (SECONDS_PER_SAMPLE / time(gpu, &variants[0].1, groups, 1)).clamp(1.0, 2000.0) as u32;
    // The variants take turns, so that a clock that drifts treats them alike.
    for _ in 0..ROUNDS {
        for (_, kernel, seconds) in &mut variants {
            seconds.push(time(gpu, kernel, groups, count));
        }
    }
    let kernel = path.file_stem().unwrap_or_default().to_string_lossy();
    for (variant, _, seconds) in variants {
        let (adapter, quartiles) = (&adapter.name, quartiles(seconds));
        println!(
            "{}",
            json!({"adapter": adapter, "kernel": kernel, "variant": variant, "quartiles": quartiles})
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let gpu = Gpu::open();
    let scatter = |at: u32| (at.wrapping_mul(0x9e37_79b9) >> 22) as f32 / 1024.0;
    let input: Vec<u32> = (0..).take(FLOATS).map(|at| scatter(at).to_bits()).collect();
    for path in env::args().skip(1) {
        time_file(&gpu, path.as_ref(), &input).map_err(|error| format!("{path}: {error}"))?;
    }
    Ok(())
}
