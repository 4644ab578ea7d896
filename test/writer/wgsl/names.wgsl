// run: opt
// Shadowing that harms no use is kept.
struct light { light: f32 }
var<private> count: i32;
fn shadows(light: light, größe: f32) -> f32 {
  let count = count + 1;
  let min = min(größe, light.light);
  if count > 0 { let min = min * 2; return min; }
  return min;
}

//> struct light {
//>   light: f32,
//> }
//>
//> var<private> count: i32;
//>
//> fn shadows(light: light, größe: f32) -> f32 {
//>   let count = count + 1;
//>   let min = min(größe, light.light);
//>   if count > 0 {
//>     let min = min * 2.0;
//>     return min;
//>   }
//>   return min;
//> }
// ---
// Braces that only make a scope are dropped, so these names would now clash.
var<private> total: i32;
fn scopes(a: i32) -> i32 {
  { let b = a; }
  { let b = a + 1; let b_1 = b; }
  { let total = 2; let max = 3; }
  return max(total, a);
}

//> var<private> total: i32;
//>
//> fn scopes(a: i32) -> i32 {
//>   let b = a;
//>   let b_2 = a + 1;
//>   let b_1 = b_2;
//>   let total_1 = 2;
//>   let max_1 = 3;
//>   return max(total, a);
//> }
// ---
// The writer spells types that the author had left to inference.
fn array() {}
var<private> vec2f = vec2(1.0, 2.0);
fn infers() { let vec3u = 1; var v = vec3(1u); }

//> var<private> vec2f_1: vec2f = vec2f(1.0, 2.0);
//>
//> fn array() {
//> }
//>
//> fn infers() {
//>   let vec3u_1 = 1;
//>   var v = vec3u(1u);
//> }
// ---
// Entry points and overrides keep their names, so the types are spelled another way.
override f32 = 1.5;
override vec2f = 2;
override vec3i = 3;
var<private> list = array(1.0, 2.0);
@compute @workgroup_size(1) fn read() {
  var zeros = array(vec2(0.0), vec2(0.0));
  zeros[0] = vec2(f32, list[vec2f]);
  _ = vec3(vec3i) + vec3(1, 2, 3);
}

//> override f32 = 1.5;
//> override vec2f: i32 = 2;
//> override vec3i: i32 = 3;
//> var<private> list = array(1.0f, 2.0f);
//>
//> @compute @workgroup_size(1)
//> fn read() {
//>   var zeros = array(vec2(0.0f), vec2(0.0f));
//>   zeros[0] = vec2(f32, list[vec2f]);
//>   _ = vec3<i32>(vec3i) + vec3<i32>(1, 2, 3);
//> }
// --- hardening needs builtins that the author has hidden
// run: harden
override all = 1u;
fn vec2u() {}
fn squares(start: u32, n: u32) { for (var i = start; i < n; i *= i) { vec2u(); } }

//> override all: u32 = 1u;
//>
//> fn vec2u_1() {
//> }
//>
//> fn squares(start: u32, n: u32) {
//>   {
//>     var loop_budget = vec2u(4294967295u);
//>     var i = start;
//>     loop {
//>       let v_1 = loop_budget == vec2u(0u);
//>       if v_1.x & v_1.y {
//>         break;
//>       }
//>       if !(i < n) {
//>         break;
//>       }
//>       vec2u_1();
//>       continuing {
//>         let loop_low = loop_budget.x - 1u;
//>         loop_budget.x = loop_low;
//>         loop_budget.y -= u32(loop_low == 4294967295u);
//>         i *= i;
//>       }
//>     }
//>   }
//> }
// --- an entry check needs builtins that the author has hidden
// run: harden
override min = 1u;
override max = 2u;
override bitcast = 3u;
fn up(start: u32, n: u32) { for (var i = start; i < n; i <<= 16u) {} }
fn down(start: i32, n: i32) { for (var i = start; i > n; i <<= 16u) {} }

//> override min: u32 = 1u;
//> override max: u32 = 2u;
//> override bitcast: u32 = 3u;
//>
//> fn up(start: u32, n: u32) {
//>   var i = start;
//>   let v_1 = i;
//>   if clamp(0u, clamp(v_1, v_1 * 65536u, 4294967295u), 4294967295u) >= n {
//>     for (; i < n; i <<= 16u) {
//>     }
//>   }
//> }
//>
//> fn down(start: i32, n: i32) {
//>   var i = start;
//>   let v_1 = i;
//>   if n >= clamp(0, -2147483648, clamp(v_1, -2147483648, i32(u32(v_1) * 65536u))) {
//>     for (; i > n; i <<= 16u) {
//>     }
//>   }
//> }
