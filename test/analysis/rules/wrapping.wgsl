// run: analyze
// Counters that may wrap: strides, orbits and witnesses.
// Each proof stands beside the nearest loop that hangs.
struct Params { n: u32, m: u32, a: i32, b: i32, f: f32, table: array<vec4u, 4> }
@group(0) @binding(0) var<uniform> p: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
@group(0) @binding(2) var<storage> fixed: array<u32>;

fn window(s: u32) { for (var i = s; i < s + 16u; i += 4u) { } }  // expect: finite max=4
fn window_uneven(s: u32) { for (var i = s; i < s + 18u; i += 4u) { } }  // expect: conditional
fn window_inclusive(s: u32) { for (var i = s; i <= s + 3u; i++) { } }  // expect: conditional
fn odd_moving(s: u32) { for (var i = s; i < data[0]; i += 3u) { } }  // expect: finite
fn even_moving(s: u32) { for (var i = s; i < data[0]; i += 2u) { } }  // expect: unknown
fn odd_run_time(n: u32, d: u32) { for (var i = 0u; i != n; i += d | 1u) { } }  // expect: finite
fn any_run_time(n: u32, d: u32) { for (var i = 0u; i != n; i += d | 2u) { } }  // expect: conditional
fn unequal_moving() { for (var i = 0u; i != data[0]; i++) { } }  // expect: unknown
fn unequal_length() { for (var i = 0u; i != arrayLength(&data); i++) { } }  // expect: finite
fn unequal_table() { for (var i = 0u; i != p.table[1].y; i++) { } }  // expect: finite
fn unequal_stray(k: u32) { for (var i = 0u; i != p.table[k].y; i++) { } }  // expect: conditional
fn unequal_rounded() { for (var i = 0u; i != u32(p.f * 0.1); i++) { } }  // expect: conditional
fn ahead(n: u32) { for (var i = 0u; i + 4u <= n / 2u; i += 4u) { } }  // expect: finite
fn ahead_of_all(n: u32) { for (var i = 0u; i + 4u <= n; i += 4u) { } }  // expect: conditional
fn remaining(n: u32) { for (var i = 0u; n - i >= 4u; i += 4u) { } }  // expect: finite
fn remaining_short(n: u32) { for (var i = 0u; n - i >= 3u; i += 4u) { } }  // expect: conditional
fn closing(n: u32) { var j = n; for (var i = 0u; i != j; i += 2u) { j--; } }  // expect: finite
fn closing_evenly(n: u32) { var j = n; for (var i = 0u; i != j; i++) { j--; } }  // expect: conditional
fn down_past_zero(n: u32) { for (var i = n - 1u; i < n; i--) { } }  // expect: finite
fn bottom(n: u32) { var i = 0u; loop { continuing { i += 8u; break if i >= n; } } }  // expect: conditional
fn down_by(s: i32, d: i32) { for (var i = s; i > -9; i -= d) { } }  // expect: conditional
fn while_equal(s: u32, d: u32) { for (var i = s; i == 7u; i += d) { } }  // expect: conditional
fn lengths(s: u32) { for (var i = s; i < arrayLength(&data); i += 64u) { } }  // expect: conditional
fn rows(r: u32, s: u32) { for (var i = fixed[r] + s; i < fixed[r + 1u]; i += 32u) { } }  // expect: conditional
fn shared_rows(r: u32) { for (var i = data[r]; i < data[r + 1u]; i += 32u) { } }  // expect: unknown
fn second_exit(n: u32) { for (var i = 0u; i <= n; i++) { if data[i] == 0u { break; } } }  // expect: unknown
fn inner_return(n: u32) {
  for (var i = 0u; i <= n; i++) {  // expect: unknown
    for (var j = 0u; j < 2u; j++) { if data[j] == 0u { return; } }  // expect: finite trips=none max=2
  }
}

fn shifts_out() { for (var bit = 1u; bit != 0u; bit <<= 1u) { } }  // expect: finite trips=32
fn shifts_any_out(x: u32) { for (var v = x; v != 0u; v *= 6u) { } }  // expect: finite
fn odd_factor(x: u32) { for (var v = x; v != 0u; v *= 3u) { } }  // expect: unknown
fn signed_both(x: i32) { for (var v = x; v != 0 && v != -1; v >>= 1u) { } }  // expect: finite
fn signed_zero(x: i32) { for (var v = x; v != 0; v >>= 1u) { } }  // expect: conditional
fn radix(x: u32, base: u32) { for (var v = x; v > 0u; v /= max(base, 2u)) { } }  // expect: finite
fn any_radix(x: i32, base: i32) { for (var v = x; v != 0; v /= base) { } }  // expect: conditional
fn doubling_capped(n: u32) { for (var d = 1u; d < n / 2u; d *= 2u) { } }  // expect: finite
fn doubling_inclusive(n: u32) { for (var d = 2u; d <= n; d <<= 1u) { } }  // expect: conditional
fn powers(n: u32) { for (var k = 0u; (1u << k) < min(n, 1024u); k++) { } }  // expect: finite
fn all_powers(n: u32) { for (var k = 0u; (1u << k) < n; k++) { } }  // expect: unknown

fn roots(n: u32) { for (var i = 2u; i * i <= n % 100000u; i++) { } }  // expect: finite
fn all_roots(n: u32) { for (var i = 2u; i * i <= n; i++) { } }  // expect: unknown
fn as_float() { for (var i = 0; f32(i) < 10.5; i++) { } }  // expect: finite
fn as_any_float() { for (var i = 0; f32(i) < p.f; i++) { } }  // expect: unknown
fn ring() { for (var i = 5u; i != 2u; i = (i + 1u) % 8u) { } }  // expect: finite trips=5
fn small_ring() { for (var i = 5u; i != 9u; i = (i + 1u) % 8u) { } }  // expect: unknown
fn by_case() { for (var i = 0u; ; i++) { switch i { case 8u: { return; } default: { } } } }  // expect: finite
fn by_odd_case() { for (var i = 0u; ; i += 2u) { switch i { case 7u: { return; } default: { } } } }  // expect: can-hang

// A bool has no stride.
fn bools(a: bool, b: bool) { var c = a; while c != b { c = c; } }  // expect: unknown

// An entry check proves its loop when it is read again, even one that compares a value with itself.
fn checked_against_itself(n: u32) { if n < n { for (var i = n; i >= n; i = i) { } } }  // expect: finite
