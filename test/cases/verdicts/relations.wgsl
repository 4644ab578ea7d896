// run: analyze
// Shapes of loop found in applications. The label is the best verdict under docs/proofs.md.
struct Job { len: u32, width: u32, rows: u32, skip: u32, signed_len: i32, reach: f32 }
@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> table: array<u32>;
@group(0) @binding(2) var<storage, read_write> sink: array<u32>;
var<workgroup> marks: array<atomic<u32>, 8>;
struct Cursor { at: u32, stop: u32 }

// Halving, rounded up. (w - 1) / 2 + 1 < w for every w > 1.
fn halve_up_by_division() {
  var w = job.width;
  while w > 1u { // expect: finite
    sink[w] = 1u;
    w = (w - 1u) / 2u + 1u;
  }
}

// The same, by adding the odd bit back. (w >> 1) + (w & 1) < w for every w > 1.
fn halve_up_by_odd_bit() {
  var w = job.width;
  while w > 1u { // expect: finite
    w = (w >> 1u) + (w & 1u);
  }
}

// The tested variable is a function of the one that falls: pairs == w >> 1 at every test.
fn halve_up_tested_through_a_copy() {
  var w = job.width;
  for (var pairs = w >> 1u; pairs > 0u; pairs = w >> 1u) { // expect: finite
    w = pairs + (w & 1u);
  }
}

// Lexicographic: `word` steps towards an == exit and reloads `bits`; every other trip clears a bit.
fn walk_set_bits_of_eight_words() {
  var word = 0u; var bits = atomicLoad(&marks[0]);
  loop { // expect: finite
    if bits == 0u {
      word++;
      if word == 8u { break; }
      bits = atomicLoad(&marks[word]);
      if bits == 0u { continue; }
    }
    bits &= bits - 1u;
  }
}

// An iterator: the callee moves the cursor on whenever it returns something other than -1.
fn next_match(c: ptr<function, Cursor>) -> i32 {
  while (*c).at < (*c).stop { // expect: finite
    let entry = table[(*c).at]; (*c).at++;
    if entry > 9u { return i32(entry & 255u); }
  }
  return -1;
}
fn drain_a_cursor() {
  var c = Cursor(job.skip, job.len);
  loop { if next_match(&c) < 0 { break; } } // expect: finite
}

// A second test that the loop cannot change. Exact check: row >= job.rows || the stride's end test.
fn stride_and_invariant_test(lane: u32, row: u32) {
  for (var i = lane; i < job.len && row < job.rows; i += 64u) { // expect: conditional
    sink[i] = row;
  }
}

// A second way out that can never be taken.
fn stride_with_a_dead_exit(lane: u32) {
  let n = job.len;
  for (var i = lane; i < n; i += 64u) { // expect: conditional
    if i >= n { return; }
    sink[i] = 0u;
  }
}

// Two bounds on one counter. Exact check: either end test holds.
fn stride_with_two_bounds(lane: u32) {
  for (var i = lane; i < job.len && i < job.width; i += 64u) { // expect: conditional
    sink[i] = 0u;
  }
}

// Bisection in which the sum cannot wrap: hi - lo > 1 puts the middle strictly between.
fn bisect_by_gap(key: u32) -> u32 {
  var lo = 0u; var hi = min(job.len, 16384u);
  while hi - lo > 1u { // expect: finite
    let middle = (lo + hi) >> 1u;
    if table[middle] < key { lo = middle; } else { hi = middle; }
  }
  return lo;
}

// The tested variable trails another, which rises or has passed the bound already.
fn trailing_window() {
  let n = min(job.len, 65536u); var ahead = 256u;
  for (var start = 0u; start < n; ) { // expect: finite
    start = ahead;
    if ahead < n { ahead += 256u; }
  }
}

// An inner counted loop moves the outer counter by 4, and the bound is a multiple of 4.
fn inner_loop_steps_the_outer() {
  let whole = job.len & ~3u; var i = 0u;
  while i < whole { // expect: finite
    for (var k = 0u; k < 4u; k++) { sink[i] = k; i++; } // expect: finite trips=4
  }
}

// Each side falls until it is 1.
fn mip_chain() {
  var w = job.width; var h = job.rows;
  while w > 1u || h > 1u { // expect: finite
    w = max(w >> 1u, 1u); h = max(h >> 1u, 1u);
  }
}

// The walk comes to every slot of the ring.
fn walk_a_ring() {
  let last = job.len % 48u;
  for (var i = job.skip % 48u; i != last; i = (i + 1u) % 48u) { sink[i] = 0u; } // expect: finite
}
