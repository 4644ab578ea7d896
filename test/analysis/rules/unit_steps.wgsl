// run: analyze
// run: analyze --no-signed-wrap
// Loops with a step of one, and the nearest that hang.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<private> shared_counter: u32;
var<workgroup> raced: u32;

fn up(n: u32) { for (var i = 0u; i < n; i++) { } }  // expect: finite
fn down(n: i32) { for (var i = 9; i > n; i--) { } }  // expect: finite
fn in_body(n: u32) { var i = 0u; while i < n { data[0] = i; i++; } }  // expect: finite
fn two_up() { for (var i = 0u; i < data[0]; i += 2u) { } }  // expect: unknown
fn no_step() { for (var i = 0u; i < data[0]; i += 0u) { } }  // expect: unknown
fn inclusive() { for (var i = 0u; i <= data[0]; i++) { } }  // expect: unknown
fn leaves_when_less() { for (var i = 0u; ; i++) { if i < data[0] { break; } } }  // expect: unknown
fn counts_the_bound(n: u32) { for (var i = 0u; n < data[i]; i++) { } }  // expect: unknown
fn stalls_as_float() { for (var x = 0.0; x < 2e7; x += 1.0) { } }  // expect: unknown
fn races() { for (raced = 0u; raced < 9u; raced++) { } }  // expect: unknown
fn written_twice() { for (var i = 0u; i < 9u; i++) { i = data[0]; } }  // expect: unknown
fn written_after() { var i = 0u; while i < 9u { i++; i = data[0]; } }  // expect: unknown
fn step_in_branch() { var i = 0u; while i < 9u { if data[0] == 0u { i++; } } }  // expect: unknown
fn step_skipped() { var i = 0u; while i < 9u { if data[0] == 0u { continue; } i++; } }  // expect: unknown
fn test_skipped() { for (var i = 0u; ; i++) { if data[0] == 0u { continue; } if i < 9u { } else { break; } } }  // expect: unknown
fn steps_another() { var j = 0u; for (var i = 0u; i < 9u; i = j + 1u) { } }  // expect: can-hang
fn steps_a_stale_copy() { var i = 0u; let was = i; while i < 9u { i = was + 1u; } }  // expect: can-hang
fn tests_a_stale_copy() { var i = 0u; let was = i; while was < 9u { i++; } }  // expect: can-hang
fn declared_inside() { loop { var i = 0u; if i < 9u { } else { break; } i++; } }  // expect: can-hang

fn reset() { shared_counter = data[0]; }
fn callee_writes() { for (shared_counter = 0u; shared_counter < 9u; shared_counter++) { reset(); } }  // expect: unknown
fn reset_through(p: ptr<function, u32>) { *p = data[0]; }
fn callee_is_lent() { for (var i = 0u; i < 9u; i++) { reset_through(&i); } }  // expect: unknown
fn step_in_inner_loop() {
  var i = 0u;
  while i < 9u {  // expect: unknown
    for (var j = 0u; j < data[0]; j++) { i++; }  // expect: finite
  }
}
