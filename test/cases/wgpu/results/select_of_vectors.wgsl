// Where naga folds `select`, it takes `vec2u(k, k)` for one lane, so each step would be 0.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
override k = 7u;
// run: 5000 -> 4
@compute @workgroup_size(1) fn main() {
  let steps = select(vec3u(k, k, 1u), vec3u(vec2u(k, k), 0u), vec3(true, true, false));
  for (var i = 0u; i < 4u; i += steps.z) {
    o[0]++;
    if o[0] == p.x { break; }  // Only so that the test ends.
  }
}
