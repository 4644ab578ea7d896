// run: opt --passes substitute-overrides --override size=8 --override 7=0.5f --override on=true
// Sizes, counts and expressions follow. An override without a value stays free.
override size: u32;
@id(7) override scale = 1.0;
override on = false;
override twice = size * 2;
override free: u32;
var<workgroup> tile: array<f32, size * size>;
var<private> start = vec2(scale, f32(size)).yx;

fn first(p: ptr<workgroup, array<f32, size>>) -> f32 { return p[0]; }

@compute @workgroup_size(size, size / 4, free)
fn main() {
  for (var i = 0u; i < size - 1 && on; i += twice) { tile[i] = scale * start.x; }
}

//> override size: u32 = 8u;
//> @id(7) override scale: f32 = 0.5;
//> override on: bool = true;
//> override twice: u32 = 16u;
//> override free: u32;
//> var<workgroup> tile: array<f32, 64>;
//> var<private> start: vec2f = vec2f(8.0, 0.5);
//>
//> fn first(p: ptr<workgroup, array<f32, 8>>) -> f32 {
//>   return (*p)[0];
//> }
//>
//> @compute @workgroup_size(8, 2, free)
//> fn main() {
//>   for (var i = 0u; i < 7u && true; i += twice) {
//>     tile[i] = 0.5 * start.x;
//>   }
//> }

// --- A run-time expression stays one, though WGSL would refuse it as a constant expression.
// run: opt --passes substitute-overrides --override n=0 --override far=0x28u
override n: i32;
override far: u32;
fn f(x: i32) -> i32 {
  let d = n;
  var a = array(1, 2);
  return x / d + x % n + 1 / n + (x << far) + a[far] + a[n - 1] + clamp(x, 1, n) + extractBits(x, far, 1);
}

//> override n: i32 = 0;
//> override far: u32 = 40u;
//>
//> fn f(x: i32) -> i32 {
//>   let d = 0;
//>   var a = array<i32, 2>(1, 2);
//>   let v_1 = 0;
//>   let v_2 = 0;
//>   let v_3 = 40u;
//>   let v_4 = 40u;
//>   let v_5 = -1;
//>   let v_6 = 0;
//>   let v_7 = 1u;
//>   return x / d + x % v_1 + 1 / v_2 + (x << v_3) + a[v_4] + a[v_5] + clamp(x, 1, v_6) + extractBits(x, 40u, v_7);
//> }

// --- Only the side of `&&` that is taken can be an error, and only a default that is needed.
// run: opt --passes substitute-overrides --override n=0 --override given=-2147483648
override n: i32;
override guarded = n != 0 && 10 / n > 1;
override given = 1 / n;

//> override n: i32 = 0;
//> override guarded: bool = false;
//> override given: i32 = -2147483648;

// --- With an unknown condition the short circuit stays.
// run: opt --passes substitute-overrides --override n=5
override n: i32;
override on: bool;
override both = on && 10 / n > 1;

//> override n: i32 = 5;
//> override on: bool;
//> override both: bool = on && true;

// --- A value ends a loop that another value would not.
// run: analyze --override step=2
override step: u32;
fn f() { for (var i = 0u; i < 10u; i += step) {} }  // expect: finite trips=5

// --- Errors of expressions.
// run: opt --passes substitute-overrides --override n=0
override n: i32;
var<private> v = 1 / n;  // error: with these overrides, '1 / 0' is a division by zero

// ---
override n: i32;  // error: an element count is 0, and must be at least 1
var<workgroup> v: array<u32, n>;

// ---
override n: i32;
@compute @workgroup_size(n - 1) fn main() {}  // error: a workgroup size is -1

// --- Errors of names and values.
override m = 1;  // error: no override is called 'n'; the shader has m

// ---
override n = true;  // error: override 'n' has type bool, which has no value '0'

// ---
// run: opt --passes substitute-overrides --override n=2147483648
override n = 1;  // error: has type i32, which has no value '2147483648'

// ---
// run: opt --passes substitute-overrides --override n=-1
override n = 1u;  // error: has type u32, which has no value '-1'

// ---
// run: opt --passes substitute-overrides --override n=1.5
override n = 1u;  // error: has type u32, which has no value '1.5'

// ---
// run: opt --passes substitute-overrides --override n=1e39
override n = 1.0;  // error: has type f32, which has no value '1e39'

// ---
// run: opt --passes substitute-overrides --override n=1 --override 3=1
@id(3) override n = 1;  // error: given a value twice
