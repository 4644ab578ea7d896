// run: opt --passes promote-variables --to ir
// The counter is dead after the loop, so only the sum is a result.
fn f(n: u32) -> u32 {
  var sum = 0u;
  for (var i = 0u; i < n; i++) {
    if i == 2u { sum += 10u; }
    sum += i;
  }
  return sum;
}

//> %f = func(%n:u32):u32 {
//>   $B1: {
//>     %sum:u32 = loop [i: $B2, b: $B3, c: $B4] {  # loop_1
//>       $B2: {  # initializer
//>         next_iteration 0u, 0u  # -> $B3
//>       }
//>       $B3 (%i:u32, %sum_1:u32): {  # body, %sum_1: 'sum'
//>         %6:bool = lt %i, %n
//>         if %6 [t: $B5, f: $B6] {  # if_1
//>           $B5: {  # true
//>             exit_if  # if_1
//>           }
//>           $B6: {  # false
//>             exit_loop %sum_1  # loop_1
//>           }
//>         }
//>         %7:bool = eq %i, 2u
//>         %sum_2:u32 = if %7 [t: $B7, f: $B8] {  # if_2, %sum_2: 'sum'
//>           $B7: {  # true
//>             %sum_3:u32 = add %sum_1, 10u  # %sum_3: 'sum'
//>             exit_if %sum_3  # if_2
//>           }
//>           $B8: {  # false
//>             exit_if %sum_1  # if_2
//>           }
//>         }
//>         %sum_4:u32 = add %sum_2, %i  # %sum_4: 'sum'
//>         continue  # -> $B4
//>       }
//>       $B4: {  # continuing
//>         %i_1:u32 = add %i, 1u  # %i_1: 'i'
//>         next_iteration %i_1, %sum_4  # -> $B3
//>       }
//>     }
//>     ret %sum
//>   }
//> }

// --- Carried values that swap.
// run: opt --passes promote-variables
fn f(n: u32) -> u32 {
  var a = 1u;
  var b = 2u;
  for (var i = 0u; i < n; i++) { let t = a; a = b; b = t; }
  return a * 10u + b;
}

//> fn f(n: u32) -> u32 {
//>   var a = 1u;
//>   var b = 2u;
//>   {
//>     var i = 0u;
//>     var t_kept = 0u;
//>     loop {
//>       if !(i < n) {
//>         break;
//>       }
//>       let t = a;
//>       t_kept = t;
//>       continuing {
//>         let v_1 = t_kept;
//>         let i_1 = i + 1u;
//>         let v_2 = b;
//>         i = i_1;
//>         a = v_2;
//>         b = v_1;
//>       }
//>     }
//>   }
//>   return a * 10u + b;
//> }

// --- A variable of the body reaches the continuing block by either path.
fn f(n: u32) -> u32 {
  var i = 0u;
  loop {
    var step = 1u;
    if i == 3u { continue; }
    step = 2u;
    continuing { i += step; break if i >= n; }
  }
  return i;
}

//> fn f(n: u32) -> u32 {
//>   var i = 0u;
//>   {
//>     var i_1 = 0u;
//>     var step = 0u;
//>     var i_2 = 0u;
//>     loop {
//>       if i_2 == 3u {
//>         i_1 = i_2;
//>         step = 1u;
//>         continue;
//>       }
//>       i_1 = i_2;
//>       step = 2u;
//>       continuing {
//>         let i_3 = i_1 + step;
//>         i = i_3;
//>         i_2 = i_3;
//>         break if i_3 >= n;
//>       }
//>     }
//>   }
//>   return i;
//> }

// --- Parts at constant places, through a pointer too.
struct S { v: vec2<f32>, n: u32 }
fn f(x: f32) -> S {
  var s: S;
  let p = &s.v;
  (*p).y = x;
  s.n = u32(s.v.y);
  return s;
}

//> struct S {
//>   v: vec2f,
//>   n: u32,
//> }
//>
//> fn f(x: f32) -> S {
//>   let v_1 = S();
//>   let v_2 = S();
//>   let s = S(vec2f(v_1.v.x, x), v_2.n);
//>   let s_1 = S(s.v, u32(s.v.y));
//>   return s_1;
//> }

// --- Constants and overrides do not reach an operation that would refuse them.
override k: u32;
fn f(x: u32) -> u32 {
  var zero = 0u;
  var wide = k + 1u;
  return x / zero + (1u << wide);
}

//> override k: u32;
//>
//> fn f(x: u32) -> u32 {
//>   let wide = k + 1u;
//>   let v_1 = 0u;
//>   let v_2 = wide;
//>   return x / v_1 + (1u << v_2);
//> }

// --- What escapes, or has a dynamic index, stays.
fn set_one(p: ptr<function, u32>) { *p = 1u; }
fn f(i: u32) -> u32 {
  var a: u32;
  var b: array<u32, 4>;
  var c = frexp(1.5f);
  set_one(&a);
  b[i] = 2u;
  return a + b[0] + u32(c.exp);
}

//> unchanged

// --- As a result of the `switch`, x would not be uniform.
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
  var x = 0u;
  switch 0u { default: { x = 1u; if lane == 0u { break; } } }
  if x == 1u { workgroupBarrier(); }
}

//> unchanged
