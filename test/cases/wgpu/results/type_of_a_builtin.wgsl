// In naga's MSL this product is an `int`, so the shift would bring in ones.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
// run: 1 1 5000 -> 16 15
@compute @workgroup_size(1) fn main() {
  let n = ~dot4U8Packed(p.x, p.y) >> 28u;
  for (var i = 0u; i <= n; i++) {
    o[0]++;
    if o[0] == p.z { break; }  // Only so that the test ends.
  }
  o[1] = n;
}
