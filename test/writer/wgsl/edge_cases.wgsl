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
