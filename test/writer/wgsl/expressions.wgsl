// run: opt
// Parentheses stand only where WGSL needs them.
fn operators(a: i32, b: i32, c: i32, u: u32, p: bool, q: bool) {
  _ = (a + b) * c + (a * b) - (b - c);
  _ = (a & b) | (c ^ a ^ b);
  _ = ((a + b) << u) >> (u + 1u);
  _ = (a < b) == (b < c);
  _ = -(-a) - (-1) + ~(~a) + -(a + b);
  _ = (p && q && a < b) || (!p && (q || !(!q)));
  _ = p && (q && p);
  _ = (p & q) || (p | q);
}

//> fn operators(a: i32, b: i32, c: i32, u: u32, p: bool, q: bool) {
//>   _ = (a + b) * c + a * b - (b - c);
//>   _ = (a & b) | (c ^ a ^ b);
//>   _ = ((a + b) << u) >> (u + 1u);
//>   _ = (a < b) == (b < c);
//>   _ = - -a - -1 + ~~a + -(a + b);
//>   _ = (p && q && a < b) || (!p && (q || !!q));
//>   _ = p && (q && p);
//>   _ = (p & q) || (p | q);
//> }
// ---
// Without its parentheses, each of these would hold a template list.
fn both(p: bool, q: bool) {}
fn templates(a: u32, b: u32, p: bool) {
  both((a < b), b > a);
  both((p && a < b), b >= a);
  _ = a < (b >> a);
  _ = vec2((a < b), (a >> b) == 0u);
}

//> fn both(p: bool, q: bool) {
//> }
//>
//> fn templates(a: u32, b: u32, p: bool) {
//>   both((a < b), b > a);
//>   both((p && a < b), b >= a);
//>   _ = a < (b >> a);
//>   _ = vec2<bool>((a < b), (a >> b) == 0u);
//> }
// ---
// Calls, loads and stores keep their order.
var<private> n: i32;
var<private> grid: array<array<vec4i, 4>, 4>;
fn next() -> i32 { n++; return n; }
@must_use fn needed() -> i32 { return n; }
fn order() {
  n = n + next() * n;
  grid[next()][next()][next()] += next();
  grid[n][next()].y = grid[next()][n][n];
  grid[next()][0] = grid[0][next()].wzyx;
  let before = n;
  next();
  _ = needed() + before;
}

//> var<private> n: i32;
//> var<private> grid: array<array<vec4i, 4>, 4>;
//>
//> fn next() -> i32 {
//>   n++;
//>   return n;
//> }
//>
//> @must_use
//> fn needed() -> i32 {
//>   return n;
//> }
//>
//> fn order() {
//>   n = n + next() * n;
//>   let v_1 = next();
//>   let v_2 = next();
//>   let v_3 = next();
//>   let v_4 = &grid[v_1][v_2];
//>   (*v_4)[v_3] = (*v_4)[v_3] + next();
//>   let v_5 = &grid[n][next()];
//>   let v_6 = next();
//>   (*v_5).y = grid[v_6][n][n];
//>   grid[next()][0] = grid[0][next()].wzyx;
//>   let before = n;
//>   next();
//>   _ = needed() + before;
//> }
// ---
struct Item { count: u32, at: vec3f }
@group(0) @binding(0) var<storage, read_write> items: array<Item>;
fn pointers(p: ptr<function, vec2i>, q: ptr<function, i32>, all: ptr<storage, array<Item>, read_write>) {
  let item = &items[*q];
  item.count -= 1u;
  (*item).at.z *= 2.0;
  (*p).x = *q * *q / *q;
  *p += vec2(1);
  *q += 1;
  *q = -*q;
  let copy = p;
  (*copy)[*q] <<= arrayLength(all);
}

//> struct Item {
//>   count: u32,
//>   at: vec3f,
//> }
//>
//> @group(0) @binding(0) var<storage, read_write> items: array<Item>;
//>
//> fn pointers(p: ptr<function, vec2i>, q: ptr<function, i32>, all: ptr<storage, array<Item>, read_write>) {
//>   let item = &items[*q];
//>   (*item).count--;
//>   (*item).at.z *= 2.0;
//>   (*p).x = *q * *q / *q;
//>   *p += vec2i(1);
//>   (*q)++;
//>   *q = -*q;
//>   let copy = p;
//>   (*copy)[*q] <<= arrayLength(all);
//> }
// ---
// A binding or override that is only mentioned is still part of the interface.
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<storage> data: array<u32>;
@group(0) @binding(3) var<uniform> scale: f32;
override mode: u32;
@fragment fn main() {
  _ = image;
  _ = linear;
  _ = &data;
  _ = scale;
  _ = mode;
}

//> @group(0) @binding(0) var image: texture_2d<f32>;
//> @group(0) @binding(1) var linear: sampler;
//> @group(0) @binding(2) var<storage, read> data: array<u32>;
//> @group(0) @binding(3) var<uniform> scale: f32;
//> override mode: u32;
//>
//> @fragment
//> fn main() {
//>   _ = image;
//>   _ = linear;
//>   _ = &data;
//>   _ = scale;
//>   _ = mode;
//> }
