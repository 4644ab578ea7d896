// naga's GLSL would leave only the inner switch, and go on to take the step back.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
// run: 0 0 -> 10 0
// run: 1 0 -> 10 10
@compute @workgroup_size(1) fn main() {
  var i = 0u;
  while i < 10u {
    o[0]++;
    let old = i;
    switch p.y {
      default {
        switch p.x {
          case 0u { i = old + 1u; continue; }
          default {}
        }
        i = old;
        if p.y == 0u { break; }
        o[2] = 1u;
      }
    }
    o[1]++;
    i = old + 1u;
  }
}
