// run: harden --for dawn
// Dawn proves these.
override n = 4;
var<private> sum: i32;
fn plain(start: i32) {
  for (var i = start; i < 8; i++) { sum += i; }
  for (var i = 0; i <= 2 * n; i++) { sum += i; }
  for (var i = 9; ; i = i - 1) { if 0 > i { break; } }
}

//> unchanged
// --- these are left to its counter
var<workgroup> w: u32;
fn no_proof() { while w != 0u {} }
fn never_repeats() { loop { break; } }
fn break_in_switch(n: u32) {
  var i = 0u;
  loop {
    switch i { case 1u: { continue; } default: {} }
    continuing { i++; break if i >= n; }
  }
}
fn step_with_barrier(n: u32) {
  var i = 0u;
  loop {
    if i >= n { break; }
    if i == 1u { continue; }
    continuing { workgroupBarrier(); i++; }
  }
}
fn made_uniform(lane: u32) -> u32 {
  var x = lane;
  var i = 0u;
  loop { x = 0u; continuing { i++; break if i >= 3u; } }
  return x;
}

//> remark: respell-loops: no_proof: left to Dawn's counter
//> remark: respell-loops: never_repeats: left to Dawn's counter: it never repeats
//> remark: respell-loops: break_in_switch: left to Dawn's counter: its step cannot be copied to each `continue`
//> remark: respell-loops: step_with_barrier: left to Dawn's counter: its step cannot be copied to each `continue`
//> remark: respell-loops: made_uniform: left to Dawn's counter: a test at its top could make control flow less uniform
//> unchanged
// --- counted on entry
@group(0) @binding(0) var<uniform> n: u32;
var<private> sum: u32;
fn strided(lane: u32) {
  for (var i = lane; i < n; i += 64u) { if i == 3u { continue; } sum += i; }
}
fn second_exit() {
  for (var i = 0u; i < n; i++) { if sum > 9u { break; } sum += i; }
}
fn known_trips() {
  for (var half = 128u; half > 0u; half >>= 1u) { sum += half; }
}
fn room_above_bound(start: u32) {
  for (var i = start; i < 1000u; i += 3u) { sum += i; }
}

//> @group(0) @binding(0) var<uniform> n: u32;
//> var<private> sum: u32;
//>
//> fn strided(lane: u32) {
//>   {
//>     var i = lane;
//>     let v_1 = n;
//>     for (var left = select(0u, (v_1 - i - 1u) / 64u + 1u, i < v_1); left > 0u; left--) {
//>       if i == 3u {
//>         i += 64u;
//>         continue;
//>       }
//>       sum += i;
//>       i += 64u;
//>     }
//>   }
//> }
//>
//> fn second_exit() {
//>   {
//>     var i = 0u;
//>     let v_1 = n;
//>     for (var left = select(0u, v_1 - i, i < v_1); left > 0u; left--) {
//>       if sum > 9u {
//>         break;
//>       }
//>       sum += i;
//>       i++;
//>     }
//>   }
//> }
//>
//> fn known_trips() {
//>   {
//>     var half = 128u;
//>     for (var left = 8u; left > 0u; left--) {
//>       sum += half;
//>       half >>= 1u;
//>     }
//>   }
//> }
//>
//> fn room_above_bound(start: u32) {
//>   {
//>     var i = start;
//>     for (var left = select(0u, (1000u - i - 1u) / 3u + 1u, i < 1000u); left > 0u; left--) {
//>       sum += i;
//>       i += 3u;
//>     }
//>   }
//> }
// --- the test's binding stays in the interface
@group(0) @binding(0) var<uniform> n: u32;
fn f() {
  for (var i = 0u; i < 4u + (n & 0u); i += 2u) {}
}

//> @group(0) @binding(0) var<uniform> n: u32;
//>
//> fn f() {
//>   {
//>     var i = 0u;
//>     for (var left = 2u; left > 0u; left--) {
//>       _ = n;
//>       i += 2u;
//>     }
//>   }
//> }
// --- capped
var<private> sum: u32;
fn may_wrap_past_bound(n: u32) {
  for (var i = 0u; i < n; i += 3u) { sum += i; }
}
fn conditional(n: u32, step: u32) {
  for (var i = 0u; i < n; i += step) { sum += i; }
}
fn entered_once_more(v: u32) -> u32 {
  var x = v;
  loop {
    sum++;
    if x == 0u { return sum; }
    x >>= 1u;
  }
}

//> var<private> sum: u32;
//>
//> fn may_wrap_past_bound(n: u32) {
//>   {
//>     var i = 0u;
//>     for (var left = 1431655765u; left > 0u; left--) {
//>       if !(i < n) {
//>         break;
//>       }
//>       sum += i;
//>       i += 3u;
//>     }
//>   }
//> }
//>
//> fn conditional(n: u32, step: u32) {
//>   {
//>     var i = 0u;
//>     for (var left = select(0u, 4294967295u, (step | (0u - step)) >= n); left > 0u; left--) {
//>       if !(i < n) {
//>         break;
//>       }
//>       sum += i;
//>       i += step;
//>     }
//>   }
//> }
//>
//> fn entered_once_more(v: u32) -> u32 {
//>   var x = v;
//>   for (var left = 33u; left > 0u; left--) {
//>     sum++;
//>     if x == 0u {
//>       return sum;
//>     }
//>     x >>= 1u;
//>   }
//>   return 0u;
//> }
// --- in rounds
@group(0) @binding(0) var<storage> keys: array<u32>;
fn merge(m: u32, n: u32) -> u32 {
  var i = 0u;
  var j = 0u;
  while i < m && j < n {
    if keys[i] < keys[j] { i++; } else { j++; }
  }
  return i;
}

//> @group(0) @binding(0) var<storage, read> keys: array<u32>;
//>
//> fn merge(m: u32, n: u32) -> u32 {
//>   var i = 0u;
//>   var j = 0u;
//>   for (var rounds = 4294967295u; rounds > 0u; rounds--) {
//>     var done = false;
//>     for (var left = 4294967295u; left > 0u; left--) {
//>       if !(i < m && j < n) {
//>         done = true;
//>         break;
//>       }
//>       if keys[i] < keys[j] {
//>         i++;
//>       } else {
//>         j++;
//>       }
//>     }
//>     if done {
//>       break;
//>     }
//>   }
//>   return i;
//> }
// --- two tests in one comparison: `d` comes to 0 within 32 trips, but `i` may be what ends it
fn hidden_second_test(m: u32, n: u32) -> u32 {
  var d = 1u;
  var i = 0u;
  while u32(d < m && i <= n) != 0u { d *= 2u; i++; }
  return i;
}

//> fn hidden_second_test(m: u32, n: u32) -> u32 {
//>   var d = 1u;
//>   var i = 0u;
//>   for (var left = select(0u, 4294967295u, (m <= 2147483648u) | (n < 4294967295u)); left > 0u; left--) {
//>     if !(u32(d < m && i <= n) != 0u) {
//>       break;
//>     }
//>     d *= 2u;
//>     i++;
//>   }
//>   return i;
//> }

// --- Dawn proves these too
override one = 1u;
var<private> sum: u32;
fn plain() {
  for (var i = 0u; i < 8u; i += one) { sum += i; }
  for (var i = 0u; i < 8u; i++) { _ = &i; }
}

//> unchanged
