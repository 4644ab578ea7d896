@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
var<workgroup> w: array<u32, 2>;
fn total(a: array<u32, 2>) -> u32 { return a[0] + a[1]; }
@compute @workgroup_size(1) fn main() { w[p.x] = 4; o[0] = total(w); }

// given: 1 -> 4
