// run: analyze
// Counters that move one way without wrapping.
// Each proof stands beside the nearest loop that hangs.
struct Params { n: u32, m: u32, a: i32, b: i32, f: f32, table: array<vec4u, 4> }
@group(0) @binding(0) var<uniform> p: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
@group(0) @binding(2) var<storage> fixed: array<u32>;

fn unit(n: u32) { for (var i = 0u; n > i; i = 1u + i) { } }  // expect: finite
fn unit_other_sign(n: i32) { for (var i = 0u; i32(i) < n; i++) { } }  // expect: finite
fn unit_inclusive() { for (var i = 0u; i <= data[0]; i++) { } }  // expect: unknown
fn moving_half() { for (var i = 0u; i < data[0] / 2u; i += 1u + data[1] % 8u) { } }  // expect: finite
fn moving_step_zero() { for (var i = 0u; i < data[0] / 2u; i += data[1] % 8u) { } }  // expect: unknown
fn moving_whole() { for (var i = 0u; i < data[0]; i += 1u + data[1] % 8u) { } }  // expect: unknown
fn chunks(n: u32) { for (var left = n; left > 0u; left -= min(left, 64u)) { } }  // expect: finite
fn chunks_of_any(n: u32) { for (var left = n; left > 0u; left -= min(left, data[0])) { } }  // expect: unknown
fn chunks_up(n: u32) { for (var i = 0u; i < n; i += min(64u, n - i)) { } }  // expect: finite
fn chunks_up_past(n: u32) { for (var i = 0u; i < n; i += min(64u, n - i + 1u)) { } }  // expect: unknown
fn subtracts(n: u32, d: u32) { if d == 0u { return; } for (var r = n; r >= d; r -= d) { } }  // expect: finite
fn subtracts_zero(n: u32, d: u32) { for (var r = n; r >= d; r -= d) { } }  // expect: conditional
fn halves_up(n: u32) { for (var k = n; k > 1u; k = (k + 1u) / 2u) { } }  // expect: finite
fn halves_up_to_zero(n: u32) { for (var k = n; k > 0u; k = (k + 1u) / 2u) { } }  // expect: unknown
fn triples(n: u32) { for (var h = 1u; h < n / 3u; h = 3u * h + 1u) { } }  // expect: finite
fn triples_past(n: u32) { for (var h = 1u; h < n; h = 3u * h) { } }  // expect: unknown
fn doubles(s: u32) { for (var d = max(s, 1u); d < 4096u; d += d) { } }  // expect: finite
fn doubles_zero(s: u32) { for (var d = s; d < 4096u; d += d) { } }  // expect: conditional
fn parent(n: u32) { for (var k = n; k > 0u; k = (k - 1u) / 2u) { } }  // expect: finite
fn parent_of_root(n: u32) { for (var k = n; k >= 0u; k = (k - 1u) / 2u) { } }  // expect: unknown
fn child(n: u32) { for (var k = 0u; k < n / 2u; k = 2u * k + 1u) { } }  // expect: finite
fn first_child(n: u32) { for (var k = 0u; k < n / 2u; k = 2u * k) { } }  // expect: can-hang

fn pairs(n: u32) {
  var i = 0u;
  while i < n { if i + 1u < n && data[i] == 0u { i += 2u; continue; } i++; }  // expect: finite
}
fn pairs_unchecked(n: u32) {
  var i = 0u;
  while i < n { if data[i] == 0u { i += 2u; continue; } i++; }  // expect: unknown
}

// Bits.
fn lowest(x: u32) { for (var v = x; v != 0u; v ^= 1u << firstTrailingBit(v)) { } }  // expect: finite
fn lowest_of_another(x: u32) { for (var v = x; v != 0u; v ^= 1u << firstTrailingBit(x)) { } }  // expect: unknown
fn highest(x: u32) { for (var v = x; v != 0u; v &= ~(1u << firstLeadingBit(v))) { } }  // expect: finite
fn highest_signed(x: i32) { for (var v = x; v != 0; v &= ~(1i << u32(firstLeadingBit(v)))) { } }  // expect: unknown
fn fenwick_down(x: i32) { for (var v = x; v > 0; v -= v & -v) { } }  // expect: finite
fn fenwick_up(x: i32) { for (var v = max(x, 1); v < 1024; v += v & -v) { } }  // expect: finite
fn fenwick_from_zero(x: i32) { for (var v = max(x, 0); v < 1024; v += v & -v) { } }  // expect: unknown
fn clears_signed(x: i32) { for (var v = x; v != 0; v &= v - 1) { } }  // expect: finite
fn clears_with_two(x: u32) { for (var v = x; v != 0u; v &= v - 2u) { } }  // expect: unknown
fn fills(x: u32) { for (var v = x; v != 0xffffffffu; v |= v + 1u) { } }  // expect: finite
fn fills_short(x: u32) { for (var v = x; v != 0x7fffffffu; v |= v + 1u) { } }  // expect: unknown
fn remainders(x: u32, y: u32) {
  var a = x;
  var b = y;
  while b != 1u { let r = a % b; a = b; b = r; }  // expect: unknown
}

// Two counters.
fn signed_search(n: i32, key: u32) {
  var lo = 0;
  var hi = min(n, 1 << 20) - 1;
  if n < 1 { return; }
  while lo <= hi { let mid = (lo + hi) / 2; if data[mid] < key { lo = mid + 1; } else { hi = mid - 1; } }  // expect: finite
}
fn unsigned_search_underflows(key: u32) {
  var lo = 0u;
  var hi = 1000u;
  while lo <= hi { let mid = lo + (hi - lo) / 2u; if data[mid] < key { lo = mid + 1u; } else { hi = mid - 1u; } }  // expect: unknown
}
fn small_search(key: u32) {
  var lo = 0u;
  var hi = 4096u;
  while lo < hi { let mid = (lo + hi) >> 1u; if data[mid] < key { lo = mid + 1u; } else { hi = mid; } }  // expect: finite
}
fn search_rounding_up(n: u32, key: u32) {
  var lo = 0u;
  var hi = n / 2u;
  while lo < hi { let mid = lo + (hi - lo + 1u) / 2u; if data[mid] < key { lo = mid; } else { hi = mid - 1u; } }  // expect: finite
}
fn search_rounding_up_stays(n: u32, key: u32) {
  var lo = 0u;
  var hi = n / 2u;
  while lo < hi { let mid = lo + (hi - lo + 1u) / 2u; if data[mid] < key { lo = mid; } else { hi = mid; } }  // expect: unknown
}
fn search_to_neighbours(n: u32, key: u32) {
  var lo = 0u;
  var hi = n;
  while hi - lo > 1u { let mid = lo + (hi - lo) / 2u; if data[mid] < key { lo = mid; } else { hi = mid; } }  // expect: finite
}
fn search_to_neighbours_too(key: u32) {
  var lo = 0u;
  var hi = 1000u;
  while lo + 1u < hi { let mid = (lo + hi) / 2u; if data[mid] < key { lo = mid; } else { hi = mid; } }  // expect: finite
}
fn search_past_neighbours(n: u32, key: u32) {
  var lo = 0u;
  var hi = n;
  while hi - lo > 0u { let mid = lo + (hi - lo) / 2u; if data[mid] < key { lo = mid; } else { hi = mid; } }  // expect: unknown
}
fn search_by_count(n: u32, key: u32) {
  var first = 0u;
  var count = n;
  while count > 0u {  // expect: finite
    let half = count / 2u;
    if data[first + half] < key { first += half + 1u; count -= half + 1u; } else { count = half; }
  }
}
fn search_by_count_stays(n: u32, key: u32) {
  var count = n;
  while count > 0u { let half = count / 2u; if data[half] < key { count -= half; } else { count = half; } }  // expect: unknown
}
fn merges_all(n: u32, m: u32) {
  var i = 0u;
  var j = 0u;
  while i < n || j < m { if j >= m || (i < n && data[i] < data[j]) { i++; } else { j++; } }  // expect: finite
}
fn merges_blindly(n: u32, m: u32) {
  var i = 0u;
  var j = 0u;
  while i < n || j < m { if data[i] < data[j] { i++; } else { j++; } }  // expect: unknown
}
fn rows(w: u32, h: u32) {
  var x = 0u;
  var y = 0u;
  while y < h { if x < w { x++; } else { x = 0u; y++; } }  // expect: finite
}
fn rows_reset_both(w: u32, h: u32) {
  var x = 0u;
  var y = 0u;
  while y < h { if x < w { x++; y = 0u; } else { x = 0u; y++; } }  // expect: unknown
}
fn runs() {
  var i = 0u;
  while i < 100u {  // expect: finite
    while i < 100u && data[i] == 0u { i++; }  // expect: finite
    i++;
  }
}
fn runs_go_back() {
  var i = 0u;
  while i < 100u {  // expect: unknown
    while i > 0u && data[i] == 0u { i--; }  // expect: finite
    i++;
  }
}

// The guard's own counter, and its near misses.
fn borrows() {
  var c = vec2(7u, 1u);
  loop {  // expect: finite max=4294967303
    if all(c == vec2(0u)) { break; }
    continuing { c.x -= 1u; c.y -= u32(c.x == 0xffffffffu); }
  }
}
fn borrows_at_zero() {
  var c = vec2(7u, 1u);
  loop { if all(c == vec2(0u)) { break; } continuing { c.x -= 1u; c.y -= u32(c.x == 0xffffffffu) * 2u; } }  // expect: unknown
}
fn borrows_and_is_refilled() {
  var c = vec2(7u, 1u);
  loop {  // expect: unknown
    if all(c == vec2(0u)) { break; }
    if data[0] == 0u { c.y = 1u; }
    continuing { c.x -= 1u; c.y -= u32(c.x == 0xffffffffu); }
  }
}

// A test of the counter's next value, whichever choice gave it.
fn tests_a_choice(a: u32, b: u32, c: bool) {
  var i = 0u;
  loop { let next = select(a * i, b ^ i, c); if next <= i { break; } i = next; }  // expect: finite
}
fn tests_a_choice_weakly(a: u32, b: u32, c: bool) {
  var i = 0u;
  loop { let next = select(a * i, b ^ i, c); if next < i { break; } i = next; }  // expect: unknown
}
fn tests_an_inner_choice(a: u32, b: u32, c: bool) {
  var i = 0u;
  while i < b {  // expect: finite
    if data[0] == 0u { i++; continue; }
    let next = select(a * i, b ^ i, c);
    if next <= i { break; }
    i = next;
  }
}
fn takes_an_inner_counter(k: u32) {
  var i = 0u;
  while i < k {  // expect: finite
    var j = i;
    while j < k && data[j] != 0u { j++; }  // expect: finite
    if j == i { break; }
    i = j;
  }
}
fn takes_an_inner_counter_untested(k: u32) {
  var i = 0u;
  while i < k {  // expect: unknown
    var j = i;
    while j < k && data[j] != 0u { j++; }  // expect: finite
    i = j;
  }
}
fn never_entered(m: u32) {
  var b = m;
  while false { b++; if b != 127u && m < b { break; } }  // expect: finite trips=0
}

fn stride_never_entered(n: u32, step: u32) {
  switch 1u {
    case 1u: {
      for (var i = 0u; i < n; i += step) {}  // expect: conditional
    }
    default: {
      for (var i = 0u; i < n; i += step) {}  // expect: finite
    }
  }
}
