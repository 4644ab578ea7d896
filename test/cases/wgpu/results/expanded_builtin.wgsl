// naga's HLSL and GLSL expand `pack4xU8` without parentheses, so the test would be `(i < 3) | 256`.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
// run: 3 1 5000 -> 259
@compute @workgroup_size(1) fn main() {
  for (var i = 0u; i < pack4xU8(vec4(p.xy, 0u, 0u)); i++) {
    o[0]++;
    if o[0] == p.z { break; }  // Only so that the test ends.
  }
}
