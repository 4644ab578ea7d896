@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
var<workgroup> seen: vec4<bool>;
@compute @workgroup_size(1) fn main() { seen.y = p.x == 1; let v = select(vec4u(0), vec4u(1), seen); o[0] = v.x; o[1] = v.y; }

// given: 1 -> 0 1
