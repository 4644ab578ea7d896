// run: harden
// A finite loop is left alone, a conditional one is tested once, and any other gets the counter.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
fn f(n: u32) {
  for (var i = 0u; i < n; i++) { data[i] = 0u; }
  for (var i = n / 2u; i < n; i += 64u) { data[i] = 0u; }
  for (var node = n; node != 0u; node = data[node]) { }
}

// --- The check and the loop share one read of a bound that might differ each time.
@group(0) @binding(0) var<storage> ends: array<u32>;
fn f(row: u32) {
  for (var i = 0u; i <= ends[row]; i++) { }
  for (var i = 0u; i != ends[row]; i++) { }
}

// --- The check makes no override expression.
override STEP: i32;
fn f() { for (var i = 99; i > 0; i -= STEP) { } }

// --- The end of a function becomes reachable, and names do not clash.
fn f(start: u32) -> vec2u {
  var loop_budget = start;
  loop { if loop_budget == 1u { return vec2(start); } loop_budget = loop_budget * loop_budget; }
}
fn g(n: u32) -> u32 {
  var i = 0u;
  loop { if i >= n { return i; } i += 8u; }
}

// --- A loop in a continuing block.
fn f(n: u32) {
  var k = n;
  loop { continuing { while k > 9u { k = k * k; } break if k == 1u; } }
}

// --- Without entry checks, and with a small budget.
// run: harden --no-entry-checks --counter-start 4294967301
fn f(n: u32) { for (var i = 0u; i <= n; i++) { } }

// --- Hardening twice adds nothing, with results and block parameters too.
// run: opt --passes promote-variables,prevent-infinite-loops,prevent-infinite-loops --to ir
fn f(n: u32) -> u32 {
  var i = 0u;
  while i <= n { i++; }
  while i != 1u { i = i * i; }
  return i;
}
