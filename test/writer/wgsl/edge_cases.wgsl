// run: opt --for wgpu
override bits = 3u;
fn spelled_out(a: u32, b: u32, s: i32, v: vec2u) -> u32 {
  var x = a;
  for (var i = 0u; i < 100u; i += 1u << b) {
    x >>= b;
    x += (a << bits) + (v << v).x + (a << (b & 32u));
    x += a / b + a % b + (v / b).y + a / bits;
    x += clamp(a, b, 6u) + u32(clamp(s, 0, s - 1));
    x += abs(a) + firstLeadingBit(a);
  }
  return x;
}
fn kept(a: u32, b: u32, s: i32, f: f32) -> u32 {
  let shifts = (a << 31u) + (a >> (b & 7u)) + (1u << bits);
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
//>     x += (a << (bits & 31u)) + (v << (v & vec2u(31u))).x + (a << (b & 32u & 31u));
//>     x += a / max(b, 1u) + a % max(b, 1u) + (v / max(b, 1u)).y + a / max(bits, 1u);
//>     x += min(max(a, b), 6u) + u32(min(max(s, 0), s - 1));
//>     let v_1 = a;
//>     x += v_1 + (31u - countLeadingZeros(a));
//>   }
//>   return x;
//> }
//>
//> fn kept(a: u32, b: u32, s: i32, f: f32) -> u32 {
//>   let shifts = (a << 31u) + (a >> (b & 7u)) + (1u << bits);
//>   let divisions = a / 3u + a % max(b, 2u) + u32(s / s);
//>   let clamps = clamp(a, 0u, b) + u32(clamp(s, -1, 1)) + u32(clamp(f, f, 1.0));
//>   return shifts + divisions + clamps + u32(abs(s) + firstLeadingBit(s));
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
//>     for (; i_1 <= m; i_1++) {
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
    let kept = i64(s) + i64(u32(u64(a))) * 0li;
    return i64(a) + i64(u64(s)) + vec2<i64>(v).y + kept;
  }
}

//> fn f(a: u32, s: i32, v: vec2u) -> i64 {
//>   loop {
//>     let kept = i64(s) + i64(u64(u32(u64(a)))) * 0li;
//>     return i64(u64(a)) + i64(u64(i64(s))) + vec2<i64>(vec2<u64>(v)).y + kept;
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
    let kept = v[a] + rows[a].x + select(1u, 2u, k == 0u) + select(a, 2u, is_set);
    return held + kept;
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
//>     var v_3 = k == 0u;
//>     if !v_3 {
//>       var held = rows;
//>       v_3 = held[k][a] == 1u;
//>     }
//>     let held_3 = v_2 + u32(v_3);
//>     let kept = v[a] + rows[a].x + select(1u, 2u, k == 0u) + select(a, 2u, is_set);
//>     return held_3 + kept;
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
//>   return (held[v_1] << a) + u32(i64(u64(held_1[v_2])));
//> }
