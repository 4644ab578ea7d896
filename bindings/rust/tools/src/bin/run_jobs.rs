//! Runs each job of test/conformance/harness.py, one JSON line each on standard input, through the
//! crate. A job is a dispatch with buffers in group 0. One that keeps wgpu's counters is a failure.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fs, io};

use loopguard::wgpu::create_shader_module_with_reason;
use loopguard_tools::{Gpu, Resource, wgsl};
use serde_json::{Value, from_value, json};
use wgpu::BufferBindingType;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WRITABLE: BufferBindingType = BufferBindingType::Storage { read_only: false };

fn upload(gpu: &Gpu, mut resource: Value) -> Result<Resource> {
    let kind = match (resource["kind"].as_str(), resource["group"].as_u64()) {
        (Some("storage"), Some(0)) => WRITABLE,
        (Some("read-only-storage"), Some(0)) => BufferBindingType::Storage { read_only: true },
        (Some("uniform"), Some(0)) => BufferBindingType::Uniform,
        _ => return Err("a resource is not a buffer of group 0".into()),
    };
    let words: Vec<u32> = from_value(resource["words"].take())?;
    Ok(gpu.resource(from_value(resource["binding"].take())?, kind, &words))
}

/// Turns wgpu's errors into ours, and its panics too: naga has one for a valid `f(&a[i])`.
fn attempt<T>(gpu: &Gpu, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err("wgpu panics".into()));
    let error = pollster::block_on(scope.pop());
    result.and_then(|value| error.map_or(Ok(value), |error| Err(error.into())))
}

fn run(gpu: &Gpu, mut job: Value) -> Result<Vec<Vec<u32>>> {
    let text = fs::read_to_string(from_value::<String>(job["shader"].take())?)?;
    let entry: String = from_value(job["entry"].take())?;
    let groups = from_value(job["groups"].take())?;
    let resources = from_value::<Vec<Value>>(job["resources"].take())?.into_iter();
    let resources = resources.map(|each| upload(gpu, each)).collect::<Result<Vec<_>>>()?;

    let original =
        || Ok(gpu.kernel(&gpu.device.create_shader_module(wgsl(&text)), &entry, &resources));
    attempt(gpu, || {
        let (module, fallback) = create_shader_module_with_reason(&gpu.device, wgsl(&text));
        fallback.map_or(Ok(()), Err)?;
        let kernel = gpu.kernel(&module, &entry, &resources);
        gpu.submit(|encoder| {
            kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), groups)
        });
        Ok(())
    })
    .map_err(|error| {
        attempt(gpu, original).map_or("wgpu refuses the original".into(), |_| error)
    })?;
    let outputs = resources.iter().filter(|each| each.kind == WRITABLE);
    Ok(outputs.map(|each| gpu.read(&each.buffer)).collect())
}

fn main() -> Result<()> {
    let gpu = Gpu::open();
    println!("ready");
    for line in io::stdin().lines() {
        match run(&gpu, serde_json::from_str(&line?)?) {
            Ok(buffers) => println!("answer {}", json!(buffers)),
            Err(error) => println!("answer {}", json!(error.to_string())),
        }
    }
    Ok(())
}
