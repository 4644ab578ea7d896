// This loop ends only because its counter wraps.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;

@compute @workgroup_size(1) fn main() {
  for (var i = i32(p.x); i > 0; i++) { o[0]++; }
}
