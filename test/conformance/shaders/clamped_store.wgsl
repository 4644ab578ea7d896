// A compiler that assumes the loop ends concludes that i < 4, and drops the store's bounds check.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;

@compute @workgroup_size(1) fn main() {
  let i = p.x;
  while (i >= 4u) {}
  o[i] = 7u;
}
