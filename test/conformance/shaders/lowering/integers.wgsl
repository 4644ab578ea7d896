// Each entry point folds an operation over all pairs of edge values.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 256>;
@group(0) @binding(1) var<storage> edges: array<u32, 16>;

fn mix_in(at: u32, value: u32) { o[at] = o[at] * 31u + value; }
fn mix_in_signed(at: u32, value: i32) { mix_in(at, u32(value)); }

@compute @workgroup_size(1) fn division_and_shifts() {
  for (var n = 0u; n < 256u; n++) {
    let a = edges[n / 16u];
    let b = edges[n % 16u];
    mix_in(n, a / b);
    mix_in(n, a % b);
    mix_in(n, a << b);
    mix_in(n, a >> b);
    mix_in_signed(n, i32(a) / i32(b));
    mix_in_signed(n, i32(a) % i32(b));
    mix_in_signed(n, i32(a) >> b);
    mix_in_signed(n, i32(a) % 3 + i32(a) / -1);
    let lanes = vec2(i32(a), 7) / i32(b) + i32(a) % vec2(i32(b), -1);
    mix_in_signed(n, lanes.x ^ lanes.y);
  }
}

@compute @workgroup_size(1) fn bit_builtins() {
  for (var n = 0u; n < 256u; n++) {
    let a = edges[n / 16u];
    let b = edges[n % 16u];
    mix_in(n, countLeadingZeros(a));
    mix_in(n, countTrailingZeros(a));
    mix_in(n, firstLeadingBit(a));
    mix_in(n, firstTrailingBit(a));
    mix_in(n, countOneBits(a) + reverseBits(b));
    mix_in_signed(n, firstLeadingBit(i32(a)));
    mix_in_signed(n, countLeadingZeros(i32(a)));
    mix_in(n, extractBits(0x9abcdef1u, a, b));
    mix_in_signed(n, extractBits(i32(0x9abcdef1u), a, b));
    mix_in(n, insertBits(0x9abcdef1u, 0x13572468u, a, b));
  }
}

@compute @workgroup_size(1) fn other_builtins() {
  for (var n = 0u; n < 256u; n++) {
    let a = edges[n / 16u];
    let b = edges[n % 16u];
    mix_in(n, clamp(5u, a, b));
    mix_in_signed(n, clamp(5, i32(a), i32(b)));
    mix_in_signed(n, abs(i32(a)) + sign(i32(b)));
    mix_in_signed(n, dot(vec3(i32(a), i32(b), 3), vec3(i32(b), 2, i32(a))));
    mix_in_signed(n, dot4I8Packed(a, b));
    mix_in(n, dot4U8Packed(a, b));
    mix_in(n, pack4xI8(unpack4xI8(a) * 3));
    mix_in(n, pack4xI8Clamp(unpack4xI8(a) * i32(b)));
    mix_in(n, pack4xU8Clamp(unpack4xU8(a) + b));
  }
}
