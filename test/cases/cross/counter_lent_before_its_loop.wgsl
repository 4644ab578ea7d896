@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
fn restart(at: ptr<function, u32>) { *at = 1; }
@compute @workgroup_size(1) fn main() { var i = p.x; restart(&i); for (; i < 4; i++) { o[0]++; } }

// given: 3 -> 3
