// run: opt --to ir
// --- the three loops
fn f(n: u32) {
  for (var i = 0u; i < n; i += 2) { if i == 4 { continue; } }
  while n > 0 { break; }
  loop { let done = n == 0; continuing { break if done; } }
}
// --- branches that do not fall through
fn f(n: i32) -> i32 {
  switch n { case 1, default, 2 { break; } case 3 { return 0; } }
  if n < 0 { return -1; } else if n > 0 { return 1; } else { return 0; }
}
// --- unreachable code is dropped, and what it names stays in use
@group(0) @binding(0) var t: texture_2d<f32>;
@group(0) @binding(1) var<uniform> direct: u32;
@group(0) @binding(2) var<uniform> indirect: u32;
@group(0) @binding(3) var<uniform> live: u32;
override folded: bool;
fn leaf() { _ = indirect; }
fn pure() {}
fn helper(image: texture_2d<f32>) { leaf(); pure(); }
@fragment fn main() {
  const never = false && folded;
  for (;; _ = direct) { _ = live; return; }
  while live > 0 { helper(t); }
}
// --- each diagnostic filter keeps its scope
diagnostic(warning, derivative_uniformity);
@diagnostic(info, derivative_uniformity) fn f(b: bool) {
  @diagnostic(off, derivative_uniformity) { _ = dpdx(1.0); }
  @diagnostic(off, derivative_uniformity) if b { } else @diagnostic(error, vendor.rule) { }
  while b @diagnostic(off, derivative_uniformity) { }
}
