@group(0) @binding(0) var t: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(1) var<storage, read_write> o: u32;
@compute @workgroup_size(1) fn main() { textureStore(t, vec2u(0), vec4u(7)); o = textureLoad(t, vec2u(0)).x; }

// msl: \.write\((?s:.*)[fF]ence\((?s:.*)\.read\(
