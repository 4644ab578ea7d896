// run: analyze
// The nearest loop that hangs, for each case of relations.wgsl, with an input on which it does.
struct Job { len: u32, width: u32, rows: u32, skip: u32, signed_len: i32, reach: f32 }
@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> table: array<u32>;
@group(0) @binding(2) var<storage, read_write> sink: array<u32>;
var<workgroup> marks: array<atomic<u32>, 8>;
struct Cursor { at: u32, stop: u32 }

// w stays at 1.
fn halve_up_by_division() {
  var w = job.width;
  while w > 0u { // expect: can-hang
    w = (w - 1u) / 2u + 1u;
  }
}

// w = 2 gives 1 + 2 = 3, and 3 gives 3.
fn halve_up_by_odd_bit() {
  var w = job.width;
  while w > 1u { // expect: can-hang
    w = (w >> 1u) + (w & 2u);
  }
}

// w = 2 gives pairs = 1 and w = 2.
fn halve_up_tested_through_a_copy() {
  var w = job.width;
  for (var pairs = w >> 1u; pairs > 0u; pairs = w >> 1u) { // expect: can-hang
    w = pairs + 1u;
  }
}

// word is even and never 7, whatever the memory holds.
fn walk_set_bits_of_eight_words() {
  var word = 0u; var bits = atomicLoad(&marks[0]);
  loop { // expect: can-hang
    if bits == 0u {
      word += 2u;
      if word == 7u { break; }
      bits = atomicLoad(&marks[word]);
      if bits == 0u { continue; }
    }
    bits &= bits - 1u;
  }
}

// A match is returned before the cursor moves: table[skip] = 10 and skip < len.
fn next_match(c: ptr<function, Cursor>) -> i32 {
  while (*c).at < (*c).stop { // expect: finite
    let entry = table[(*c).at];
    if entry > 9u { return i32(entry & 255u); }
    (*c).at++;
  }
  return -1;
}
fn drain_a_cursor() {
  var c = Cursor(job.skip, job.len);
  loop { if next_match(&c) < 0 { break; } } // expect: can-hang
}

// row < job.rows keeps it going, whatever the stride's end test says.
fn stride_and_invariant_test(lane: u32, row: u32) {
  for (var i = lane; i < job.len || row < job.rows; i += 64u) { // expect: can-hang
    sink[i] = row;
  }
}

// len = 4294967295, lane = 0, no zero in the table. A zero ends it, so no entry check is exact.
fn stride_with_a_dead_exit(lane: u32) {
  let n = job.len;
  for (var i = lane; i < n; i += 64u) { // expect: can-hang
    if table[i] == 0u { return; }
  }
}

// width = 4294967295 and lane = 0, even though the first bound's end test holds.
fn stride_with_two_bounds(lane: u32) {
  for (var i = lane; i < min(job.len, 99u) || i < job.width; i += 64u) { // expect: can-hang
    sink[i] = 0u;
  }
}

// len = 1 and table[0] < key: the middle is lo.
fn bisect_by_gap(key: u32) -> u32 {
  var lo = 0u; var hi = min(job.len, 16384u);
  while hi - lo > 0u { // expect: can-hang
    let middle = (lo + hi) >> 1u;
    if table[middle] < key { lo = middle; } else { hi = middle; }
  }
  return lo;
}

// len = 300: ahead stays at 256.
fn trailing_window() {
  let n = min(job.len, 65536u); var ahead = 256u;
  for (var start = 0u; start < n; ) { // expect: can-hang
    start = ahead;
    if ahead + 256u < n { ahead += 256u; }
  }
}

// len = 4294967295: i is always a multiple of 4.
fn inner_loop_steps_the_outer() {
  var i = 0u;
  while i < job.len { // expect: can-hang
    for (var k = 0u; k < 4u; k++) { sink[i] = k; i++; } // expect: finite trips=4
  }
}

// h stays at 2.
fn mip_chain() {
  var w = job.width; var h = job.rows;
  while w > 1u || h > 1u { // expect: can-hang
    w = max(w >> 1u, 1u); h = max(h >> 1u, 2u);
  }
}

// last = 48 is not a slot.
fn walk_a_ring() {
  let last = job.len % 49u;
  for (var i = job.skip % 48u; i != last; i = (i + 1u) % 48u) { sink[i] = 0u; } // expect: can-hang
}
