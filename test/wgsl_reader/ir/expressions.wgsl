// run: opt --to ir
// --- a chain of accesses is one instruction, and operands are loaded from left to right
struct S { a: array<vec3f, 4>, n: u32 }
@group(0) @binding(0) var<storage, read_write> s: array<S>;
fn next() -> u32 { s[0].n++; return 1; }
fn f(i: u32, value: S) {
  s[i].a[s[1].n + next()].y += value.a[i].z * f32(next());
  let p = &s[i].a[0];
  *p = p.zyx;
}
// --- constants are folded as abstract numbers, and converted once
const big = 1 << 40;
const table = array(1, 2.5);
fn f(i: u32) -> f32 {
  let a = big >> 38;
  let b: u32 = -(-3);
  let c = vec3(vec2(1), -0.5).zx;
  let d = bitcast<u32>(vec2(1, -2));
  let e = u32(i);
  return table[i] + table[0];
}
// --- && and || evaluate their right side only if needed
fn g() -> bool { return true; }
fn f(a: bool) {
  let b = (a || g()) && !a;
  let settled = false && 1 / 0 == 0;
  let open = true && g();
}
// --- assignments to swizzles write only their lanes
fn f(w: vec3i, i: u32) {
  var v: vec3i;
  v.zx = w.xy;
  v.yzx = w;
  v.zy.x += 1;
  v.zy[i] = 2;
}
// --- override expressions at module scope are in the root block
@id(3) override n: u32;
override wide = n != 0 && 64 / n > 2;
var<workgroup> tile: array<f32, n * 2>;
var<private> start = vec2(n, 1);
@compute @workgroup_size(n + 1) fn main() { tile[n - 1] = 1; }
