// run: opt --to ir
// --- the three loops
fn f(n: u32) {
  for (var i = 0u; i < n; i += 2) { if i == 4 { continue; } }
  while n > 0 { break; }
  loop { let done = n == 0; continuing { break if done; } }
}

//> %f = func(%n:u32):void {
//>   $B1: {
//>     loop [i: $B2, b: $B3, c: $B4] {  # loop_1
//>       $B2: {  # initializer
//>         %i:ptr<function, u32, read_write> = var 0u
//>         next_iteration  # -> $B3
//>       }
//>       $B3: {  # body
//>         %4:u32 = load %i
//>         %5:bool = lt %4, %n
//>         if %5 [t: $B5, f: $B6] {  # if_1
//>           $B5: {  # true
//>             exit_if  # if_1
//>           }
//>           $B6: {  # false
//>             exit_loop  # loop_1
//>           }
//>         }
//>         %6:u32 = load %i
//>         %7:bool = eq %6, 4u
//>         if %7 [t: $B7] {  # if_2
//>           $B7: {  # true
//>             continue  # -> $B4
//>           }
//>         }
//>         continue  # -> $B4
//>       }
//>       $B4: {  # continuing
//>         %8:u32 = load %i
//>         %9:u32 = add %8, 2u
//>         store %i, %9
//>         next_iteration  # -> $B3
//>       }
//>     }
//>     loop [b: $B8] {  # loop_2
//>       $B8: {  # body
//>         %10:bool = gt %n, 0u
//>         if %10 [t: $B9, f: $B10] {  # if_3
//>           $B9: {  # true
//>             exit_if  # if_3
//>           }
//>           $B10: {  # false
//>             exit_loop  # loop_2
//>           }
//>         }
//>         exit_loop  # loop_2
//>       }
//>     }
//>     loop [b: $B11, c: $B12] {  # loop_3
//>       $B11: {  # body
//>         %11:bool = eq %n, 0u
//>         %done:bool = let %11
//>         continue  # -> $B12
//>       }
//>       $B12: {  # continuing
//>         break_if %done  # -> [t: exit_loop loop_3, f: $B11]
//>       }
//>     }
//>     ret
//>   }
//> }
// --- branches that do not fall through
fn f(n: i32) -> i32 {
  switch n { case 1, default, 2 { break; } case 3 { return 0; } }
  if n < 0 { return -1; } else if n > 0 { return 1; } else { return 0; }
}

//> %f = func(%n:i32):i32 {
//>   $B1: {
//>     switch %n [c: (1i 2i default, $B2), c: (3i, $B3)] {  # switch_1
//>       $B2: {  # case
//>         exit_switch  # switch_1
//>       }
//>       $B3: {  # case
//>         ret 0i
//>       }
//>     }
//>     %3:bool = lt %n, 0i
//>     if %3 [t: $B4, f: $B5] {  # if_1
//>       $B4: {  # true
//>         ret -1i
//>       }
//>       $B5: {  # false
//>         %4:bool = gt %n, 0i
//>         if %4 [t: $B6, f: $B7] {  # if_2
//>           $B6: {  # true
//>             ret 1i
//>           }
//>           $B7: {  # false
//>             ret 0i
//>           }
//>         }
//>         unreachable
//>       }
//>     }
//>     unreachable
//>   }
//> }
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

//> $B1: {  # root
//>   %t:ptr<handle, texture_2d<f32>, read> = var undef @binding_point(0, 0)
//>   %direct:ptr<uniform, u32, read> = var undef @binding_point(0, 1)
//>   %indirect:ptr<uniform, u32, read> = var undef @binding_point(0, 2)
//>   %live:ptr<uniform, u32, read> = var undef @binding_point(0, 3)
//>   %folded:bool = override undef
//> }
//>
//> %leaf = func():void {
//>   $B2: {
//>     %7:u32 = load %indirect
//>     phony %7
//>     ret
//>   }
//> }
//> %pure = func():void {
//>   $B3: {
//>     ret
//>   }
//> }
//> %helper = func(%image:texture_2d<f32>):void {
//>   $B4: {
//>     %11:void = call %leaf
//>     %12:void = call %pure
//>     ret
//>   }
//> }
//> %main = @fragment func():void {
//>   $B5: {
//>     phony %folded
//>     phony %direct
//>     %14:void = call %uses_of_helper
//>     %16:texture_2d<f32> = load %t
//>     phony %16
//>     loop [b: $B6] {  # loop_1
//>       $B6: {  # body
//>         %17:u32 = load %live
//>         phony %17
//>         ret
//>       }
//>     }
//>     unreachable
//>   }
//> }
//> %uses_of_leaf = func():void {
//>   $B7: {
//>     phony %indirect
//>     ret
//>   }
//> }
//> %uses_of_helper = func():void {
//>   $B8: {
//>     %19:void = call %uses_of_leaf
//>     ret
//>   }
//> }
// --- each diagnostic filter keeps its scope
diagnostic(warning, derivative_uniformity);
@diagnostic(info, derivative_uniformity) fn f(b: bool) {
  @diagnostic(off, derivative_uniformity) { _ = dpdx(1.0); }
  @diagnostic(off, derivative_uniformity) if b { } else @diagnostic(error, vendor.rule) { }
  while b @diagnostic(off, derivative_uniformity) { }
}

//> diagnostic(warning, derivative_uniformity)
//>
//> %f = @diagnostic(info, derivative_uniformity) func(%b:bool):void {
//>   $B1: {
//>     if true [t: $B2, f: $B3] {  # if_1
//>       $B2: @diagnostic(off, derivative_uniformity) {  # true
//>         %3:f32 = dpdx 1.0f
//>         phony %3
//>         exit_if  # if_1
//>       }
//>       $B3: {  # false
//>         unreachable
//>       }
//>     }
//>     if %b [t: $B4, f: $B5] @diagnostic(off, derivative_uniformity) {  # if_2
//>       $B4: {  # true
//>         exit_if  # if_2
//>       }
//>       $B5: @diagnostic(error, vendor.rule) {  # false
//>         exit_if  # if_2
//>       }
//>     }
//>     loop [b: $B6, c: $B7] {  # loop_1
//>       $B6: @diagnostic(off, derivative_uniformity) {  # body
//>         if %b [t: $B8, f: $B9] {  # if_3
//>           $B8: {  # true
//>             exit_if  # if_3
//>           }
//>           $B9: {  # false
//>             exit_loop  # loop_1
//>           }
//>         }
//>         continue  # -> $B7
//>       }
//>       $B7: {  # continuing
//>         next_iteration  # -> $B6
//>       }
//>     }
//>     ret
//>   }
//> }
