// run: analyze
// What is known of variables, flags, calls and the code before a loop.
// Each proof stands beside the nearest loop that hangs.
struct Params { n: u32, m: u32, a: i32, b: i32, f: f32, table: array<vec4u, 4> }
@group(0) @binding(0) var<uniform> p: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
@group(0) @binding(2) var<storage> fixed: array<u32>;

fn flag() {
  var done = false;
  for (var i = 0u; !done; i += 2u) { if i >= 10u || data[i] == 0u { done = true; } }  // expect: finite
}
fn flag_cleared() {
  var done = false;
  for (var i = 0u; !done; i += 2u) { done = i >= 10u; if data[i] == 0u { done = false; } }  // expect: unknown
}
fn flag_computed(n: u32) { var more = true; for (var i = 0u; more; i++) { more = i < n; } }  // expect: finite
fn flag_inclusive(n: u32) { var more = true; for (var i = 0u; more; i++) { more = i <= n; } }  // expect: can-hang
fn flag_number(n: u32) { var state = 0; for (var i = 0u; state == 0; i++) { if i >= n { state = 1; } } }  // expect: finite
fn flag_kept(n: u32) { var state = 0; for (var i = 0u; state == 0; i++) { if i >= n { state = 0; } } }  // expect: unknown
fn flag_on_other_paths(n: u32) {
  var i = 0u;
  var going = true;
  while going { if i < n { i++; } else { going = false; } }  // expect: finite
}
fn flag_until_equal(n: u32) {
  var i = 0u;
  var done = false;
  while !done { i++; done = i == n; }  // expect: finite
}
fn flag_after_the_step(n: u32) {
  var i = p.m;
  var done = false;
  while !done { i++; if i >= n { done = true; } }  // expect: finite
}
fn flag_after_an_even_step(n: u32) {
  var i = 0u;
  var done = false;
  while !done { i += 2u; if i >= n { done = true; } }  // expect: can-hang
}
fn lanes(n: vec2u) { for (var v = vec2u(); all(v < n); v += vec2(1u, 2u)) { } }  // expect: finite
fn any_lane(n: vec2u) { for (var v = vec2u(); any(v <= n); v += vec2(1u)) { } }  // expect: unknown

struct Cursor { slots: array<u32, 4>, at: u32 }
fn masked_store(k: u32) { for (var s = Cursor(); s.at < 9u; s.at++) { s.slots[k & 3u] = 0u; } }  // expect: finite trips=9
fn wide_mask(k: u32) { for (var s = Cursor(); s.at < 9u; s.at++) { s.slots[k & 4u] = 0u; } }  // expect: unknown
fn counted_store() { for (var s = Cursor(); s.at < 4u; s.at++) { s.slots[s.at % 4u] = 0u; } }  // expect: finite trips=4
fn in_an_element() { for (var a = array(0u, 0u); a[1] < 9u; a[1]++) { a[0] = 0u; } }  // expect: finite trips=9
fn in_any_element(k: u32) { for (var a = array(0u, 0u); a[k] < 9u; a[k]++) { } }  // expect: unknown
fn through(at: ptr<function, u32>) { for (; *at < 9u; *at += 1u) { } }  // expect: finite
fn through_stray(at: ptr<function, u32>) { for (; *at < 9u; *at += 1u) { } }  // expect: unknown
fn lends(k: u32) { var a = array(0u, 0u); through(&a[1]); through_stray(&a[k]); }

var<private> limit = 64u;
var<private> changing = 64u;
fn changes() { changing = data[0]; }
fn to_a_private() { for (var i = 0u; i <= limit; i++) { } }  // expect: finite trips=65
fn to_a_changing_private() { for (var i = 0u; i <= changing; i++) { } }  // expect: conditional
fn to_a_moving_private() { for (var i = 0u; i <= changing; i++) { changes(); } }  // expect: unknown
fn capped(n: u32) -> u32 { if n > 99u { return 99u; } return n; }
fn uncapped(n: u32) -> u32 { if n < 99u { return 99u; } return n; }
fn to_a_result() { for (var i = 0u; i <= capped(p.n); i++) { } }  // expect: finite
fn to_any_result() { for (var i = 0u; i <= uncapped(data[0]); i++) { } }  // expect: unknown
fn by_callers(step: u32) { for (var i = 0u; i < 99u; i += step) { } }  // expect: finite
fn by_one_bad_caller(step: u32) { for (var i = 0u; i < 99u; i += step) { } }  // expect: conditional
fn calls() { by_callers(1u); by_callers(p.n % 4u + 1u); by_one_bad_caller(1u); by_one_bad_caller(p.n % 4u); }

fn after(i: u32) -> u32 { return i + 1u; }
fn below(i: u32, n: u32) -> bool { return i < n; }
fn by_helpers(n: u32) { for (var i = 0u; below(i, n); i = after(i)) { } }  // expect: finite
fn by_helpers_twice(n: u32) { for (var i = 0u; below(i, n); i = after(after(i))) { } }  // expect: conditional
fn advance(at: ptr<function, u32>, by: u32) { *at += by; }
fn advanced(n: u32) { for (var i = 0u; i < n; advance(&i, 1u)) { } }  // expect: finite
fn another_advanced(n: u32) { for (var a = array(0u, 0u); a[0] < n; advance(&a[1], 1u)) { } }  // expect: unknown
fn advance_sometimes(at: ptr<function, u32>) { if data[0] == 0u { return; } *at += 1u; }
fn advanced_sometimes(n: u32) { for (var i = 0u; i < n; advance_sometimes(&i)) { } }  // expect: unknown
var<private> ticks: u32;
fn tick() -> u32 { ticks++; return ticks; }
fn ticking() { while tick() != 9u { } }  // expect: finite
fn ticking_twice() { while tick() != 9u { _ = tick(); } }  // expect: can-hang

fn assigned_cap(m: u32) { var n = m; if n > 64u { n = 64u; } for (var i = 0u; i <= n; i++) { } }  // expect: finite max=65
fn assigned_floor(m: u32) { var n = m; if n < 64u { n = 64u; } for (var i = 0u; i <= n; i++) { } }  // expect: conditional
fn multiple(n: u32) { if n % 4u != 0u { return; } for (var i = 0u; i != n; i += 4u) { } }  // expect: finite
fn half_multiple(n: u32) { if n % 2u != 0u { return; } for (var i = 0u; i != n; i += 4u) { } }  // expect: conditional
fn either_test(n: u32) { if n > 9u && p.m > 0u { return; } for (var i = 0u; i <= n; i++) { } }  // expect: conditional
fn both_tests(n: u32) { if n > 9u || p.m > 0u { return; } for (var i = 0u; i <= n; i++) { } }  // expect: finite
fn discarded(n: u32) { if n > 9u { discard; } for (var i = 0u; i <= n; i++) { } }  // expect: conditional
fn after_a_finite_loop(m: u32) {
  var n = m;
  while n > 100u { n /= 2u; }  // expect: finite
  for (var i = 0u; i <= n; i++) { }  // expect: finite max=101
}
fn after_a_guarded_loop(m: u32) {
  var n = m;
  while n > 100u { n /= data[0]; }  // expect: unknown
  for (var i = 0u; i <= n; i++) { }  // expect: conditional
}
fn bitonic() {
  for (var k = 2u; k <= 512u; k <<= 1u) {  // expect: finite trips=9
    for (var j = k >> 1u; j > 0u; j >>= 1u) {  // expect: finite
      for (var i = 0u; i < 512u; i += 2u * j) { }  // expect: finite
    }
  }
}

override SIZE = 64u;
@compute @workgroup_size(8, 8)
fn builtins(@builtin(local_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
  for (var i = 0u; i <= id.y; i++) { }  // expect: finite max=8
  for (var i = 0u; i <= group.y; i++) { }  // expect: conditional
}
@compute @workgroup_size(SIZE)
fn overridden(@builtin(local_invocation_index) lane: u32) {
  for (var i = 0u; i < 99u; i += SIZE) { }  // expect: conditional
}

// --- no call site is trusted
// run: analyze --open-module
fn fill(step: u32) { for (var i = 0u; i < 99u; i += step) { } }  // expect: conditional
fn calls() { fill(1u); }

// --- signed arithmetic may not wrap
// run: analyze --no-signed-wrap
fn counts(n: i32) { for (var i = 0; i < n; i++) { } }  // expect: finite
fn constant() { for (var i = 9; i > 0; i -= 2) { } }  // expect: finite trips=5
fn inclusive(n: i32) { for (var i = 0; i <= n; i++) { } }  // expect: conditional
fn laps(n: i32) { for (var i = 0; i < n; i += 3) { } }  // expect: unknown
fn until_equal(n: i32) { for (var i = 0; i != n; i++) { } }  // expect: unknown
fn unsigned_laps(n: u32) { for (var i = 0u; i < n; i += 3u) { } }  // expect: finite

// --- an override that has a value
// run: analyze --override STEP=4
override STEP: u32;
fn steps() { for (var i = 0u; i < 64u; i += STEP) { } }  // expect: finite trips=16

// --- a variable without an initializer is zero once for each call, and not on each trip
// run: analyze
fn outside() {
  var z: u32;
  for (var i = 0u; i < 10u; i += 1u - z) {}  // expect: finite trips=10
}

fn inside() {
  for (var t = 0u; t < 4u; t++) {  // expect: finite
    var z: u32;
    var set_to_zero = 0u;
    for (var i = 0u; i < 10u; i += 1u - z) {}  // expect: can-hang
    for (var i = 0u; i < 10u; i += 1u - set_to_zero) {}  // expect: finite trips=10
    z = 1u;
    set_to_zero = 1u;
    outside();
  }
}

// --- an overflow of constants gives any value, but only one
// run: analyze --no-signed-wrap
fn f() {
  let big = 2147483647;
  let over = big + 1;
  for (var j = 0; j < over; j++) {}  // expect: finite
  if over < big {
    for (var j = 0; j <= over; j++) {}  // expect: finite
  }
}
