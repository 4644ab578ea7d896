// run: opt --passes simplify-loop-conditions
// A `continue` still runs the step and the test, once.
var<private> count: u32;
fn more(i: u32) -> bool { count++; return i < 4u; }
fn f() {
  for (var i = 0u; more(i); i++) {
    if i == 1u { continue; }
    if i == 3u { break; }
    count += 10u;
  }
}

//> var<private> count: u32;
//>
//> fn more(i: u32) -> bool {
//>   count++;
//>   return i < 4u;
//> }
//>
//> fn f() {
//>   var i = 0u;
//>   var go = more(i);
//>   while go {
//>     if !(i == 1u) {
//>       if i == 3u {
//>         break;
//>       }
//>       count += 10u;
//>     }
//>     i++;
//>     go = more(i);
//>   }
//> }

// --- So does one in a `switch`.
var<private> count: u32;
fn f(n: u32) {
  for (var i = 0u; i < n && count < 9u; i++) {
    switch i { case 1u: { continue; } default: {} }
    if count == 5u { break; }
    count++;
  }
}

//> var<private> count: u32;
//>
//> fn f(n: u32) {
//>   var i = 0u;
//>   var go = i < n && count < 9u;
//>   while go {
//>     let v_1 = i;
//>     var leaves = false;
//>     loop {
//>       switch v_1 {
//>         case 1u: {
//>           continue;
//>         }
//>         default: {
//>         }
//>       }
//>       if count == 5u {
//>         leaves = true;
//>         break;
//>       }
//>       count++;
//>       leaves = false;
//>       break;
//>       continuing {
//>         leaves = false;
//>         break if true;
//>       }
//>     }
//>     if leaves {
//>       break;
//>     }
//>     i++;
//>     go = i < n && count < 9u;
//>   }
//> }

// --- A `while`, and a bottom-tested loop.
fn f(v: vec4<u32>, a: array<u32, 2>) {
  var i = 0u;
  while v[i] < 3u { i++; }
  loop {
    if i == 7u { continue; }
    i += 2u;
    continuing { i++; break if a[1] < i; }
  }
}

//> fn f(v: vec4u, a: array<u32, 2>) {
//>   var i = 0u;
//>   var go = v[i] < 3u;
//>   while go {
//>     i++;
//>     go = v[i] < 3u;
//>   }
//>   {
//>     var done_kept = false;
//>     loop {
//>       if !(i == 7u) {
//>         i += 2u;
//>       }
//>       i++;
//>       let done = a[1] < i;
//>       done_kept = done;
//>       continuing {
//>         break if done_kept;
//>       }
//>     }
//>   }
//> }

// --- Tests at both ends: the top one does not run after the last trip.
var<private> count: u32;
fn more() -> bool { count++; return count < 4u; }
fn f(n: u32) {
  loop {
    if !more() { break; }
    continuing { break if count == n; }
  }
}

//> var<private> count: u32;
//>
//> fn more() -> bool {
//>   count++;
//>   return count < 4u;
//> }
//>
//> fn f(n: u32) {
//>   var done = !more();
//>   loop {
//>     if done {
//>       break;
//>     }
//>     if count == n {
//>       break;
//>     }
//>     done = !more();
//>   }
//> }

// --- Only the step is complex.
var<workgroup> next: atomic<u32>;
fn f(n: u32) {
  for (var i = 0u; i < n; i = atomicAdd(&next, 1u)) {}
}

//> var<workgroup> next: atomic<u32>;
//>
//> fn f(n: u32) {
//>   var i = 0u;
//>   var go = i < n;
//>   while go {
//>     i = atomicAdd(&next, 1u);
//>     go = i < n;
//>   }
//> }

// --- A call without effects is plain, and so is whatever the body holds.
fn twice(x: u32) -> u32 { var y = x; y += x; return y; }
fn f(n: u32, v: vec4<u32>) {
  for (var i = 0u; twice(i) < n; i++) { if i > 1u && v[i] == 0u { break; } }
}

//> remark: simplify-loop-conditions: f: its test and its step are plain already
//> unchanged

// --- The caller chooses the patterns.
// run: opt --passes simplify-loop-conditions --patterns array_values,calls_with_effects
fn f(n: u32, v: vec4<u32>) {
  for (var i = 0u; i < n && v[i] > 0u; i++) {}
}

//> remark: simplify-loop-conditions: f: its test and its step are plain already
//> unchanged

// --- Carried values.
// run: opt --passes promote-variables,simplify-loop-conditions
fn f(n: u32) -> u32 {
  var sum = 0u;
  for (var i = 0u; i < n && 9u / i > sum; i++) {
    if i == 2u { continue; }
    sum += i;
  }
  return sum;
}

//> fn f(n: u32) -> u32 {
//>   var v_1 = 0u < n;
//>   if v_1 {
//>     let v_2 = 0u;
//>     v_1 = 9u / v_2 > 0u;
//>   }
//>   var go = v_1;
//>   var sum = 0u;
//>   {
//>     var i = 0u;
//>     var i_kept = 0u;
//>     var sum_kept = 0u;
//>     loop {
//>       if !go {
//>         break;
//>       }
//>       var i_1 = 0u;
//>       var sum_1 = 0u;
//>       if i == 2u {
//>         let v_3 = sum;
//>         i_1 = i;
//>         sum_1 = v_3;
//>       } else {
//>         let sum_2 = sum + i;
//>         i_1 = i;
//>         sum_1 = sum_2;
//>       }
//>       let i_2 = i_1;
//>       let sum_3 = sum_1;
//>       sum_kept = sum_3;
//>       let i_3 = i_2 + 1u;
//>       i_kept = i_3;
//>       go = i_3 < n && 9u / i_3 > sum_3;
//>       continuing {
//>         let v_4 = sum_kept;
//>         i = i_kept;
//>         sum = v_4;
//>       }
//>     }
//>   }
//>   return sum;
//> }

// --- A step that never runs stays where it is.
// run: opt --passes simplify-loop-conditions
fn f(n: u32) {
  for (var i = 0u; i < n && n < 9u; i++) { break; }
}

//> remark: simplify-loop-conditions: f: it never repeats
//> unchanged
