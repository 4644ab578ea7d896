@group(0) @binding(0) var<storage, read_write> o: array<u32, 64>;
@group(0) @binding(1) var<uniform> p: vec4u;
fn count(start: u32) -> u32 {
  var i = start;
  loop {
    var seen = p.y;
    if i >= 5 { break; }
    continuing { o[1]++; i++; }
  }
  return 7;
}
@compute @workgroup_size(1) fn main() { o[0] = count(p.x); }

// given: 3 -> 7 2
