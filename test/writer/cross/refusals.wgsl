// run: harden --to msl
// run: harden --to hlsl
fn f() {} // error: the shader has no entry point

// ---
override depth: u32; // error: override 'depth' needs a value
@compute @workgroup_size(depth) fn main() {}

// ---
@group(0) @binding(0) var video: texture_external; // error: texture_external cannot be written as
@compute @workgroup_size(1) fn main() { _ = textureDimensions(video); }

// ---
@group(0) @binding(0) var<storage, read_write> bytes: buffer; // error: a buffer view cannot be written as
@compute @workgroup_size(1) fn main() { *bufferView<u32>(&bytes, 0) = 1; }

// ---
enable atomic_vec2u_min_max;
@group(0) @binding(0) var<storage, read_write> wide: atomic<vec2u>;
@compute @workgroup_size(1) fn main() {
  atomicStoreMax(&wide, vec2u()); // error: atomicStoreMax cannot be written as
}

// ---
// run: harden --to hlsl
@group(0) @binding(0) var shadow: texture_depth_2d;
@group(0) @binding(1) var compare: sampler_comparison;
@fragment fn main() -> @location(0) vec4f {
  return textureGatherCompare(shadow, compare, vec2f(), 0.5); // error: textureGatherCompare cannot be written as HLSL
}

// ---
// run: harden --to msl --entry-point other
@compute @workgroup_size(1) fn main() {} // error: the shader has no entry point 'other'

// ---
// run: opt --passes ensure-forward-progress --to hlsl
@group(0) @binding(0) var<storage, read_write> next: array<u32>;
@compute @workgroup_size(1) fn main() {
  for (var i = next[0]; i != 0u; i = next[i]) {} // error: HLSL cannot express 'forward_progress'
}
