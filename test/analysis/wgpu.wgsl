// run: analyze --for wgpu
// Proofs that the output keeps, by spelling the operation out.
fn spelled_out(a: u32, b: u32) {
  let s = 1u << (a & 1u);
  for (var i = 0u; i < 100u; i += s) {}  // expect: finite
  let shifted = 255u >> a;
  for (var i = 0u; i <= shifted; i++) {}  // expect: finite
  let quotient = (a & 7u) / b;
  for (var i = 0u; i <= quotient; i++) {}  // expect: finite
  let clamped = clamp(a, b, 6u);
  for (var i = 0u; i <= clamped; i++) {}  // expect: finite
}

// Signed division is proven only away from its edge cases.
fn signed_division(a: i32, b: i32) {
  let by_zero = (a & 7) / b;
  for (var i = 0; i <= by_zero; i++) {}  // expect: conditional
  let by_some = (a & 7) / ((b & 3) + 1);
  for (var i = 0; i <= by_some; i++) {}  // expect: finite
  let of_negative = a % 8;
  for (var i = 0; i <= of_negative; i++) {}  // expect: conditional
  let of_positive = (a & 255) % 8;
  for (var i = 0; i <= of_positive; i++) {}  // expect: finite
  for (var v = a; v != 0; v /= 10) {}  // expect: finite
}

fn conversions(a: u32) {
  let negative = u32(f32(a & 255u) - 1.0);
  for (var i = 0u; i <= negative; i++) {}  // expect: conditional
  let positive = u32(f32(a & 255u) + 1.0);
  for (var i = 0u; i <= positive; i++) {}  // expect: finite
}

// An entry check would move the read out of its place, and GL checks no index.
@group(0) @binding(0) var<storage> ends: array<u32>;
fn reads(k: u32) {
  for (var i = 0u; i <= ends[k]; i++) {}  // expect: unknown
}

@compute @workgroup_size(1)
fn main(@builtin(num_workgroups) groups: vec3u) {
  for (var i = 0u; i <= groups.x - 1u; i++) {}  // expect: conditional
}
// ---
// run: analyze
// The same loops, where WGSL's meaning is kept.
@group(0) @binding(0) var<storage> ends: array<u32>;
@compute @workgroup_size(1)
fn main(@builtin(num_workgroups) groups: vec3u, @builtin(workgroup_id) id: vec3u) {
  let by_zero = i32(id.x & 7) / i32(id.y);
  for (var i = 0; i <= by_zero; i++) {}  // expect: finite
  let of_negative = i32(id.x) % 8;
  for (var i = 0; i <= of_negative; i++) {}  // expect: finite
  let negative = u32(f32(id.x & 255u) - 1.0);
  for (var i = 0u; i <= negative; i++) {}  // expect: finite
  for (var i = 0u; i <= ends[id.x]; i++) {}  // expect: conditional
  for (var i = 0u; i <= groups.x - 1u; i++) {}  // expect: finite
}
// --- Counters of other widths.
// run: analyze --for wgpu
fn unsigned(n: u64, k: u32) {
  for (var i = 0lu; i < n; i++) {}  // expect: finite
  for (var i = 0lu; i <= n; i++) {}  // expect: conditional
  for (var i = 0lu; i <= u64(k); i++) {}  // expect: finite
  for (var i = 0lu; i < 0x500000000lu; i += 0x100000000lu) {}  // expect: finite trips=5
  for (var i = 0u; u64(i) < n; i++) {}  // expect: can-hang
  for (var v = n; v != 0lu; v >>= 1u) {}  // expect: finite max=64
  for (var v = n; v != 0lu; v &= v - 1lu) {}  // expect: finite
  for (var i = 0lu; i != n; i += 3lu) {}  // expect: finite
  for (var i = 0lu; i != n; i += 2lu) {}  // expect: conditional
}

// naga's HLSL leaves their overflow undefined.
fn signed64(n: i64) {
  for (var i = 0li; i < n; i++) {}  // expect: finite
  for (var i = 0li; i != n; i += 3li) {}  // expect: can-hang
}

// In its MSL, `a + b` has 32 bits until it is stored.
fn short(a: u16, b: u16) {
  for (var i = u16(0); i < a + b; i++) {}  // expect: unknown
}

fn doubles() {
  for (var x = 0.0lf; x < 24.0lf; x += 1.0lf) {}  // expect: finite
  for (var x = 0.0lf; x < 2e16lf; x += 1.0lf) {}  // expect: unknown
}

// --- wgpu's kinds of memory.
struct Chunk { items: array<u32> }
var<push_constant> pushed: u32;
var<task_payload> payload: u32;
@group(0) @binding(0) var<storage> chunks: binding_array<Chunk, 2>;
fn f() {
  for (var i = 0u; i != pushed; i++) {}  // expect: finite
  for (var i = 0u; i != payload; i++) {}  // expect: unknown
  for (var i = 0u; i != arrayLength(&chunks[i & 1u].items); i++) {}  // expect: unknown
  var query: ray_query;
  while rayQueryProceed(&query) {}  // expect: unknown
  for (var i = 0u; i < 8u && rayQueryProceed(&query); i++) {}  // expect: finite max=8
}

// --- buffers in arrays, volatile buffers, and searches in 64 bits
struct Part { items: array<u32> }
@group(0) @binding(0) var<storage> parts: binding_array<Part, 2>;
@group(0) @binding(1) var<storage> steady: u32;
@group(0) @binding(2) @volatile var<storage> changing: u32;
fn lengths(k: u32) {
  for (var i = 0u; k < 2u && i <= arrayLength(&parts[k].items); i++) {}  // expect: unknown (the index may not leave its guard)
}
fn reads() {
  for (var i = 0u; i != steady; i++) {}  // expect: finite
  for (var i = 0u; i != changing; i++) {}  // expect: unknown
}
fn searches(a: u32) {
  for (var v = a; firstTrailingBit(v) != 0xffffffffu; v >>= 1u) {}  // expect: finite
  for (var v = u64(a); firstTrailingBit(v) != 0xfffffffffffffffflu; v >>= 1u) {}  // expect: unknown
}

// --- initializers
override k = 0u;
var<private> plain = 1u;
var<private> folded = vec4u(array<vec2u, 40>()[k], 1u, 0u).z;
@compute @workgroup_size(1) fn main() {
  for (var i = 0u; i < 8u; i += plain) {}  // expect: finite
  for (var i = 0u; i < 8u; i += folded) {}  // expect: conditional (naga makes it 0)
}

// --- naga's HLSL loses some stores to a matrix
struct Pose { scale: f32, m: mat2x2f }
fn reset(pose: ptr<function, Pose>) { (*pose).m = mat2x2f(1, 0, 0, 1); }
fn f() {
  var pose = Pose(1.0, mat2x2f(1, 0, 0, 1));
  for (var x = 0.0; x < 24.0; x += pose.m[0][0]) {}  // expect: finite
  pose.scale = 2.0;
  pose.m = mat2x2f(2, 0, 0, 2);
  for (var x = 0.0; x < 24.0; x += pose.scale) {}  // expect: finite
  for (var x = 0.0; x < 24.0; x += pose.m[0][0]) {}  // expect: unknown
  reset(&pose);
  for (var x = 0.0; x < 24.0; x += pose.m[0][0]) {}  // expect: unknown
}
