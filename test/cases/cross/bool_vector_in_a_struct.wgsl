@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
struct Hit { axes: vec3<bool>, t: u32 }
fn probe() -> Hit { return Hit(p.xyz > vec3u(1), 2); }
@compute @workgroup_size(1) fn main() { let h = probe(); o[0] = select(vec3u(1), vec3u(2), h.axes).x; }

// given: 3 -> 2
// given: 1 -> 1
