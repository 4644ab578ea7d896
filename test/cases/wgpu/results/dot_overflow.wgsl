// naga's MSL multiplies as `int`, so clang would take the product for positive and drop its test.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
// run: 65535 65535 -> 0
// run: 4 4 -> 4
@compute @workgroup_size(1) fn main() {
  let a = bitcast<i32>(p.x & 0xfffffu) + 1;
  let b = bitcast<i32>(p.y & 0xfffffu) + 1;
  let n = dot(vec2(a, 0), vec2(b, 0));
  if n > 0 {
    for (var i = 0u; i < 100u; i += u32(n)) { o[0]++; }
  }
}
