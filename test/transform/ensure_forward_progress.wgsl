// run: opt --passes ensure-forward-progress,ensure-forward-progress,hoist-invariants --to ir
// The bound may be the largest u32. The write stands once, ahead of any `continue`.
@group(0) @binding(0) var<uniform> n: u32;
fn f() {
  for (var i = 0u; i <= n; i++) { continue; }
}

//> $B1: {  # root
//>   %n:ptr<uniform, u32, read> = var undef @binding_point(0, 0)
//> }
//>
//> %f = func():void {
//>   $B2: {
//>     %3:u32 = load %n
//>     loop [i: $B3, b: $B4, c: $B5] {  # loop_1
//>       $B3: {  # initializer
//>         %i:ptr<function, u32, read_write> = var 0u
//>         next_iteration  # -> $B4
//>       }
//>       $B4: {  # body
//>         forward_progress
//>         %5:u32 = load %i
//>         %6:bool = lte %5, %3
//>         if %6 [t: $B6, f: $B7] {  # if_1
//>           $B6: {  # true
//>             exit_if  # if_1
//>           }
//>           $B7: {  # false
//>             exit_loop  # loop_1
//>           }
//>         }
//>         continue  # -> $B5
//>       }
//>       $B5: {  # continuing
//>         %7:u32 = load %i
//>         %8:u32 = add %7, 1u
//>         store %i, %8
//>         next_iteration  # -> $B4
//>       }
//>     }
//>     ret
//>   }
//> }

// --- A finite loop needs nothing.
// run: harden --guard volatile --to ir
fn f(n: u32) {
  for (var i = 0u; i < n; i++) {}
}

//> unchanged

// --- WGSL has no volatile write.
// run: harden --guard volatile
fn f() {}  // error: cannot express the volatile guard
