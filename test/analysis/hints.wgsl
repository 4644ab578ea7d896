// run: analyze
// Each kind of hint: a loop that can hang, and then that loop after following its hint.
// hints_test.py checks the words, and that the second needs a cheaper guard.
var<workgroup> shared_word: u32;
@group(0) @binding(0) var<storage> table: array<u32>;
fn restart(at: ptr<function, i32>) { if *at == 5 { *at = 0; } }

// A bound that is included.
fn before_1(n: i32) {
  // hint: never ends when n >= 2147483647; use min(n, 2147483646) as the bound
  for (var i = 0; i <= n; i++) {}  // expect: conditional
}
fn after_1(n: i32) {
  for (var i = 0; i <= min(n, 2147483646); i++) {}  // expect: finite
}

// A step that jumps the bound.
fn before_2(s: u32, n: u32) {
  // hint: never ends when n > (i | 4294967040); use min(n, 4294967040) as the bound
  for (var i = s; i < n; i += 256u) {}  // expect: conditional
}
fn after_2(s: u32, n: u32) {
  for (var i = s; i < min(n, 4294967040); i += 256u) {}  // expect: finite
}

// A falling counter.
fn before_3(s: u32, n: u32) {
  // hint: never ends when n <= (i & 3); use max(n, 4) as the bound
  for (var i = s; i >= n; i -= 4u) {}  // expect: conditional
}
fn after_3(s: u32, n: u32) {
  for (var i = s; i >= max(n, 4); i -= 4u) {}  // expect: finite
}

// A step and a bound that may be anything.
fn before_4(n: u32, by: u32) {
  // hint: never ends when n > (by | (0 - by)); use clamp(by, 1, 16777216) as the step, and use min(n, 4278190080) as the bound
  for (var i = 0u; i < n; i += by) {}  // expect: conditional
}
fn after_4(n: u32, by: u32) {
  for (var i = 0u; i < min(n, 4278190080); i += clamp(by, 1, 16777216)) {}  // expect: finite
}

// Only the step is at fault.
fn before_5(by: u32) {
  // hint: never ends when ((by & 7) | (0 - (by & 7))) < 100; use max(by & 7, 1) as the step
  for (var i = 0u; i < 100u; i += by & 7u) {}  // expect: conditional
}
fn after_5(by: u32) {
  for (var i = 0u; i < 100u; i += max(by & 7u, 1)) {}  // expect: finite
}

// The step is at fault, and there is a second exit.
fn before_6(by: i32) {
  // hint: the step may leave i where it is, or move it away from its bound on line +0; use clamp(by, 1, 2147483548) as the step
  for (var i = 0; i < 100; i += by) {  // expect: unknown
    if shared_word == 0 { break; }
  }
}
fn after_6(by: i32) {
  for (var i = 0; i < 100; i += clamp(by, 1, 2147483548)) {  // expect: finite
    if shared_word == 0 { break; }
  }
}

// A step that changes.
fn before_7() {
  // hint: the step may leave i where it is, or move it away from its bound on line +0; use clamp(shared_word, 1, 4294967196) as the step
  for (var i = 0u; i < 100u; i += shared_word) {}  // expect: unknown
}
fn after_7() {
  for (var i = 0u; i < 100u; i += clamp(shared_word, 1, 4294967196)) {}  // expect: finite
}

// A negative step.
fn before_8(by: i32) {
  // hint: never ends when ((((by | (0 - by)) ^ -1) & 100) | ((by | (0 - by)) & -2147483648)) > 0; use min(by, -1) as the step
  for (var i = 100; i > 0; i += by) {}  // expect: conditional
}
fn after_8(by: i32) {
  for (var i = 100; i > 0; i += min(by, -1)) {}  // expect: finite
}

// A bound that changes.
fn before_9() {
  // hint: i may wrap past its bound on line +0, which may change between trips; use min(shared_word, 4294967294) as the bound
  for (var i = 0u; i <= shared_word; i++) {}  // expect: unknown
}
fn after_9() {
  for (var i = 0u; i <= min(shared_word, 4294967294); i++) {}  // expect: finite
}

// A second exit, beside a float that is no counter.
fn before_10(n: i32, t: ptr<function, f32>) {
  // hint: i may wrap past its bound, and a second way out on line +1 rules out an entry check; use min(n, 2147483646) as the bound
  for (var i = 0; i <= n; i++) {  // expect: unknown
    *t += 0.5; if *t > 9.0 { break; }
  }
}
fn after_10(n: i32, t: ptr<function, f32>) {
  for (var i = 0; i <= min(n, 2147483646); i++) {  // expect: finite
    *t += 0.5; if *t > 9.0 { break; }
  }
}

// A test for equality.
fn before_11(n: u32) {
  // hint: never ends when (n & 1) != 0; go on while i < the bound, and use min(n, 4294967294) as the bound
  for (var i = 0u; i != n; i += 2u) {}  // expect: conditional
}
fn after_11(n: u32) {
  for (var i = 0u; i < min(n, 4294967294); i += 2u) {}  // expect: finite
}

// A test that never fails.
fn before_12() {
  // hint: i never comes to a value that fails the test on line +0; make the bound of i at least 1
  for (var i = 3u; i >= 0u; i--) {}  // expect: unknown
}
fn after_12() {
  for (var i = 3u; i >= 1u; i--) {}  // expect: finite
}

// A counter that doubles.
fn before_13(s: u32, n: u32) {
  // hint: never ends for some values of n; make the start of d at least 1, and use min(n, 2147483648) as the bound
  for (var d = s; d < n; d *= 2u) {}  // expect: conditional
}
fn after_13(s: u32, n: u32) {
  for (var d = max(s, 1u); d < min(n, 2147483648); d *= 2u) {}  // expect: finite
}

// A shift that may be none.
fn before_14(x: u32, k: u32) {
  // hint: never ends when (k & 31) <= 0 and v > 0; use clamp(k, 1, 31) as the step
  for (var v = x; v > 0u; v >>= k) {}  // expect: conditional
}
fn after_14(x: u32, k: u32) {
  for (var v = x; v > 0u; v >>= clamp(k, 1, 31)) {}  // expect: finite
}

// A negative number that is shifted.
fn before_15(x: i32) {
  // hint: never ends when (v >> 31) != 0 and v != 0; go on while v > the bound
  for (var v = x; v != 0; v >>= 1u) {}  // expect: conditional
}
fn after_15(x: i32) {
  for (var v = x; v > 0; v >>= 1u) {}  // expect: finite
}

// A midpoint that wraps.
fn before_16(n: u32) {
  var lo = 0u; var hi = n;
  // hint: lo + hi may wrap, which puts the midpoint outside the range; write lo + (hi - lo) / 2
  while lo < hi {  // expect: unknown
    let mid = (lo + hi) / 2u; if table[mid] < 7u { lo = mid + 1u; } else { hi = mid; }
  }
}
fn after_16(n: u32) {
  var lo = 0u; var hi = n;
  while lo < hi {  // expect: finite
    let mid = lo + (hi - lo) / 2; if table[mid] < 7u { lo = mid + 1u; } else { hi = mid; }
  }
}

// The same, of a closed and signed range.
fn before_17(s: i32, n: i32) {
  var lo = s; var hi = n - 1;
  // hint: lo + hi may wrap, which puts the midpoint outside the range; write lo + (hi - lo) / 2, and go on while lo < hi, with hi just past the range, and make the start of lo at least 0
  while lo <= hi {  // expect: unknown
    let mid = (lo + hi) >> 1u; if table[mid] < 7u { lo = mid + 1; } else { hi = mid - 1; }
  }
}
fn after_17(s: i32, n: i32) {
  var lo = max(s, 0); var hi = n;
  while lo < hi {  // expect: finite
    let mid = lo + (hi - lo) / 2; if table[mid] < 7u { lo = mid + 1; } else { hi = mid; }
  }
}

// A bound that two reads may disagree on.
fn before_18(k: u32) {
  // hint: ends if table[k] is evaluated only once; put it in a let before the loop
  for (var i = 0u; i != table[k]; i++) {}  // expect: conditional
}
fn after_18(k: u32) {
  let n = table[k];
  for (var i = 0u; i != n; i++) {}  // expect: finite
}

// A float.
fn before_19(end: f32) {
  // hint: rounding or a NaN may keep x from its bound on line +0; count the trips in a new u32 and leave at a limit, such as 65536
  for (var x = 0.0; x < end; x += 0.5) {}  // expect: unknown
}
fn after_19(end: f32) {
  var trips = 0u;
  for (var x = 0.0; x < end; x += 0.5) {  // expect: finite
    trips++; if trips == 65536u { break; }
  }
}

// Shared memory.
fn before_20() {
  // hint: the exit depends on memory, read on line +0, that other invocations may write; count the trips in a new u32 and leave at a limit, such as 65536
  while shared_word != 0u {}  // expect: unknown
}
fn after_20() {
  var trips = 0u;
  while shared_word != 0u {  // expect: finite
    trips++; if trips == 65536u { break; }
  }
}

// No counter.
fn before_21(stop: bool) {
  // hint: the exit on line +1 depends on no counter; count the trips in a new u32 and leave at a limit, such as 65536
  loop {  // expect: unknown
    if stop { break; }
  }
}
fn after_21(stop: bool) {
  var trips = 0u;
  loop {  // expect: finite
    trips++; if trips == 65536u { break; } if stop { break; }
  }
}

// No progress.
fn before_22(s: u32) {
  var node = s;
  // hint: node may stay, go back or wrap without failing the test on line +0; count the trips in a new u32 and leave at a limit, such as 65536
  while node != 0u {  // expect: unknown
    node = table[node];
  }
}
fn after_22(s: u32) {
  var trips = 0u; var node = s;
  while node != 0u {  // expect: finite
    trips++; if trips == 65536u { break; } node = table[node];
  }
}

// A test that a trip can skip.
fn before_23(skip: bool) {
  // hint: a trip can go round the exit on line +1; count the trips in a new u32 and leave at a limit, such as 65536
  for (var i = 0u; ; i++) {  // expect: unknown
    if !skip { if i > 9u { break; } }
  }
}
fn after_23(skip: bool) {
  var trips = 0u;
  for (var i = 0u; ; i++) {  // expect: finite
    trips++; if trips == 65536u { break; } if !skip { if i > 9u { break; } }
  }
}

// A counter that a call writes.
fn before_24() {
  // hint: the call or store on line +1 may change i; count the trips in a new u32 and leave at a limit, such as 65536
  for (var i = 0; i < 9; i++) {  // expect: unknown
    restart(&i);
  }
}
fn after_24() {
  var trips = 0u;
  for (var i = 0; i < 9; i++) {  // expect: finite
    trips++; if trips == 65536u { break; } restart(&i);
  }
}

// A midpoint that wraps, between two ends that are both left out.
fn before_25(n: u32) {
  var lo = 0u; var hi = n;
  // hint: lo + hi may wrap, which puts the midpoint outside the range; write lo + (hi - lo) / 2
  while hi - lo > 1u {  // expect: unknown
    let mid = (lo + hi) / 2u; if table[mid] < 7u { lo = mid; } else { hi = mid; }
  }
}
fn after_25(n: u32) {
  var lo = 0u; var hi = n;
  while hi - lo > 1u {  // expect: finite
    let mid = lo + (hi - lo) / 2; if table[mid] < 7u { lo = mid; } else { hi = mid; }
  }
}
