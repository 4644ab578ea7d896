// lavapipe and naga's GLSL would leave only the inner switch, and go on to take the step back.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
// run: 0 5 5000 -> 10 0
// run: 1 5 5000 -> 10 10
@compute @workgroup_size(1) fn main() {
  var i = 0u;
  while i < 10u {
    o[0]++;
    if o[0] == p.z { break; }  // Only so that the test ends.
    let old = i;
    switch p.x {
      default {
        switch p.x {
          default {
            if p.x == 0u { i = old + 1u; continue; }
            if p.y == 0u { break; }
          }
        }
        i = old;
        o[1]++;
        if p.y == 1u { break; }
      }
    }
    i = old + 1u;
  }
}
