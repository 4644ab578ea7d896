// run: validate
// Without the flag, the error suggests it.
struct S { m: mat2x2f, n: atomic<u32> }
var<workgroup> s: S; fn f() { s.n = 0u; }  // error: try --for wgpu
// ---
@group(0) @binding(0) var t: texture_storage_2d<r32uint, atomic>;  // error: try --for wgpu
// ---
@group(0) @binding(0) var t: binding_array<texture_2d<f32>, 4>; fn f() { _ = textureDimensions(t[0]); }  // error: try --for wgpu
// ---
@fragment @early_depth_test(force) fn f() {}  // error: try --for wgpu
// ---
fn f(x: f64) -> f64 { return x; }  // error: try --for wgpu
// ---
fn f() -> f32 { return 3.40282347E+38; }  // error: try --for wgpu
// ---
fn f(a: bool, b: bool) -> bool { return a || b && a; }  // error: try --for wgpu
// ---
var<push_constant> p: u32; fn f() { for (var i = 0u; i < p; i++) {} }  // error: try --for wgpu
// ---
fn f(a: u32, b: u32) -> u32 { return a * b >> 2u; }  // error: try --for wgpu
// ---
fn f(x: u32) -> u32 { return subgroupAdd(x); }  // error: try --for wgpu
// ---
fn f(x: u64) -> u64 { return x + 1lu; }  // error: try --for wgpu
// --- The suggestion is made though a later line is wrong for wgpu too.
var<private> a: u64;  // error: unknown name 'u64'; try --for wgpu
var<private> b: u128;
// --- A pointer that is not used is no way to its variable.
var<private> i: u32;
fn step(unused: ptr<private, u32>) { i++; }
fn f() { step(&i); }
// --- But naga's GLSL and HLSL copy the old value back.
// run: validate --for wgpu
var<private> i: u32;
fn step(unused: ptr<private, u32>) { i++; }
fn f() { step(&i); }  // error: reaches 'i' in two ways
// --- naga would read each of these names as its own number.
const RAY_FLAG_NONE = 1u;  // error: wgpu takes 'RAY_FLAG_NONE' for its own constant
// ---
fn f() { var RAY_QUERY_INTERSECTION_NONE = 1u; }  // error: for its own constant
// ---
fn f(RAY_T_MIN: f32, RAY_FLAG_SKIP_AABBS: u32) {}  // error: takes 'RAY_FLAG_SKIP_AABBS'
// ---
fn f(a: bool) -> u32 { if a { discard; } }  // error: can end without a 'return'
// ---
fn f() -> f32 { return 3.4028236e38; }  // error: cannot be represented
// ---
const a = 9223372036854775808li;  // error: does not fit in 64 bits
// ---
@group(0) @binding(0) var t: binding_array;  // error: too few arguments for 'binding_array'
// ---
@group(0) @binding(0) var t: binding_array<4>;  // error: expected a type
// ---
struct S { query: ray_query }  // error: cannot be part of another type
// ---
fn f() { rayQueryProceed(); }  // error: too few arguments for 'rayQueryProceed'
// ---
fn f() { var x = 0.0; _ = coopLoad(&x); }  // error: needs the type of a cooperative matrix
// ---
@fragment @early_depth_test(1 + 1) fn f() {}  // error: takes a name
