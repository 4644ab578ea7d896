// run: analyze
// Loops that end by a relation between values, each before the nearest that hangs.
var<workgroup> any_value: u32;
var<private> cursor: u32;

fn halving(n: u32, s: i32, size: vec2u) {
  for (var w = n; w > 1u; w -= w / 2u) { }  // expect: finite
  for (var w = n; w > 1u; w -= w / 3u) { }  // expect: can-hang (2)
  for (var w = s; w > 1; w = w / 2 + w % 2) { }  // expect: finite
  for (var w = s; w != 0; w = w / 2 + w % 2) { }  // expect: can-hang (1)
  for (var w = n; w > 1u; w = (w + 255u) / 256u) { }  // expect: finite
  for (var w = n; w > 1u; w = (w + 511u) / 256u) { }  // expect: can-hang (2)
  for (var w = n; w > 1u; w = select(w / 2u, w / 2u + 1u, w % 2u == 1u)) { }  // expect: finite
  for (var w = n; w > 1u; w = select(w / 2u, w / 2u + 1u, w % 2u == 0u)) { }  // expect: can-hang (2)
  for (var v = size; any(v > vec2u(1)); v = max(v / 2u, vec2u(1))) { }  // expect: finite
  for (var v = size; any(v > vec2u(1)); v = max(v / 2u, vec2u(1, 2))) { }  // expect: can-hang
  for (var v = size; v.x > 1u || v.y > 1u; v = (v - 1u) / 2u + 1u) { }  // expect: can-hang (0 and 1)
}

fn either_side_is_long(size: vec2u) {
  for (var v = size; max(v.x, v.y) > 1u; v /= 2u) { }  // expect: finite
  for (var v = size; max(v.x, v.y) > 1u; v.x /= 2u) { }  // expect: can-hang
  for (var v = size; (v.x | v.y) != 0u; v /= 2u) { }  // expect: finite
  for (var v = size; (v.x | v.y) != 1u; v /= 2u) { }  // expect: can-hang
}

fn one_follows_another(n: u32, m: u32) {
  var i = 0u;
  for (var left = n; left > 0u; left = n - i) { i++; }  // expect: finite
  i = 0u;
  for (var left = n; left > 0u; left = n - i) { i += 2u; }  // expect: can-hang (odd n)
  // The relation holds only from the second trip on.
  var w = n;
  for (var pairs = m; pairs > 0u; pairs = w >> 1u) { w = pairs + (w & 1u); }  // expect: finite max=4294967297 (each w, and the first trip)
  w = n;
  for (var pairs = m; pairs > 0u; pairs = w >> 1u) { w = pairs + (w & 2u); }  // expect: can-hang (3)
}

fn gaps(n: u32) {
  var lo = -1;
  var hi = i32(n & 0xffffu);
  while hi - lo > 1 {  // expect: finite
    let middle = lo + (hi - lo) / 2;
    if any_value > 0u { lo = middle; } else { hi = middle; }
  }
  var a = 0u;
  var b = n;
  while b - a > 1u {  // expect: can-hang (the sum wraps)
    let middle = (a + b) / 2u;
    if any_value > 0u { a = middle; } else { b = middle; }
  }
}

fn gaps_in_any_order(p: u32, q: u32) {
  var lo = p;
  var hi = q;
  while hi - lo > 1u {  // expect: finite max=4294967294
    let middle = lo + (hi - lo) / 2u;
    if any_value > 0u { lo = middle; } else { hi = middle; }
  }
  lo = p;
  hi = q;
  while hi - lo > 0u {  // expect: can-hang
    let middle = lo + (hi - lo) / 2u;
    if any_value > 0u { lo = middle; } else { hi = middle; }
  }
}

fn digits(width: u32, height: u32) {
  var x = 0u;
  var y = 0u;
  loop {  // expect: finite
    x++;
    if x == width { x = 0u; y++; if y == height { break; } }
  }
  loop {  // expect: can-hang (y steps past an odd height)
    x++;
    if x == width { x = 0u; y += 2u; if y == height { break; } }
  }
  loop {  // expect: can-hang (y steps past the height unseen)
    x++;
    if x == width { x = 0u; y++; if any_value > 0u && y == height { break; } }
  }
}

fn rings(hash: u32, size: u32) {
  let home = hash % size;
  var slot = home;
  loop { slot = (slot + 1u) % size; if slot == home { break; } }  // expect: finite rule=ring
  loop { slot = (slot + 1u) % size; if slot == hash { break; } }  // expect: can-hang
  for (var i = size; i != (hash & 63u); i = (i + 7u) & 63u) { }  // expect: finite rule=ring
  for (var i = size; i != (hash & 61u); i = (i + 1u) & 61u) { }  // expect: can-hang
  for (var i = size; i != hash % 9u; i = select(i + 1u, 0u, i + 1u >= 9u)) { }  // expect: finite rule=ring
  for (var i = size; i != hash % 9u; i = select(i + 1u, 0u, i + 1u >= 8u)) { }  // expect: can-hang
  for (var i = size; i != hash % 9u; i = select(i + 1u, 1u, i + 1u >= 9u)) { }  // expect: can-hang
  for (var i = size; i != hash % 9u; i = select(i - 1u, 8u, i == 0u)) { }  // expect: finite rule=ring
  for (var i = size; i != hash % 9u; i = select(i - 1u, 7u, i == 0u)) { }  // expect: can-hang
  for (var i = i32(size); i != i32(hash % 9u); i = (i + 2) % 9) { }  // expect: finite rule=ring
  for (var i = i32(size); i != i32(hash) % 9; i = (i + 2) % 9) { }  // expect: can-hang
}

fn inner_loops(n: u32, m: u32) {
  var i = 0u;
  while i < n {  // expect: finite
    for (var k = 0u; k < 4u && i < n; k++) { i++; }  // expect: finite
  }
  i = 0u;
  while i < n {  // expect: can-hang (m = 0)
    for (var k = 0u; k < m && i < n; k++) { i++; }  // expect: finite
  }
  i = 0u;
  let odd = m | 1u;
  while i < n {  // expect: finite rule=stride
    for (var k = 0u; k < odd; k++) { i++; }  // expect: finite
  }
  i = 0u;
  while i < n {  // expect: can-hang (m = 0)
    for (var k = 0u; k < m; k++) { i++; }  // expect: finite
  }
  i = 0u;
  while i < (n & ~3u) {  // expect: can-hang
    for (var k = 0u; k < 4u; k++) { if any_value > 0u { break; } i++; }  // expect: finite
  }
}

fn runs(n: u32) {
  for (var i = 0u; i < n; ) {  // expect: finite
    let first = i;
    while i < n && any_value > 0u { i++; }  // expect: finite
    if i == first { i++; }
  }
  for (var i = 0u; i < n; ) {  // expect: can-hang
    let first = i;
    while i < n && any_value > 0u { i++; }  // expect: finite
    if i != first { i++; }
  }
}

struct Step { found: bool, value: u32 }
fn step_on(stop: u32) -> Step {
  loop {  // expect: finite
    if cursor >= stop { return Step(false, 0u); }
    cursor++;
    if any_value > 0u { return Step(true, cursor); }
  }
}
fn step_or_stay(stop: u32) -> bool {
  if cursor >= stop { return false; }
  if any_value > 0u { cursor++; }
  return true;
}
fn skip_on(start: u32, stop: u32) -> u32 {
  var at = start;
  while at < stop && any_value > 0u { at++; }  // expect: finite
  return at;
}
fn callees(n: u32) {
  while step_on(n).found { }  // expect: finite
  while !step_on(n).found { }  // expect: can-hang
  while step_or_stay(n) { }  // expect: can-hang
  for (var i = 0u; i < n; i = skip_on(i + 1u, n)) { }  // expect: finite
  for (var i = 0u; i < n; i = skip_on(i, n)) { }  // expect: can-hang
}

fn several_tests(s: u32, n: u32, m: u32, go: bool) {
  for (var i = s; go && i <= n; i++) { }  // expect: conditional
  for (var i = s; go || i <= n; i++) { }  // expect: unknown
  for (var i = s; i < n; i += 8u) { if i == m { return; } }  // expect: conditional
  for (var i = s; i < n; i += 8u) { if i == any_value { return; } }  // expect: unknown
  var d = 1u;
  for (var i = s; i <= n && d < m; i++) { d *= 2u; }  // expect: conditional
  if n < 100u || m < 100u {
    for (var i = s; i < n && i < m; i += 8u) { }  // expect: finite rule=stride
    for (var i = s; i < n; i += 8u) { }  // expect: conditional
  }
}

// The entry check of two counters that meet may be written from either's side.
fn either_side(p: u32, q: u32) {
  var a = p;
  var b = q;
  if ((p - q) & 1u) == 0u { while a != b { a++; b--; } }  // expect: finite rule=stride
  a = p;
  b = q;
  if ((q - p) & 1u) == 0u { while a != b { a++; b--; } }  // expect: finite rule=stride
  a = p;
  b = q;
  if ((q - p) & 1u) == 0u { while a != b { a += 2u; b -= 2u; } }  // expect: conditional
}

fn cases_that_leave(n: u32) {
  for (var i = 0u; ; i++) {  // expect: finite
    switch i - n { case 0u: { return; } case 1u: { } default: { } }
  }
}
fn cases_that_may_stay(n: u32) {
  for (var i = 0u; ; i++) {  // expect: can-hang
    switch i - n { case 0u: { if any_value > 0u { return; } } case 1u: { } default: { } }
  }
}
