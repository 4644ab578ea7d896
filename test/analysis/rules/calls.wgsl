// run: analyze
// What a callee gives or does. Each proof stands beside the nearest loop that it does not hold for.
@group(0) @binding(0) var<storage, read_write> a: array<u32>;
@group(0) @binding(1) var<storage, read_write> b: array<u32>;
@group(0) @binding(2) var<uniform> n: u32;

fn length_of(p: ptr<storage, array<u32>, read_write>) -> u32 { return arrayLength(p); }
fn through(p: ptr<storage, array<u32>, read_write>) -> u32 { return length_of(p) + 2u; }

fn lengths() {
  for (var i = length_of(&a); i != arrayLength(&a); i += 2u) {}  // expect: finite
  for (var i = length_of(&a); i != length_of(&b); i += 2u) {}  // expect: can-hang
  for (var i = through(&a); i != through(&b); i += 2u) {}  // expect: can-hang
}

fn first(p: ptr<uniform, u32>) -> u32 { return *p; }
@group(0) @binding(3) var<uniform> m: u32;

fn uniforms() {
  for (var i = first(&n); i != first(&m); i += 2u) {}  // expect: can-hang
}

fn drop(i: u32) { if i == 3u { discard; } }
fn drop_later(i: u32) { drop(i); }

// A discard may end the invocation, so an entry check would skip a loop that ends.
fn discards() {
  for (var i = 0u; i <= n; i++) {}  // expect: conditional
  for (var i = 0u; i <= n; i++) { if i == 3u { discard; } }  // expect: unknown
  for (var i = 0u; i <= n; i++) { drop_later(i); }  // expect: unknown
  for (var i = 0u; i <= n; i++) {  // expect: unknown
    for (var k = 0u; k < 2u; k++) { discard; }  // expect: finite
  }
  for (var i = 0u; i < n; i++) { discard; }  // expect: finite
}
