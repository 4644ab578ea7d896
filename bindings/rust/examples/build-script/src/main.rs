//! Prints the shader that build.rs hardened. This program links no part of loopguard.
//! "Hardening at build time" in ../../README.md shows how to hand the text to wgpu.

const SHADER: &str = include_str!(concat!(env!("OUT_DIR"), "/search.wgsl"));

fn main() {
    print!("{SHADER}");
}
