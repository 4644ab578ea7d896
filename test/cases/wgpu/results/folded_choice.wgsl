// In a module with overrides, naga folds `v.x`, and loses the read of i before it.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
override k = 1u;
var<private> i: u32;
fn one() -> u32 { i = 0u; return 1u; }
// run: 5000 -> 8 2501 1250 8
@compute @workgroup_size(1) fn main() {
  let v = vec2u(1u, 2u);
  while i < 8u {
    o[0]++;
    if o[0] == p.x { break; }  // Only so that the test ends.
    i = i + v.x * one();
  }
  o[1] = k + p.x / v.y;
  let low = 2u;
  let high = 3u;
  let which = k == 0u;
  o[2] = p.x >> select(low, high, which);
  // The same for an override expression, once `reverseBits` has its `let`.
  for (i = 0u; i < 8u && o[3] != p.x; o[3]++) {
    i = i + ((select(reverseBits(k), reverseBits(k + 1u), reverseBits(k) < 2u) & 1u) | 1u) * one();
  }
}
