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

//> S = struct @align(16) {
//>   a:array<vec3<f32>, 4> @offset(0)
//>   n:u32 @offset(64)
//> }
//>
//> $B1: {  # root
//>   %s:ptr<storage, array<S>, read_write> = var undef @binding_point(0, 0)
//> }
//>
//> %next = func():u32 {
//>   $B2: {
//>     %3:ptr<storage, u32, read_write> = access %s, 0i, 1u
//>     %4:u32 = load %3
//>     %5:u32 = add %4, 1u
//>     store %3, %5
//>     ret 1u
//>   }
//> }
//> %f = func(%i:u32, %value:S):void {
//>   $B3: {
//>     %9:ptr<storage, u32, read_write> = access %s, 1i, 1u
//>     %10:u32 = load %9
//>     %11:u32 = call %next
//>     %12:u32 = add %10, %11
//>     %13:ptr<storage, vec3<f32>, read_write> = access %s, %i, 0u, %12
//>     %14:f32 = load_vector_element %13, 1u
//>     %15:f32 = access %value, 0u, %i, 2u
//>     %16:u32 = call %next
//>     %17:f32 = convert %16
//>     %18:f32 = mul %15, %17
//>     %19:f32 = add %14, %18
//>     store_vector_element %13, 1u, %19
//>     %20:ptr<storage, vec3<f32>, read_write> = access %s, %i, 0u, 0i
//>     %p:ptr<storage, vec3<f32>, read_write> = let %20
//>     %22:vec3<f32> = load %p
//>     %23:vec3<f32> = swizzle %22, zyx
//>     store %p, %23
//>     ret
//>   }
//> }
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

//> const $C1 = array<f32, 2>(1.0f, 2.5f)  # $C1: 'table'
//>
//> %f = func(%i:u32):f32 {
//>   $B1: {
//>     %a:i32 = let 4i
//>     %b:u32 = let 3u
//>     %c:vec2<f32> = let vec2<f32>(-0.5f, 1.0f)
//>     %d:u32 = let 3221240832u
//>     %e:u32 = let %i
//>     %8:f32 = access $C1, %i
//>     %9:f32 = add %8, 1.0f
//>     ret %9
//>   }
//> }
// --- && and || evaluate their right side only if needed
fn g() -> bool { return true; }
fn f(a: bool) {
  let b = (a || g()) && !a;
  let settled = false && 1 / 0 == 0;
  let open = true && g();
}

//> %g = func():bool {
//>   $B1: {
//>     ret true
//>   }
//> }
//> %f = func(%a:bool):void {
//>   $B2: {
//>     %4:bool = if %a [t: $B3, f: $B4] {  # if_1
//>       $B3: {  # true
//>         exit_if true  # if_1
//>       }
//>       $B4: {  # false
//>         %5:bool = call %g
//>         exit_if %5  # if_1
//>       }
//>     }
//>     %6:bool = if %4 [t: $B5, f: $B6] {  # if_2
//>       $B5: {  # true
//>         %7:bool = not %a
//>         exit_if %7  # if_2
//>       }
//>       $B6: {  # false
//>         exit_if false  # if_2
//>       }
//>     }
//>     %b:bool = let %6
//>     %settled:bool = let false
//>     %10:bool = call %g
//>     %open:bool = let %10
//>     ret
//>   }
//> }
// --- assignments to swizzles write only their lanes
fn f(w: vec3i, i: u32) {
  var v: vec3i;
  v.zx = w.xy;
  v.yzx = w;
  v.zy.x += 1;
  v.zy[i] = 2;
}

//> %f = func(%w:vec3<i32>, %i:u32):void {
//>   $B1: {
//>     %v:ptr<function, vec3<i32>, read_write> = var undef
//>     %5:vec2<i32> = swizzle %w, xy
//>     %6:i32 = access %5, 0u
//>     store_vector_element %v, 2u, %6
//>     %7:i32 = access %5, 1u
//>     store_vector_element %v, 0u, %7
//>     %8:vec3<i32> = swizzle %w, zxy
//>     store %v, %8
//>     %9:i32 = load_vector_element %v, 2u
//>     %10:i32 = add %9, 1i
//>     store_vector_element %v, 2u, %10
//>     %11:u32 = access vec2<u32>(2u, 1u), %i
//>     store_vector_element %v, %11, 2i
//>     ret
//>   }
//> }
// --- override expressions at module scope are in the root block
@id(3) override n: u32;
override wide = n != 0 && 64 / n > 2;
var<workgroup> tile: array<f32, n * 2>;
var<private> start = vec2(n, 1);
@compute @workgroup_size(n + 1) fn main() { tile[n - 1] = 1; }

//> $B1: {  # root
//>   %n:u32 = override undef @id(3)
//>   %2:bool = neq %n, 0u
//>   %3:bool = if %2 [t: $B2, f: $B3] {  # if_1
//>     $B2: {  # true
//>       %4:u32 = div 64u, %n
//>       %5:bool = gt %4, 2u
//>       exit_if %5  # if_1
//>     }
//>     $B3: {  # false
//>       exit_if false  # if_1
//>     }
//>   }
//>   %wide:bool = override %3
//>   %7:u32 = mul %n, 2u
//>   %tile:ptr<workgroup, array<f32, %7>, read_write> = var undef
//>   %9:vec2<u32> = construct %n, 1u
//>   %start:ptr<private, vec2<u32>, read_write> = var %9
//>   %11:u32 = add %n, 1u
//> }
//>
//> %main = @compute @workgroup_size(%11, 1u, 1u) func():void {
//>   $B4: {
//>     %13:u32 = sub %n, 1u @override_expression
//>     %14:ptr<workgroup, f32, read_write> = access %tile, %13 @checked_early
//>     store %14, 1.0f
//>     ret
//>   }
//> }
