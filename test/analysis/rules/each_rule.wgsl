// run: analyze
// One loop for each row of rules.inc, beside the nearest that hangs.
var<workgroup> any_value: u32;

fn float() {
  for (var x = 0.0; x < 24.0; x += 1.0) { }  // expect: finite rule=float
  for (var x = 0.0; x < 2e7; x += 1.0) { }  // expect: can-hang
}

fn monotone() {
  for (var i = 0u; i < any_value; i++) { }  // expect: finite rule=monotone
  for (var i = 0u; i <= any_value; i++) { }  // expect: can-hang
}

fn borrow() {
  var c = vec2u(any_value, any_value);
  while !all(c == vec2u()) { c.x--; c.y -= u32(c.x == 0xffffffffu); }  // expect: finite rule=borrow
  c = vec2u(any_value, any_value);
  while !all(c == vec2u()) { c.x--; c.y -= u32(c.x == 0xffffffffu); c.y |= 1u; }  // expect: can-hang
}

fn stride(n: u32) {
  for (var i = 0u; i != n; i += 3u) { }  // expect: finite rule=stride
  for (var i = 0u; i != n; i += 2u) { }  // expect: conditional rule=stride
}

fn orbit(n: u32, signed: i32) {
  for (var v = n; v != 0u; v /= 10u) { }  // expect: finite rule=orbit
  for (var v = signed; v != 0; v >>= 1u) { }  // expect: conditional rule=orbit
}

fn never_repeats(n: u32) {
  if n < 4u {
    while n > 3u { }  // expect: finite rule=never-repeats
    while n > 2u { }  // expect: can-hang
  }
}

fn witness(n: u32) {
  for (var i = 5u; i != 2u; i = (i + 1u) % 8u) { }  // expect: finite rule=witness
  for (var i = 5u; i != 9u; i = (i + 1u) % 8u) { }  // expect: can-hang
}

fn ring(n: u32) {
  for (var i = 0u; i != n % 48u; i = (i + 5u) % 48u) { }  // expect: finite rule=ring
  for (var i = 0u; i != n % 48u; i = (i + 6u) % 48u) { }  // expect: can-hang
}
