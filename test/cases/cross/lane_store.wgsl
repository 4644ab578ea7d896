@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
@compute @workgroup_size(1) fn main() { var v: vec2u; v[p.x] = 4; o[0] = v.y; }

// given: 1 -> 4
// given: 0 -> 0
// hlsl: \A(?!(?s:.*)v_n\d+\[)
