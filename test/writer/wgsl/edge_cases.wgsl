// run: opt --for wgpu
override bits = 3u;
fn spelled_out(a: u32, b: u32, s: i32, v: vec2u) -> u32 {
  var x = a;
  for (var i = 0u; i < 100u; i += 1u << b) {
    x >>= b;
    x += (a << bits) + (v << v).x + (a << (b & 32u)) + (1u << bits);
    x += a / b + a % b + (v / b).y + a / bits;
    x += clamp(a, b, 6u) + u32(clamp(s, 0, s - 1));
    x += abs(a) + firstLeadingBit(a);
  }
  return x;
}
fn kept(a: u32, b: u32, s: i32, f: f32) -> u32 {
  let shifts = (a << 31u) + (a >> (b & 7u));
  let divisions = a / 3u + a % max(b, 2u) + u32(s / s);
  let clamps = clamp(a, 0u, b) + u32(clamp(s, -1, 1)) + u32(clamp(f, f, 1.0));
  return shifts + divisions + clamps + u32(abs(s) + firstLeadingBit(s));
}

//> override bits: u32 = 3u;
//>
//> fn spelled_out(a: u32, b: u32, s: i32, v: vec2u) -> u32 {
//>   var x = a;
//>   for (var i = 0u; i < 100u; i += 1u << (b & 31u)) {
//>     x >>= b & 31u;
//>     x += (a << (bits & 31u)) + (v << (v & vec2u(31u))).x + (a << (b & 32u & 31u)) + (1u << (bits & 31u));
//>     x += a / max(b, 1u) + a % max(b, 1u) + (v / max(b, 1u)).y + a / max(bits, 1u);
//>     x += min(max(a, b), 6u) + u32(min(max(s, 0), s - 1));
//>     let v_1 = a;
//>     let v_2 = countLeadingZeros(a);
//>     x += v_1 + (31u - v_2);
//>   }
//>   return x;
//> }
//>
//> fn kept(a: u32, b: u32, s: i32, f: f32) -> u32 {
//>   let shifts = (a << 31u) + (a >> (b & 7u));
//>   let divisions = a / 3u + a % max(b, 2u) + u32(s / s);
//>   let clamps = clamp(a, 0u, b) + u32(clamp(s, -1, 1)) + u32(clamp(f, f, 1.0));
//>   let v_1 = firstLeadingBit(s);
//>   return shifts + divisions + clamps + u32(abs(s) + v_1);
//> }
// ---
// run: harden --for wgpu
// An entry check is spelled out too.
fn f(x: u32, k: u32) {
  for (var v = x; v > 0u; v >>= k) {}
  for (var v = x; v > 0u; v /= k) {}
}

//> fn f(x: u32, k: u32) {
//>   var v = x;
//>   if ((k & 31u) > 0u) | (v <= 0u) {
//>     for (; v > 0u; v >>= k & 31u) {
//>     }
//>   }
//>   var v_1 = x;
//>   if (v_1 <= 0u) | (k > 1u) {
//>     for (; v_1 > 0u; v_1 /= max(k, 1u)) {
//>     }
//>   }
//> }
// ---
// run: opt --for wgpu
// No proof rests on a module without loops.
fn f(a: u32, b: u32) -> u32 { return a << b; }

//> fn f(a: u32, b: u32) -> u32 {
//>   return a << b;
//> }
// --- Entry checks of 64 bits.
// run: harden --for wgpu
fn f(n: u64, step: u64, m: i64, k: u32) {
  for (var i = 0lu; i < n; i += step) {}
  for (var i = 0li; i <= m; i++) {}
  for (var v = n; v > 0lu; v >>= k) {}
}

//> fn f(n: u64, step: u64, m: i64, k: u32) {
//>   var i = 0lu;
//>   if (step | (0lu - step)) >= n {
//>     for (; i < n; i += step) {
//>     }
//>   }
//>   var i_1 = 0li;
//>   if m < 9223372036854775807li {
//>     for (; i_1 <= m; i_1 = i64(u64(i_1) + 1lu)) {
//>     }
//>   }
//>   var v = n;
//>   if ((k & 63u) > 0u) | (v <= 0lu) {
//>     for (; v > 0lu; v >>= k & 63u) {
//>     }
//>   }
//> }

// --- widening, where the sign changes too
// run: opt --for wgpu
fn f(a: u32, s: i32, v: vec2u) -> i64 {
  loop {
    let kept = i64(s) | i64(u64(u32(u64(a))));
    return i64(a) | i64(u64(s)) | vec2<i64>(v).y | kept;
  }
}

//> fn f(a: u32, s: i32, v: vec2u) -> i64 {
//>   loop {
//>     let kept = i64(s) | i64(u64(u32(u64(a))));
//>     return i64(u64(a)) | i64(u64(i64(s))) | vec2<i64>(vec2<u64>(v)).y | kept;
//>   }
//>   return 0li;
//> }

// --- choices among constants, in a module with overrides
override k = 1u;
const rows = array(vec2u(1, 2), vec2u(3, 4));
fn f(a: u32) -> u32 {
  let v = vec2u(k, 4u);
  let is_set = k != 0u;
  loop {
    let held = a / v.x + select(1u, 2u, is_set) + (rows[k].x + 1u) + u32(k == 0u || rows[k][a] == 1u);
    let kept = v[a] + rows[a].x + select(a, 2u, is_set);
    return held + kept + select(1u, 2u, k == 0u);
  }
}

//> const rows = array<vec2u, 2>(vec2u(1u, 2u), vec2u(3u, 4u));
//>
//> override k: u32 = 1u;
//>
//> fn f(a: u32) -> u32 {
//>   let v = vec2u(k, 4u);
//>   let is_set = k != 0u;
//>   loop {
//>     var held = v;
//>     var held_1 = 1u;
//>     var held_2 = rows;
//>     let v_1 = k;
//>     let v_2 = a / max(held.x, 1u) + select(held_1, 2u, is_set) + (held_2[v_1].x + 1u);
//>     let v_3 = k == 0u;
//>     var v_4 = v_3;
//>     if !v_4 {
//>       var held = rows;
//>       v_4 = held[k][a] == 1u;
//>     }
//>     let held_3 = v_2 + u32(v_4);
//>     let kept = v[a] + rows[a].x + select(a, 2u, is_set);
//>     var held_4 = 1u;
//>     return held_3 + kept + select(held_4, 2u, k == 0u);
//>   }
//>   return 0u;
//> }

// --- a case with a discard keeps its break, for any consumer
// run: opt
fn f(a: u32) {
  switch a {
    case 0u: { discard; }
    case 1u: { discard; _ = a; break; }
    default: { if a == 2u { discard; } }
  }
}

//> fn f(a: u32) {
//>   switch a {
//>     case 0u: {
//>       discard;
//>       break;
//>     }
//>     case 1u: {
//>       discard;
//>       _ = a;
//>       break;
//>     }
//>     default: {
//>       if a == 2u {
//>         discard;
//>       }
//>     }
//>   }
//> }

// --- a return after a loop that only a return leaves
// run: opt
fn direct(a: u32) -> u32 {
  loop { return a; }
  return 1u;
}
fn inside(a: u32) -> u32 {
  if a == 0u { return 2u; } else { loop { return a; } return 1u; }
}
fn without(a: u32) -> u32 {
  if a == 0u { return 2u; } else { return 1u; }
}

//> fn direct(a: u32) -> u32 {
//>   loop {
//>     return a;
//>   }
//>   return 0u;
//> }
//>
//> fn inside(a: u32) -> u32 {
//>   if a == 0u {
//>     return 2u;
//>   } else {
//>     loop {
//>       return a;
//>     }
//>   }
//>   return 0u;
//> }
//>
//> fn without(a: u32) -> u32 {
//>   if a == 0u {
//>     return 2u;
//>   } else {
//>     return 1u;
//>   }
//> }

// --- what a held value makes late gets its own remedy
// run: opt --for wgpu
override k = 0u;
const table = array(0x80000000u, 1u);
fn f() {
  for (var x = i64(table[k]); x != 0li; x >>= 1u) { _ = 8u / table[k]; }
}

//> const table = array<u32, 2>(2147483648u, 1u);
//>
//> override k: u32 = 0u;
//>
//> fn f() {
//>   {
//>     var held = table;
//>     let v_1 = k;
//>     for (var x = i64(u64(held[v_1])); x != 0li; x >>= 1u) {
//>       var held = table;
//>       let v_2 = k;
//>       _ = 8u / max(held[v_2], 1u);
//>     }
//>   }
//> }

// --- zeros that naga may fold a vector out of, for any consumer
// run: opt
override k = 0u;
struct Pair { a: u32, b: vec2u }
var<private> lane = vec4u(array(vec2u(0u), vec2u(0u))[k], 1u, 0u).z;
fn f() -> u32 {
  let pair = Pair();
  let numbers = array<u32, 2>();
  let large = array<vec4u, 17>();
  var variable = array<vec2u, 2>();
  return pair.a + numbers[k] + large[k].x + variable[k].x;
}

//> struct Pair {
//>   a: u32,
//>   b: vec2u,
//> }
//>
//> override k: u32 = 0u;
//> var<private> lane: u32 = vec4u(array<vec2u, 2>(vec2u(0u), vec2u(0u))[k], 1u, 0u).z;
//>
//> fn f() -> u32 {
//>   let pair = Pair(0u, vec2u(0u));
//>   let numbers = array<u32, 2>();
//>   let large = array<vec4u, 17>();
//>   var variable = array<vec2u, 2>();
//>   return pair.a + numbers[k] + large[k].x + variable[k].x;
//> }

// --- a constant that is printed in place, in a module without a loop
// run: opt --for wgpu
override k = 0u;
const lanes = vec2u(1, 2);
fn f(a: u32) -> u32 { return (lanes[k] << a) + u32(i64(lanes[k])); }

//> override k: u32 = 0u;
//>
//> fn f(a: u32) -> u32 {
//>   var held = vec2u(1u, 2u);
//>   let v_1 = k;
//>   var held_1 = vec2u(1u, 2u);
//>   let v_2 = k;
//>   return (held[v_1] << (a & 31u)) + u32(i64(u64(held_1[v_2])));
//> }

// --- what naga expands in place has a name
// run: opt --for wgpu
fn f(v: vec4u, a: u32, wide: u64, s: i32) -> u32 {
  for (var i = 0u; i < pack4xU8(v); i++) {}
  let named = dot4U8Packed(a, a);
  let kept = min(a, dot(v, v) & 1u) + u32(abs(s));
  return named + kept + u32(countOneBits(wide) - firstLeadingBit(wide)) + u32(sign(s));
}

//> fn f(v: vec4u, a: u32, wide: u64, s: i32) -> u32 {
//>   for (var i = 0u;; i++) {
//>     let v_1 = pack4xU8(v);
//>     if !(i < v_1) {
//>       break;
//>     }
//>   }
//>   let named = dot4U8Packed(a, a);
//>   let kept = min(a, dot(v, v) & 1u) + u32(abs(s));
//>   let v_2 = countOneBits(wide);
//>   let v_3 = countLeadingZeros(wide);
//>   let v_4 = sign(s);
//>   return named + kept + u32(v_2 - (63lu - v_3)) + u32(v_4);
//> }

// --- arithmetic whose overflow C++ or HLSL would leave undefined
enable wgpu_int16;
fn f(v: vec2i, a: i64, w: vec2<i64>, b: u16, c: i16, kept: u64) {
  loop {
    _ = dot(v, v + v);
    _ = -a * (a - 1li);
    _ = w * a + vec2(1li, -1li);
    _ = b * b;
    _ = c + i16(-2);
    _ = kept * kept;
    break;
  }
}

//> enable wgpu_int16;
//>
//> fn f(v: vec2i, a: i64, w: vec2<i64>, b: u16, c: i16, kept: u64) {
//>   loop {
//>     _ = i32(dot(vec2u(v), vec2u(v + v)));
//>     _ = i64(u64(i64(0lu - u64(a))) * u64(i64(u64(a) - 1lu)));
//>     _ = vec2<i64>(vec2<u64>(vec2<i64>(vec2<u64>(w) * u64(a))) + vec2<u64>(1lu, 18446744073709551615lu));
//>     _ = u16(u32(b) * u32(b));
//>     _ = i16(u32(i32(c)) + 4294967294u);
//>     _ = kept * kept;
//>     break;
//>   }
//> }

// --- lanes of what may be a column, and inputs with the number of workgroups
struct Pose { m: mat2x2f }
struct Inputs { @builtin(num_workgroups) groups: vec3u, @builtin(workgroup_id) id: vec3u }
struct Others { @builtin(local_invocation_index) index: u32 }
fn walk(inputs: Inputs, others: Others) {
  let kept = inputs;
  var pose: Pose;
  var counts: vec2u;
  var point: vec3f;
  for (var i = 0u; i < inputs.groups.x; i++) {
    pose.m[1][i] = 0.0;
    pose.m[i].y = 0.0;
    counts[i] = 0u;
    point[i] = 0.0;
  }
}
@compute @workgroup_size(1) fn main(inputs: Inputs, others: Others) {
  var copy = inputs;
  if inputs.groups.x > 1u { walk(inputs, others); }
}

//> struct Pose {
//>   m: mat2x2f,
//> }
//>
//> struct Inputs {
//>   @builtin(num_workgroups) groups: vec3u,
//>   @builtin(workgroup_id) id: vec3u,
//> }
//>
//> struct Others {
//>   @builtin(local_invocation_index) index: u32,
//> }
//>
//> fn walk(inputs: Inputs, others: Others) {
//>   let kept = inputs;
//>   var pose = Pose();
//>   var counts = vec2u(0u);
//>   var point = vec3f(0.0);
//>   for (var i = 0u; i < inputs.groups.x; i++) {
//>     pose.m[1][i & 1u] = 0.0;
//>     pose.m[i].y = 0.0;
//>     counts[i] = 0u;
//>     point[i] = 0.0;
//>   }
//> }
//>
//> @compute @workgroup_size(1)
//> fn main(inputs: Inputs, others: Others) {
//>   var copy = Inputs(inputs.groups, inputs.id);
//>   if inputs.groups.x > 1u {
//>     walk(Inputs(inputs.groups, inputs.id), others);
//>   }
//> }

// --- a vector that only the back end takes for a constant
const RED = vec3f(1, 0, 0);
fn f(x: f32) {
  let alpha = 1.0;
  loop {
    let joined = vec4f(RED, alpha);
    let kept = vec4f(RED, x) + vec4f(RED, 1.0) + vec4f(alpha, alpha, 0.0, 0.0);
    break;
  }
}

//> fn f(x: f32) {
//>   let alpha = 1.0;
//>   loop {
//>     var held = vec3f(1.0, 0.0, 0.0);
//>     let joined = vec4f(held, alpha);
//>     let kept = vec4f(vec3f(1.0, 0.0, 0.0), x) + vec4f(1.0, 0.0, 0.0, 1.0) + vec4f(alpha, alpha, 0.0, 0.0);
//>     break;
//>   }
//> }

// --- no variable starts from an override expression, for any consumer
// run: opt
override k = 1.0;
var<private> seen: bool;
fn see() -> bool { seen = true; return true; }
fn f() -> bool { return bitcast<u32>(k) != 0u && see(); }

//> override k: f32 = 1.0;
//> var<private> seen: bool;
//>
//> fn see() -> bool {
//>   seen = true;
//>   return true;
//> }
//>
//> fn f() -> bool {
//>   let v_1 = bitcast<u32>(k) != 0u;
//>   var v_2 = v_1;
//>   if v_2 {
//>     v_2 = see();
//>   }
//>   return v_2;
//> }

// --- a choice in an override expression, which another remedy takes apart
// run: opt --for wgpu
override k = 1u;
fn f(a: u32) -> u32 {
  loop { return a + select(reverseBits(k), 2u, k > 3u) * a; }
}

//> override k: u32 = 1u;
//>
//> fn f(a: u32) -> u32 {
//>   loop {
//>     let v_1 = k;
//>     let v_2 = reverseBits(v_1);
//>     let v_3 = v_2;
//>     var held = v_3;
//>     return a + select(held, 2u, k > 3u) * a;
//>   }
//>   return 0u;
//> }

// --- a continue that leaves two switches
fn f(a: u32, b: i32) {
  for (var i = 0u; i < 10u; i++) {
    switch b {
      case 3: { switch a { case 2u: { continue; } default: { break; } } }
      default: {}
    }
  }
}
fn kept(a: u32, b: i32) {
  switch b { default: { loop { switch a { case 2u: { continue; } default: { return; } } } } }
}

//> fn f(a: u32, b: i32) {
//>   for (var i = 0u; i < 10u; i++) {
//>     var continued = false;
//>     switch b {
//>       case 3: {
//>         var continued_1 = false;
//>         switch a {
//>           case 2u: {
//>             continued_1 = true;
//>           }
//>           default: {
//>           }
//>         }
//>         if continued_1 {
//>           continued = true;
//>           break;
//>         }
//>       }
//>       default: {
//>       }
//>     }
//>     if continued {
//>       continue;
//>     }
//>   }
//> }
//>
//> fn kept(a: u32, b: i32) {
//>   switch b {
//>     default: {
//>       loop {
//>         switch a {
//>           case 2u: {
//>             continue;
//>           }
//>           default: {
//>             return;
//>           }
//>         }
//>       }
//>     }
//>   }
//> }

// --- the author's own choice among overrides, in a module without a loop
override wide = true;
fn f(a: u32) -> u32 { return a << select(8u, 16u, wide); }

//> override wide: bool = true;
//>
//> fn f(a: u32) -> u32 {
//>   return a << select(8u, 16u, wide);
//> }

// --- names that naga's helpers may have
struct S { _pad: u32 }
override _fixed = 1u;
fn ConstructS(a: i32) -> S { let _NagaConstants = S(_fixed); return _NagaConstants; }
@compute @workgroup_size(1) fn ConstructTree() { let naga_div = ConstructS(1); let Ⅷ1ConstructS = 2; }

//> struct S {
//>   _pad: u32,
//> }
//>
//> override _fixed: u32 = 1u;
//>
//> fn myConstructS_1(a: i32) -> S {
//>   let my_NagaConstants_1 = S(_fixed);
//>   return my_NagaConstants_1;
//> }
//>
//> @compute @workgroup_size(1)
//> fn ConstructTree() {
//>   let mynaga_div_1 = myConstructS_1(1);
//>   let myⅧ1ConstructS_1 = 2;
//> }
