//! Shader modules without wgpu's loop counters, safely.

use std::fmt;

use wgpu::{Backend, Device, ShaderModule, ShaderModuleDescriptor};

/// Why a module holds the author's shader, with all of wgpu's own guards.
#[derive(Debug)]
#[non_exhaustive]
pub enum Fallback {
    /// GL checks no index, which the proofs rely on. A browser keeps its own counters.
    Backend(Backend),
    /// The source is SPIR-V, GLSL or naga's IR.
    NotWgsl,
    /// loopguard refused the shader.
    Refused(crate::Error),
    /// wgpu refused the hardened text, into which these messages point. Mostly it refuses the
    /// author's too, and has then reported that in its usual way.
    Rejected(wgpu::CompilationInfo),
}

impl fmt::Display for Fallback {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Backend(name) => write!(formatter, "the {name} back end needs its own guards"),
            Self::NotWgsl => write!(formatter, "the source is not WGSL"),
            Self::Refused(error) => write!(formatter, "loopguard refused it: {error}"),
            Self::Rejected(info) => {
                write!(formatter, "wgpu refused the hardened text")?;
                info.messages.iter().try_for_each(|each| write!(formatter, "\n{}", each.message))
            }
        }
    }
}

impl std::error::Error for Fallback {}

/// Like [`Device::create_shader_module`], but only loops without a proof get a counter.
///
/// wgpu's other checks stay on. In the cases of [`Fallback`] this is exactly wgpu's own call, and
/// the reason is logged at the level `info`. So wgpu reports an invalid shader as it always does,
/// with positions in the author's text.
#[must_use]
pub fn create_shader_module(
    device: &Device,
    descriptor: ShaderModuleDescriptor<'_>,
) -> ShaderModule {
    let label = descriptor.label.unwrap_or("a shader");
    let (module, fallback) = create_shader_module_with_reason(device, descriptor);
    if let Some(reason) = fallback {
        log::info!("{label} is not hardened: {reason}");
    }
    module
}

/// Like [`create_shader_module`], but returns the reason for a fallback and logs nothing.
#[must_use]
pub fn create_shader_module_with_reason(
    device: &Device,
    descriptor: ShaderModuleDescriptor<'_>,
) -> (ShaderModule, Option<Fallback>) {
    match create_hardened(device, &descriptor) {
        Ok(module) => (module, None),
        Err(reason) => (device.create_shader_module(descriptor), Some(reason)),
    }
}

#[cfg(target_family = "wasm")]
fn create_hardened(device: &Device, _: &ShaderModuleDescriptor) -> Result<ShaderModule, Fallback> {
    Err(Fallback::Backend(device.adapter_info().backend))
}

#[cfg(not(target_family = "wasm"))]
fn create_hardened(
    device: &Device,
    descriptor: &ShaderModuleDescriptor,
) -> Result<ShaderModule, Fallback> {
    use wgpu::{ErrorFilter, ShaderRuntimeChecks, ShaderSource};

    match device.adapter_info().backend {
        Backend::Vulkan | Backend::Metal | Backend::Dx12 | Backend::Noop => {}
        backend @ (Backend::Gl | Backend::BrowserWebGpu) => return Err(Fallback::Backend(backend)),
    }
    let ShaderSource::Wgsl(source) = &descriptor.source else { return Err(Fallback::NotWgsl) };
    let options = crate::Options::default()
        .consumer(crate::Consumer::Wgpu)
        .name(descriptor.label.unwrap_or("shader"))
        .report(false);
    let hardened = crate::harden(source, &options).map_err(Fallback::Refused)?;

    let source = ShaderSource::Wgsl(hardened.output.into());
    let descriptor = ShaderModuleDescriptor { label: descriptor.label, source };
    let checks =
        ShaderRuntimeChecks { force_loop_bounding: false, ..ShaderRuntimeChecks::checked() };
    // An error here is about text that the author never saw, so it must not reach their handler.
    let scope = device.push_error_scope(ErrorFilter::Validation);
    // SAFETY: every loop of the hardened text ends on this back end, given the checks that stay on.
    let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
    match pollster::block_on(scope.pop()) {
        None => Ok(module),
        Some(_) => Err(Fallback::Rejected(pollster::block_on(module.get_compilation_info()))),
    }
}
