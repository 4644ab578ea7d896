// naga folds no `bitcast` and no `&&` of overrides, so its faults at run time reach them too.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
override k = -1i;
override t = 0.5;
fn seen() -> bool { o[3] = 1u; return true; }
// run: 5000 -> 32 32 4 1
@compute @workgroup_size(1) fn main() {
  for (var x = i64(bitcast<u32>(k)); x != 0li && o[0] != p.x; x >>= 1u) { o[0]++; }
  for (var x = i64(select(1u, 0x80000000u, k < 0 && t > 0.0)); x != 0li && o[1] != p.x; x >>= 1u) {
    o[1]++;
  }
  // A variable that started from either of these would make it panic.
  o[2] = u32(mix(vec2f(0.0), vec2f(8.0), vec2f(t)).x);
  _ = bitcast<u32>(k) != 0u && seen();
}
