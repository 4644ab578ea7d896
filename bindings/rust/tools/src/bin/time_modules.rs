//! `time_modules FILE...`: times wgpu's `create_shader_module` and the crate's. It prints one line
//! of JSON for each file that wgpu accepts, with the seconds of the fastest run of each.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use loopguard::wgpu::{create_shader_module, create_shader_module_with_reason};
use loopguard_tools::{Gpu, wgsl};
use serde_json::json;

const ROUNDS: usize = 15;

fn time(create: impl FnOnce() -> wgpu::ShaderModule) -> f64 {
    let start = Instant::now();
    let _module = create();
    start.elapsed().as_secs_f64()
}

fn main() -> Result<(), Box<dyn Error>> {
    let device = &Gpu::open().device;
    for path in env::args().skip(1) {
        let text = fs::read_to_string(&path)?;
        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let _ = device.create_shader_module(wgsl(&text));
        if pollster::block_on(scope.pop()).is_some() {
            continue;
        }
        let (_, fallback) = create_shader_module_with_reason(device, wgsl(&text));
        let (mut theirs, mut ours) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..ROUNDS {
            theirs = theirs.min(time(|| device.create_shader_module(wgsl(&text))));
            ours = ours.min(time(|| create_shader_module(device, wgsl(&text))));
        }
        let fallback = fallback.map(|reason| reason.to_string());
        println!("{}", json!({"file": path, "wgpu": theirs, "ours": ours, "fallback": fallback}));
    }
    Ok(())
}
