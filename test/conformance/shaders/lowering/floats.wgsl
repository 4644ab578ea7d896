// All values are exact, so that no result depends on rounding.
enable f16;
@group(0) @binding(0) var<storage, read_write> o: array<u32, 256>;
@group(0) @binding(1) var<storage> edges: array<u32, 16>;

var<private> written: u32;
fn put(value: u32) { o[written] = value; written++; }
fn put_float(value: f32) { put(bitcast<u32>(value)); }

@compute @workgroup_size(1) fn conversions() {
  for (var n = 0u; n < 16u; n++) {
    let x = f32(i32(edges[n])) * 2.5;
    put(u32(x));
    put(u32(i32(x)));
    put(vec2u(vec2(x, -x)).y);
    put(u32(bool(x)) + u32(f32(bool(edges[n]))));
    put(u32(i32(f16(edges[n] & 63u) - 20.5h)));
    put(u32(f16(edges[n] & 63u) - 20.5h));
  }
}

@compute @workgroup_size(1) fn builtins() {
  for (var n = 0u; n < 8u; n++) {
    let x = f32(edges[n] & 7u) - 2.5;
    put_float(round(x));
    put_float(x % 2.0);
    put_float(saturate(x));
    put_float(smoothstep(1.5, -2.5, x));
    put_float(mix(vec2(x), vec2(4.0), 0.25).y);
    put_float(frexp(x).fract + f32(frexp(x).exp));
    put_float(modf(x).fract * 4 + modf(x).whole);
    put_float(quantizeToF16(x));
    put(pack2x16float(vec2(x, 1.0)));
  }
}

@compute @workgroup_size(1) fn matrices() {
  let one = f32(edges[1]);
  let a = mat2x3f(one, 2, 3, 4, 5, 6);
  let b = mat3x2f(vec2(7, one), vec2(9, 10), vec2(11, 12));
  let product = b * (a + a - 3 * a) * 0.5;
  put_float(product[edges[1]][edges[0]]);
  put_float(determinant(product));
  put_float((a * vec2(one, 2)).z + (vec3(one, 2, 3) * a).y);
  put_float(mat3x2f(mat3x2h(transpose(a)))[2].y);
}
