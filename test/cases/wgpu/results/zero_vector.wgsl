// Inside another constructor, naga takes `vec2u()` for one lane, so each step would be `k`.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
override k = 0u;
// run: 5000 -> 8 8
@compute @workgroup_size(1) fn main() {
  for (var i = 0u; i < 8u; i += vec4u(vec2u(0u, 0u), 1u, k).z) {
    o[0]++;
    if o[0] == p.x { break; }  // Only so that the test ends.
  }
  for (var i = 0u; i < 8u; i += 1u | vec4u(array<vec2u, 2>()[k], k, 2u).z) {
    o[1]++;
  }
}
