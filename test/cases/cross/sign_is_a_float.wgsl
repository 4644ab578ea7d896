@group(0) @binding(0) var<storage, read_write> o: array<f32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
@compute @workgroup_size(1) fn main() { let x = f32(p.x); o[0] = sign(x); o[1] = sign(-x); o[2] = sign(x) / (sign(x) + sign(x)); }

// given: 3 -> 0x3f800000 0xbf800000 0x3f000000
