@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
fn count(start: i32) -> u32 {
  var left = start;
  loop {
    if left % 1 == 0 { break; }
    continuing { o[1]++; }
  }
  return 7;
}
@compute @workgroup_size(1) fn main() { o[0] = count(i32(p.x)); }

// given: 3 -> 7
