// What respelling must keep. Each entry point gets the uniform `p`, and leaves the buffer `o`.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;
@group(0) @binding(1) var<uniform> p: vec4u;
var<workgroup> w: u32;

// run: 5 5 -> 0 5
// run: 9 2 -> 0 9
// run: 1 10 -> 14 13
// run: 4294967290 4294967294 -> 4294967290 4294967294
@compute @workgroup_size(1) fn counter_after_continue() {
  var i = p.x;
  for (; i < p.y; i += 4u) {
    if i == 1u { continue; }
    o[0] += i;
  }
  o[1] = i;
}

// run: 4294967294 2 -> 5 3
// run: 2147483646 2147483646 -> 1 2147483647
// run: 1 4294967295 -> 0 1
@compute @workgroup_size(1) fn signed_inclusive() {
  var i = i32(p.x);
  while i <= i32(p.y) { o[0]++; i++; }
  o[1] = u32(i);
}

// The counter wraps past the bound, and the loop goes on.
// run: 4294967294 4294967295 4 -> 3 7
@compute @workgroup_size(1) fn wraps_past_bound() {
  var i = p.x;
  for (; i < p.y; i += 3u) {
    if i > p.z && i < 100u { break; }
    o[0]++;
  }
  o[1] = i;
}

// run: 0 -> 1 1
// run: 5 -> 4 5
@compute @workgroup_size(1) fn break_if_and_continue() {
  var i = 0u;
  loop {
    if i == 2u { continue; }
    o[0]++;
    continuing { i++; break if i >= p.x; }
  }
  o[1] = i;
}

fn noted(value: u32) -> u32 { o[1]++; return value; }

// run: 0 -> 0 1
// run: 100 -> 5 6
@compute @workgroup_size(1) fn test_with_effect() {
  for (var v = p.x; noted(1u) * 0u == 0u && v > 0u; v /= 3u) { o[0]++; }
}

// run: 3 4 -> 5 3 2
// run: 0 4 -> 0 0 0
@compute @workgroup_size(1) fn merge() {
  var i = 0u;
  var j = 0u;
  while i < p.x && j < p.y {
    o[0]++;
    if i <= j { i++; continue; }
    j++;
  }
  o[1] = i;
  o[2] = j;
}

// run: 4294967295 4000000000 -> 4000000000
@compute @workgroup_size(1) fn search() {
  var lo = 0u;
  var hi = p.x;
  while lo < hi {
    let mid = lo + (hi - lo) / 2u;
    if mid < p.y { lo = mid + 1u; } else { hi = mid; }
  }
  o[0] = lo;
}

// The first test never fails, and the second does long after a shift would have run out.
// run: 4294967295 100 -> 101
@compute @workgroup_size(1) fn either_test() {
  var d = 1u;
  for (var i = 0u; d < p.x && i <= p.y; i++) { d <<= 1u; o[0]++; }
}

// run: 10 3 -> 4
@compute @workgroup_size(4) fn barriers(@builtin(local_invocation_index) lane: u32) {
  for (var i = 0u; i < p.x; i += p.y) {
    if lane == i % 4u { w++; }
    workgroupBarrier();
  }
  if lane == 0u { o[0] = w; }
}

// Only the loop makes `x` uniform, so a test at its top would have the barrier refused.
// run: 2 -> 1
@compute @workgroup_size(4) fn made_uniform(@builtin(local_invocation_index) lane: u32) {
  var x = lane;
  var i = 0u;
  loop {
    x = p.x;
    continuing { i++; break if i >= 3u; }
  }
  if x == 2u { workgroupBarrier(); o[0] = 1u; }
}

// run: 0 -> 28
@compute @workgroup_size(1) fn filtered() {
  for (var i = 0u; i < 8u; i++) @diagnostic(off, derivative_uniformity) { o[0] += i; }
}
