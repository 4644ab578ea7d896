@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
fn pair(k: u32) -> array<u32, 2> { return array(k, k + 6); }
@compute @workgroup_size(1) fn main() { var a = pair(p.x); o[0] = a[p.x]; }

// given: 1 -> 7
