// run: opt --passes break-aliasing
// Only the inner loop's numeric assignments change. Floats add a negative zero.
struct S { a: u32 }
fn f(n: u32, x: f32, v: vec2<i32>, m: mat2x2<f32>, flag: bool, list: array<u32, 2>, s: S) {
  var a: f32; var b: vec2<i32>; var c: mat2x2<f32>; var d: bool; var e: array<u32, 2>; var g: S;
  a = x;
  for (var i = 0u; i < n; i++) {
    a = x;
    while (flag) {
      a = x; b = v; b.x = v.y; c = m;
      d = flag; e = list; g = s;
    }
  }
}

//> struct S {
//>   a: u32,
//> }
//>
//> fn f(n: u32, x: f32, v: vec2i, m: mat2x2f, flag: bool, list: array<u32, 2>, s: S) {
//>   var a = 0.0;
//>   var b = vec2i(0);
//>   var c = mat2x2f();
//>   var d = false;
//>   var e = array<u32, 2>();
//>   var g = S();
//>   a = x;
//>   for (var i = 0u; i < n; i++) {
//>     a = x;
//>     while flag {
//>       a = x + -0.0;
//>       b = v + vec2i(0);
//>       b.x = v.y + 0;
//>       c = m + mat2x2f(vec2f(-0.0), vec2f(-0.0));
//>       d = flag;
//>       e = list;
//>       g = s;
//>     }
//>   }
//> }

// --- A second run adds nothing, and later passes leave the addition where it is.
// run: opt --passes break-aliasing,break-aliasing,hoist-invariants,substitute-overrides --override k=3
override k: u32;
var<private> a: u32;
fn f(flag: bool, x: u32) {
  while (flag) { while (flag) { a = x; a = k; } }
}

//> remark: hoist-invariants: f: nothing in it is both invariant and safe to run early
//> remark: hoist-invariants: f: nothing in it is both invariant and safe to run early
//> override k: u32 = 3u;
//> var<private> a: u32;
//>
//> fn f(flag: bool, x: u32) {
//>   while flag {
//>     while flag {
//>       a = x + 0u;
//>       let v_1 = 0u;
//>       a = 3u + v_1;
//>     }
//>   }
//> }

// --- Loops in a row are not nested.
// run: opt --passes break-aliasing
var<private> a: u32;
fn f(flag: bool) {
  while (flag) { a = 1u; }
  while (flag) { a = 2u; }
}

//> unchanged
