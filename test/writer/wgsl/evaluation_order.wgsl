// run: opt
// naga reads the target of `+=` after the call. It matters only if the call may write it.
var<private> i: u32;
var<private> a: array<u32, 4>;
var<workgroup> n: atomic<u32>;
fn one() -> u32 { i = 0u; return 1u; }
fn outer() -> u32 { return one(); }
fn clear(p: ptr<function, u32>) -> u32 { *p = 0u; return 1u; }
fn pure(x: u32) -> u32 { var y = x; y++; return y; }
fn spelled_out(k: u32) {
  var x = 0u;
  i = i + one();
  i += outer();
  a[k] *= one();
  x += clear(&x);
}
fn kept() {
  var x = 0u;
  i += pure(i);
  x += one();
  x += atomicAdd(&n, 1u);
}

//> var<private> i: u32;
//> var<private> a: array<u32, 4>;
//> var<workgroup> n: atomic<u32>;
//>
//> fn one() -> u32 {
//>   i = 0u;
//>   return 1u;
//> }
//>
//> fn outer() -> u32 {
//>   return one();
//> }
//>
//> fn clear(p: ptr<function, u32>) -> u32 {
//>   *p = 0u;
//>   return 1u;
//> }
//>
//> fn pure(x: u32) -> u32 {
//>   var y = x;
//>   y++;
//>   return y;
//> }
//>
//> fn spelled_out(k: u32) {
//>   var x = 0u;
//>   i = i + one();
//>   i = i + outer();
//>   let v_1 = &a[k];
//>   *v_1 = *v_1 * one();
//>   x = x + clear(&x);
//> }
//>
//> fn kept() {
//>   var x = 0u;
//>   i += pure(i);
//>   x += one();
//>   x += atomicAdd(&n, 1u);
//> }
// ---
// run: opt
// naga evaluates both sides of `&&`, so `count` would be called with any number.
var<private> i: u32;
fn reset() -> bool { i = 0u; return true; }
fn count(n: u32) -> bool { for (var k = 0u; k <= n; k++) {} return true; }
fn is_odd(n: u32) -> bool { return (n & 1u) != 0u; }
fn f(n: u32) -> bool {
  if n > 1u && (n > 2u || reset()) { return n < 9u && count(n); }
  return n > 0u && is_odd(n);
}

//> var<private> i: u32;
//>
//> fn reset() -> bool {
//>   i = 0u;
//>   return true;
//> }
//>
//> fn count(n: u32) -> bool {
//>   for (var k = 0u; k <= n; k++) {
//>   }
//>   return true;
//> }
//>
//> fn is_odd(n: u32) -> bool {
//>   return (n & 1u) != 0u;
//> }
//>
//> fn f(n: u32) -> bool {
//>   var v_1 = n > 1u;
//>   if v_1 {
//>     var v_2 = n > 2u;
//>     if !v_2 {
//>       v_2 = reset();
//>     }
//>     v_1 = v_2;
//>   }
//>   if v_1 {
//>     var v_3 = n < 9u;
//>     if v_3 {
//>       v_3 = count(n);
//>     }
//>     return v_3;
//>   }
//>   return n > 0u && is_odd(n);
//> }
// ---
// naga computes the body's values again in the continuing block.
fn f(n: u32) {
  var i = 0u;
  var a = array<u32, 4>();
  loop {
    let old = i;
    let p = &a[i];
    let stop = old > n && n > 2u;
    let parts = frexp(f32(i));
    var own = 1u;
    i = 0u;
    continuing {
      for (var k = 0u; k < 2u; k++) { *p += old + u32(parts.exp); }
      i = old + own;
      break if stop;
    }
  }
}

//> struct frexp_result_f32 {
//>   fract: f32,
//>   exp: i32,
//> }
//>
//> fn f(n: u32) {
//>   var i = 0u;
//>   var a = array<u32, 4>();
//>   {
//>     var v_1 = 0u;
//>     var parts_kept = frexp_result_f32();
//>     var old_kept = 0u;
//>     var stop_kept = false;
//>     loop {
//>       let old = i;
//>       old_kept = old;
//>       let v_2 = i;
//>       v_1 = v_2;
//>       let p = &a[v_2];
//>       let stop = old > n && n > 2u;
//>       stop_kept = stop;
//>       let v_3 = frexp(f32(i));
//>       let parts = frexp_result_f32(v_3.fract, v_3.exp);
//>       parts_kept = parts;
//>       var own = 1u;
//>       i = 0u;
//>       continuing {
//>         let v_4 = &a[v_1];
//>         let v_5 = parts_kept;
//>         let v_6 = old_kept;
//>         let v_7 = stop_kept;
//>         for (var k = 0u; k < 2u; k++) {
//>           *v_4 += v_6 + u32(v_5.exp);
//>         }
//>         i = v_6 + own;
//>         break if v_7;
//>       }
//>     }
//>   }
//> }
// ---
// An inner loop's continuing block may use what the outer loop's body has computed.
fn f(n: u32) {
  for (var i = 0u; i < n; i++) {
    let step = i + 1u;
    for (var k = 0u; k < n; k += step) {}
  }
}

//> fn f(n: u32) {
//>   for (var i = 0u; i < n; i++) {
//>     let step = i + 1u;
//>     for (var k = 0u; k < n; k += step) {
//>     }
//>   }
//> }
