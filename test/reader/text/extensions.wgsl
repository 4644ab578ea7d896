// run: opt --to ir
// What Tint's text loses.
enable f16;
requires readonly_and_readwrite_storage_textures;
diagnostic(warning, derivative_uniformity);
struct f32_pair { @align(16) a: f32, @size(32) b: f16 }
@id(7) override given = 2u;
override plain: u32;
var<workgroup> tile: array<u32, given * 2u>;
@group(0) @binding(0) var image: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(1) var depth: texture_depth_cube_array;

@must_use @diagnostic(off, derivative_uniformity)
fn f(a: bool) -> u32 {
  @diagnostic(info, derivative_uniformity) if a @diagnostic(error, derivative_uniformity) {}
  return tile[plain];
}
@compute @workgroup_size(given) fn main() { _ = f(true); }

//> enable f16
//> requires readonly_and_readwrite_storage_textures
//> diagnostic(warning, derivative_uniformity)
//>
//> _f32_pair = struct @align(16) {  # _f32_pair: 'f32_pair'
//>   a:f32 @offset(0), @align(16)
//>   b:f16 @offset(4), @size(32)
//> }
//>
//> $B1: {  # root
//>   %given:u32 = override 2u @id(7)
//>   %plain:u32 = override undef
//>   %3:u32 = mul %given, 2u
//>   %tile:ptr<workgroup, array<u32, %3>, read_write> = var undef
//>   %image:ptr<handle, texture_storage_2d<r32uint, read_write>, read> = var undef @binding_point(0, 0)
//>   %depth:ptr<handle, texture_depth_cube_array, read> = var undef @binding_point(0, 1)
//> }
//>
//> %f = @must_use @diagnostic(off, derivative_uniformity) func(%a:bool):u32 {
//>   $B2: {
//>     if %a [t: $B3] @diagnostic(info, derivative_uniformity) {  # if_1
//>       $B3: @diagnostic(error, derivative_uniformity) {  # true
//>         exit_if  # if_1
//>       }
//>     }
//>     %9:ptr<workgroup, u32, read_write> = access %tile, %plain @checked_early
//>     %10:u32 = load %9
//>     ret %10
//>   }
//> }
//> %main = @compute @workgroup_size(%given, 1u, 1u) func():void {
//>   $B4: {
//>     %12:u32 = call %f, true
//>     phony %12
//>     ret
//>   }
//> }

// --- A long constant is printed once, so that nesting cannot double the text.
struct A { x: vec4<f32>, y: vec4<f32>, n: u32 }
struct B { x: A, y: A, n: u32 }
struct C { x: B, y: B, n: u32 }
struct D { x: C, y: C, n: u32 }
struct E { x: D, y: D, n: u32 }
fn f() -> E { return E(); }

//> A = struct @align(16) {
//>   x:vec4<f32> @offset(0)
//>   y:vec4<f32> @offset(16)
//>   n:u32 @offset(32)
//> }
//>
//> B = struct @align(16) {
//>   x:A @offset(0)
//>   y:A @offset(48)
//>   n:u32 @offset(96)
//> }
//>
//> C = struct @align(16) {
//>   x:B @offset(0)
//>   y:B @offset(112)
//>   n:u32 @offset(224)
//> }
//>
//> D = struct @align(16) {
//>   x:C @offset(0)
//>   y:C @offset(240)
//>   n:u32 @offset(480)
//> }
//>
//> E = struct @align(16) {
//>   x:D @offset(0)
//>   y:D @offset(496)
//>   n:u32 @offset(992)
//> }
//>
//> const $C1 = D(C(B(A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), 0u), B(A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), 0u), 0u), C(B(A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), 0u), B(A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), A(vec4<f32>(0.0f), vec4<f32>(0.0f), 0u), 0u), 0u), 0u)
//>
//> %f = func():E {
//>   $B1: {
//>     ret E($C1, $C1, 0u)
//>   }
//> }

// --- A table keeps its name.
const table = array(1u, 2u, 3u);
fn f(i: u32) -> u32 { return table[i]; }

//> const $C1 = array<u32, 3>(1u, 2u, 3u)  # $C1: 'table'
//>
//> %f = func(%i:u32):u32 {
//>   $B1: {
//>     %3:u32 = access $C1, %i
//>     ret %3
//>   }
//> }
