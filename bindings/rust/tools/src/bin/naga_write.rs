//! `naga_write msl|hlsl on|off FILE ENTRY`: prints what naga writes for a compute shader, with
//! wgpu's bounds checks, and with its loop counters on or off. In MSL, binding N is buffer N.

use std::error::Error;
use std::{env, fs};

use naga::back::{hlsl, msl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

fn buffer_slots(module: &naga::Module) -> msl::EntryPointResources {
    let resources = module.global_variables.iter().filter_map(|(_, variable)| {
        let place = variable.binding?;
        let buffer = place.binding.try_into().ok();
        Some((place, msl::BindTarget { buffer, mutable: true, ..Default::default() }))
    });
    msl::EntryPointResources { resources: resources.collect(), ..Default::default() }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let [_, language @ ("msl" | "hlsl"), counters @ ("on" | "off"), path, entry] = arguments[..]
    else {
        return Err("usage: naga_write msl|hlsl on|off FILE ENTRY".into());
    };
    let force_loop_bounding = counters == "on";
    let module = naga::front::wgsl::parse_str(&fs::read_to_string(path)?)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    // As in wgpu, this also drops what the entry point does not use.
    let (module, info) = naga::back::pipeline_constants::process_overrides(
        &module,
        &info,
        Some((naga::ShaderStage::Compute, entry)),
        &Default::default(),
    )?;

    let mut text = String::new();
    if language == "msl" {
        let options = msl::Options {
            lang_version: (3, 0),
            per_entry_point_map: [(entry.into(), buffer_slots(&module))].into(),
            bounds_check_policies: BoundsCheckPolicies {
                index: BoundsCheckPolicy::Restrict,
                buffer: BoundsCheckPolicy::Restrict,
                ..Default::default()
            },
            force_loop_bounding,
            ..Default::default()
        };
        (text, _) = msl::write_string(&module, &info, &options, &Default::default())?;
    } else {
        let options = hlsl::Options { force_loop_bounding, ..Default::default() };
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
    }
    print!("{text}");
    Ok(())
}
