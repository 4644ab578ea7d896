// run: opt
enable f16;
fn numbers(x: f32) {
  let lowest = i32(-2147483648);
  let largest = 0x1.fffffep127f;
  let smallest = 0x1p-149f;
  let rounds_twice = 0x1.5c87fap-84f;  // Its shortest digits lie too near a tie.
  let whole = 16777216f;
  let minus_zero = -0f;
  let half = 0.1h;
  let lanes = vec3(0f, -0f, 0f);
  let same = vec4(0.25);
  let matrix = mat2x2f(1, 2, 1, 2);
  let flags = vec2(true, false);
}

//> enable f16;
//>
//> fn numbers(x: f32) {
//>   let lowest = -2147483648;
//>   let largest = 3.4028234663852886e+38;
//>   let smallest = 1e-45;
//>   let rounds_twice = 7.038530691851209e-26;
//>   let whole = 16777216.0;
//>   let minus_zero = -0.0;
//>   let half = 0.0999755859375h;
//>   let lanes = vec3f(0.0, -0.0, 0.0);
//>   let same = vec4f(0.25);
//>   let matrix = mat2x2f(vec2f(1.0, 2.0), vec2f(1.0, 2.0));
//>   let flags = vec2<bool>(true, false);
//> }
// ---
// A variable's zero is spelled out, and takes no more room for a large array.
struct Pair { a: u32, b: bool }
fn zeros() {
  var a: i32;
  var b: vec3<bool>;
  var c: Pair;
  var d: array<array<u32, 100>, 100>;
}

//> struct Pair {
//>   a: u32,
//>   b: bool,
//> }
//>
//> fn zeros() {
//>   var a = 0;
//>   var b = vec3<bool>(false);
//>   var c = Pair();
//>   var d = array<array<u32, 100>, 100>();
//> }
// ---
// A table is written once.
const primes = array(2u, 3u, 5u, 7u, 11u, 13u, 17u, 19u, 23u);
const pairs = array(primes, primes);
fn tables(i: u32) -> u32 { return primes[i] + pairs[i][i] + array(1u, 2u)[i]; }

//> const primes = array<u32, 9>(2u, 3u, 5u, 7u, 11u, 13u, 17u, 19u, 23u);
//>
//> const pairs = array<array<u32, 9>, 2>(primes, primes);
//>
//> fn tables(i: u32) -> u32 {
//>   return primes[i] + pairs[i][i] + array<u32, 2>(1u, 2u)[i];
//> }
// ---
// A builtin's result needs no name while its type is inferred.
fn inferred(x: f32) -> f32 {
  var parts = modf(x);
  parts = modf(parts.fract);
  return parts.whole + frexp(x).fract;
}

//> fn inferred(x: f32) -> f32 {
//>   var parts = modf(x);
//>   parts = modf(parts.fract);
//>   return parts.whole + frexp(x).fract;
//> }
// ---
// Otherwise a struct of the same members stands in for it.
fn named(x: f32) -> i32 {
  var parts = frexp(1.5f);
  parts = frexp(x);
  return array(parts, frexp(2f))[parts.exp].exp;
}

//> struct frexp_result_f32 {
//>   fract: f32,
//>   exp: i32,
//> }
//>
//> fn named(x: f32) -> i32 {
//>   var parts = frexp_result_f32(0.75, 1);
//>   let v_1 = frexp(x);
//>   parts = frexp_result_f32(v_1.fract, v_1.exp);
//>   return array<frexp_result_f32, 2>(parts, frexp_result_f32(0.5, 2))[parts.exp].exp;
//> }
