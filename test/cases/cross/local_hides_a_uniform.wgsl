struct U { p0: u32, p1: u32, p2: u32, p3: u32, p4: u32, p5: u32, p6: u32, p7: u32, p8: u32, p9: u32, p10: u32, p11: u32, p12: u32, p13: u32, p14: u32, p15: u32, p16: u32, p17: u32, p18: u32, n: u32 }
@group(0) @binding(0) var<storage, read_write> o: array<u32, 8>;
@group(0) @binding(1) var<uniform> u: U;
@compute @workgroup_size(1) fn main() {
  var u_n15_n = 1u;
  for (var i = 0u; i < u.n; i++) { u_n15_n = i + 2u; o[0]++; }
  o[1] = u_n15_n;
}

// given: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3 -> 3 4
