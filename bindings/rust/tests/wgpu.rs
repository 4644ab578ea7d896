//! `create_shader_module` on real wgpu. test/conformance/check_crate.py runs what it creates.

use loopguard::wgpu::{Fallback, create_shader_module, create_shader_module_with_reason};
use pollster::block_on;
use wgpu::{Device, ShaderModule, ShaderModuleDescriptor, ShaderRuntimeChecks, ShaderSource};

const SHADER: &str = "
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<uniform> only_named: u32;
override step: u32;
@compute @workgroup_size(1) fn walk() {
  _ = only_named;
  while data[0] != 0u { data[0] = data[data[0] + step]; }
}";

fn wgsl(text: &str) -> ShaderModuleDescriptor<'_> {
    ShaderModuleDescriptor { label: Some("mine"), source: ShaderSource::Wgsl(text.into()) }
}

fn noop() -> Device {
    Device::noop(&Default::default()).0
}

/// wgpu shows a module's checks only in its debugging output.
fn has_checks(module: &ShaderModule, checks: ShaderRuntimeChecks) -> bool {
    format!("{:?}", module.as_core().unwrap()).contains(&format!("{checks:?}"))
}

/// The error that `create` reports, and the line and column that its module then points to.
fn failure(device: &Device, create: impl FnOnce() -> ShaderModule) -> (String, Option<(u32, u32)>) {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let module = create();
    let error = block_on(scope.pop()).expect("the shader is invalid");
    let place = block_on(module.get_compilation_info()).messages[0].location;
    (error.to_string(), place.map(|at| (at.line_number, at.line_position)))
}

#[test]
fn only_the_loop_counters_are_off() {
    let module = create_shader_module(&noop(), wgsl(SHADER));
    let checks =
        ShaderRuntimeChecks { force_loop_bounding: false, ..ShaderRuntimeChecks::checked() };
    assert!(has_checks(&module, checks));
}

#[test]
fn the_interface_is_the_authors() {
    let device = noop();
    let (module, fallback) = create_shader_module_with_reason(&device, wgsl(SHADER));
    assert!(fallback.is_none(), "{fallback:?}");
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: Some("walk"),
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &[("step", 1.0)],
            ..Default::default()
        },
        cache: None,
    });
    let buffers = [wgpu::BufferUsages::STORAGE, wgpu::BufferUsages::UNIFORM].map(|usage| {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        device.create_buffer(&descriptor)
    });
    let _ = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[0, 1].map(|binding| wgpu::BindGroupEntry {
            binding,
            resource: buffers[binding as usize].as_entire_binding(),
        }),
    });
    assert_eq!(block_on(scope.pop()).map(|error| error.to_string()), None);
}

#[test]
fn errors_are_wgpus_own_and_point_into_the_authors_text() {
    // We refuse the first. Only wgpu refuses the second, since the device has no f16.
    let undeclared = "// A comment.\n\nfn f() { g(); }";
    let needs_feature = "// A comment.\n\nenable f16; var<private> x: f16;";
    let device = noop();
    for (shader, we_refuse) in [(undeclared, true), (needs_feature, false)] {
        let ours = failure(&device, || {
            let (module, fallback) = create_shader_module_with_reason(&device, wgsl(shader));
            match fallback {
                Some(Fallback::Refused(_)) if we_refuse => module,
                Some(why @ Fallback::Rejected(_))
                    if why.to_string().contains("f16") && !we_refuse =>
                {
                    module
                }
                other => panic!("{other:?}"),
            }
        });
        assert_eq!(ours, failure(&device, || device.create_shader_module(wgsl(shader))));
        assert!(matches!(ours.1, Some((3, _))), "{ours:?}");
    }
}

#[test]
fn a_shader_that_only_we_refuse_keeps_wgpus_guards() {
    let past_our_limit = format!("{SHADER}/*{}*/", " ".repeat(16 << 20));
    let (module, fallback) = create_shader_module_with_reason(&noop(), wgsl(&past_our_limit));
    let Some(Fallback::Refused(error)) = fallback else { panic!("{fallback:?}") };
    assert!(error.to_string().starts_with("mine"), "{error}");
    assert!(has_checks(&module, ShaderRuntimeChecks::checked()));
}

#[test]
fn another_language_keeps_wgpus_guards() {
    let parsed = wgpu::naga::front::wgsl::parse_str(SHADER).unwrap();
    let source = ShaderSource::Naga(std::borrow::Cow::Owned(parsed));
    let descriptor = ShaderModuleDescriptor { label: None, source };
    let (module, fallback) = create_shader_module_with_reason(&noop(), descriptor);
    assert!(matches!(fallback, Some(Fallback::NotWgsl)), "{fallback:?}");
    assert!(has_checks(&module, ShaderRuntimeChecks::checked()));
}

/// Needs a GL driver, such as Mesa's.
#[test]
#[cfg(target_os = "linux")]
fn gl_keeps_wgpus_guards() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::GL,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, _) = block_on(adapter.request_device(&Default::default())).unwrap();
    let (module, fallback) = create_shader_module_with_reason(&device, wgsl(SHADER));
    assert!(matches!(fallback, Some(Fallback::Backend(wgpu::Backend::Gl))), "{fallback:?}");
    assert!(has_checks(&module, ShaderRuntimeChecks::checked()));
}
