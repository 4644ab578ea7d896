// run: analyze
// Float counters.
// Each proof stands beside the nearest loop that hangs.
struct Params { n: u32, m: u32, a: i32, b: i32, f: f32, table: array<vec4u, 4> }
@group(0) @binding(0) var<uniform> p: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
@group(0) @binding(2) var<storage> fixed: array<u32>;

fn down() { for (var x = 4.0; x >= -4.0; x -= 0.5) { } }  // expect: finite trips=17
fn down_the_wrong_way() { for (var x = 4.0; x >= -4.0; x += 0.5) { } }  // expect: unknown
fn tenths() { for (var x = 0.0; x < 1.0; x += 0.1) { } }  // expect: finite trips=none
fn far() { for (var x = 0.0; x < 16000000.0; x += 1.0) { } }  // expect: finite trips=16000000
fn too_far() { for (var x = 0.0; x <= 16777216.0; x += 1.0) { } }  // expect: unknown
fn starts_too_far() { for (var x = -1.0e9; x < 1.0; x += 1.0) { } }  // expect: unknown
fn any_start() { for (var x = p.f; x < 1.0; x += 1.0) { } }  // expect: unknown
fn to_an_integer() { for (var x = 0.0; x < f32(p.n % 64u); x += 1.0) { } }  // expect: finite
fn to_any_integer() { for (var x = 0.0; x < f32(p.n); x += 1.0) { } }  // expect: unknown
fn to_a_clamped_nan() { for (var x = 0.0; x < clamp(p.f, 0.0, 8.0); x += 1.0) { } }  // expect: unknown
fn turns() { let parts = 12.0; for (var a = 0.0; a < 6.2832; a += 6.2832 / parts) { } }  // expect: finite
fn cancels() { let big = 1.0e9; for (var a = 0.0; a < 9.0; a += (big + 128.0) - big) { } }  // expect: unknown
fn unequal() { for (var x = 0.0; x != 1.0; x += 0.1) { } }  // expect: unknown
fn octaves() { for (var x = 1.0; x < 512.0; x *= 2.0) { } }  // expect: finite
fn octaves_of_zero() { for (var x = 0.0; x < 512.0; x *= 2.0) { } }  // expect: unknown
fn fades() { for (var x = 1.0; x > 0.01; x *= 0.5) { } }  // expect: finite
fn fades_to_zero() { for (var x = 1.0; x > 0.0; x *= 0.9) { } }  // expect: unknown
fn may_flush() { let k = f32(p.n % 2u + 1u); for (var y = 0.0; y < 1e-29; y += k * 1e30 * 1e-30 * 1e-30) { } }  // expect: unknown
fn may_overflow() { let k = f32(p.n % 2u); for (var y = 0.0; y < k + 2e38 - 2e38 + 2e38; y += 1e37) { } }  // expect: unknown
