// run: opt --passes peel
// run: opt --passes peel=-1
var<private> sum: u32;
fn f(n: u32) {
  for (var i = 0u; i < n; i++) { sum += i; }
}

//> [opt --passes peel]
//> var<private> sum: u32;
//>
//> fn f(n: u32) {
//>   var i = 0u;
//>   if i < n {
//>     sum += i;
//>     i++;
//>     for (; i < n; i++) {
//>       sum += i;
//>     }
//>   }
//> }

//> [opt --passes peel=-1]
//> var<private> sum: u32;
//>
//> fn f(n: u32) {
//>   var i = 0u;
//>   let v_1 = i;
//>   let trips = select(0u, n - v_1, v_1 < n);
//>   let v_2 = max(trips, 1u) - 1u;
//>   for (var left = v_2; left > 0u; left--) {
//>     sum += i;
//>     i++;
//>   }
//>   if i < n {
//>     sum += i;
//>     i++;
//>   }
//> }

// --- With a known count the copies need no tests.
// run: opt --passes peel=2
// run: opt --passes peel=-2
var<private> sum: i32;
fn f() {
  for (var i = 0; i < 5; i++) { sum += i; }
}

//> [opt --passes peel=2]
//> var<private> sum: i32;
//>
//> fn f() {
//>   var i = 0;
//>   sum += i;
//>   i++;
//>   sum += i;
//>   i++;
//>   for (; i < 5; i++) {
//>     sum += i;
//>   }
//> }

//> [opt --passes peel=-2]
//> var<private> sum: i32;
//>
//> fn f() {
//>   var i = 0;
//>   for (var left = 3u; left > 0u; left--) {
//>     sum += i;
//>     i++;
//>   }
//>   sum += i;
//>   i++;
//>   sum += i;
//>   i++;
//> }

// --- The counter may wrap past the bound, so the loop stays behind the last trips.
// run: opt --passes peel=-1
var<private> sum: i32;
fn f(low: i32) {
  for (var i = 9; i >= low; i -= 2) { sum += i; }
}

//> var<private> sum: i32;
//>
//> fn f(low: i32) {
//>   var i = 9;
//>   let v_1 = i;
//>   let trips = select(0u, (u32(v_1) - u32(low)) / 2u + 1u, v_1 >= low);
//>   let v_2 = max(trips, 1u) - 1u;
//>   for (var left = v_2; left > 0u; left--) {
//>     sum += i;
//>     i -= 2;
//>   }
//>   if i >= low {
//>     sum += i;
//>     i -= 2;
//>     for (; i >= low; i -= 2) {
//>       sum += i;
//>     }
//>   }
//> }

// --- Every kind of jump.
// run: opt --passes peel
fn f(n: u32) -> u32 {
  var i = 0u;
  loop {
    switch i { case 1u: { continue; } case 2u: { return 7u; } default: {} }
    if i == n { break; }
    continuing { i++; break if i > 9u; }
  }
  return i;
}

//> fn f(n: u32) -> u32 {
//>   var i = 0u;
//>   let v_1 = i;
//>   var leaves = false;
//>   loop {
//>     switch v_1 {
//>       case 1u: {
//>         continue;
//>       }
//>       case 2u: {
//>         return 7u;
//>       }
//>       default: {
//>       }
//>     }
//>     if i == n {
//>       leaves = true;
//>       break;
//>     }
//>     leaves = false;
//>     break;
//>     continuing {
//>       leaves = false;
//>       break if true;
//>     }
//>   }
//>   if !leaves {
//>     i++;
//>     if !(i > 9u) {
//>       loop {
//>         switch i {
//>           case 1u: {
//>             continue;
//>           }
//>           case 2u: {
//>             return 7u;
//>           }
//>           default: {
//>           }
//>         }
//>         if i == n {
//>           break;
//>         }
//>         continuing {
//>           i++;
//>           break if i > 9u;
//>         }
//>       }
//>     }
//>   }
//>   return i;
//> }

// --- A carried zero stays a run-time value in the copy.
// run: opt --passes promote-variables,peel
fn f(n: u32) -> u32 {
  var sum = 0u;
  for (var i = 0u; i < n; i++) { sum += n / i; }
  return sum;
}

//> fn f(n: u32) -> u32 {
//>   var sum = 0u;
//>   if 0u < n {
//>     let v_1 = 0u;
//>     let sum_1 = 0u + n / v_1;
//>     let v_2 = 1u;
//>     let i = 0u + v_2;
//>     {
//>       var i_1 = i;
//>       var sum_2 = sum_1;
//>       var sum_kept = 0u;
//>       loop {
//>         if !(i_1 < n) {
//>           sum = sum_2;
//>           break;
//>         }
//>         let sum_3 = sum_2 + n / i_1;
//>         sum_kept = sum_3;
//>         continuing {
//>           let v_3 = sum_kept;
//>           let i_2 = i_1 + 1u;
//>           i_1 = i_2;
//>           sum_2 = v_3;
//>         }
//>       }
//>     }
//>   } else {
//>     sum = 0u;
//>   }
//>   let sum_4 = sum;
//>   return sum_4;
//> }

// --- A barrier in a callee, a loop with no count, and one that never repeats.
// run: opt --passes peel=-1
fn wait() { workgroupBarrier(); }
fn f(n: u32) {
  for (var i = 0u; i < n; i++) { wait(); }
  for (var i = n; i != 1u; i = i * 3u + 1u) {}
  loop { break; }
}

//> remark: peel: f: it has a barrier, a derivative or a subgroup operation, and no constant trip count
//> remark: peel: f: its trips cannot be counted on entry
//> remark: peel: f: it never repeats
//> unchanged

// --- A filter inside the loop is copied. One on the loop stops the pass.
// run: opt --passes peel
fn f(x: f32) -> f32 {
  var y = x;
  while y < 9.0 {
    @diagnostic(off, derivative_uniformity) { y += dpdx(y); }
  }
  @diagnostic(off, derivative_uniformity) while y < 99.0 { y += dpdx(y); }
  return y;
}

//> remark: peel: f: a diagnostic filter stands on it
//> fn f(x: f32) -> f32 {
//>   var y = x;
//>   if y < 9.0 {
//>     @diagnostic(off, derivative_uniformity) {
//>       y += dpdx(y);
//>     }
//>     while y < 9.0 {
//>       @diagnostic(off, derivative_uniformity) {
//>         y += dpdx(y);
//>       }
//>     }
//>   }
//>   @diagnostic(off, derivative_uniformity) while y < 99.0 {
//>     y += dpdx(y);
//>   }
//>   return y;
//> }
