// The value of each constant operation. The file is valid exactly when all are right.
enable f16;

// Integers. Concrete ones wrap, and abstract ones have 64 bits.
const_assert 2147483647i + 1i == i32(-2147483648);
const_assert 0u - 1u == 4294967295u;
const_assert 65536u * 65537u == 65536u;
const_assert 4294967296 * 1024 == 4398046511104;
const_assert -7i / 2i == -3i && -7i % 2i == -1i && 4294967295u / 2u == 2147483647u;
const_assert -i32(-2147483648) == i32(-2147483648) && abs(i32(-2147483648)) < 0i;
const_assert (6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5 && ~0u == 4294967295u && ~0 == -1;
const_assert (1u << 31u) == 2147483648u && (-1i << 31u) < 0i && (0 << 100u) == 0;
const_assert (-8i >> 1u) == -4i && (0x80000000u >> 31u) == 1u && (-1 >> 70u) == -1;
const_assert -1i < 0i && 4294967295u > 0u && 2 <= 2 && 2 >= 2 && 1 != 2 && !false;
const_assert sign(-5) == -1 && sign(0i) == 0i && min(-1, 1) == -1 && max(1u, 2u) == 2u;
const_assert clamp(5, 1, 3) == 3 && clamp(-5i, 1i, 3i) == 1i && dot(vec2(1, 2), vec2(3, 4)) == 11;
const_assert all(vec2(1, 2) * 3 == vec2(3, 6)) && all(12 / vec2(3, 4) == vec2(4, 3));
const_assert any(vec3(false, true, false)) && !all(vec3(true, true, false));
const_assert all(select(vec2(1, 2), vec2(3, 4), vec2(true, false)) == vec2(3, 2));

// Bits.
const_assert countLeadingZeros(0u) == 32u && countLeadingZeros(-1i) == 0i;
const_assert countTrailingZeros(0i) == 32i && countTrailingZeros(8u) == 3u;
const_assert countOneBits(-1i) == 32i && reverseBits(1u) == 0x80000000u;
const_assert firstLeadingBit(-1i) == -1i && firstLeadingBit(-5i) == 2i;
const_assert firstLeadingBit(0u) == 4294967295u && firstLeadingBit(0x80000000u) == 31u;
const_assert firstTrailingBit(0i) == -1i && firstTrailingBit(12u) == 2u;
const_assert extractBits(0xf0i, 4u, 4u) == -1i && extractBits(0xf0u, 4u, 4u) == 15u;
const_assert extractBits(7u, 32u, 0u) == 0u && extractBits(-2i, 0u, 32u) == -2i;
const_assert insertBits(0xffffu, 0x12u, 4u, 4u) == 0xff2fu && insertBits(1i, -3i, 0u, 32u) == -3i;
const_assert dot4I8Packed(0xff02u, 0x0304u) == 5i && dot4U8Packed(0xff02u, 0x0304u) == 773u;

// Floats round at each step.
const_assert 16777216f + 1f == 16777216f && 16777216.0 + 1.0 == 16777217.0;
const_assert 2048h + 3h == 2050h && f16(1.0009) == 1h && f16(0x1p-24) > 0h && f16(0x1p-25) == 0h;
const_assert -5.5 % 2.0 == -1.5 && 1f / 4f == 0.25f;
const_assert round(2.5) == 2 && round(-3.5) == -4 && ceil(-1.5) == -1 && floor(-1.5) == -2;
const_assert trunc(-1.5) == -1 && fract(-1.25) == 0.75 && saturate(2.0) == 1 && sign(-2.0) == -1;
const_assert sqrt(9.0) == 3 && inverseSqrt(4.0) == 0.5 && pow(2.0, 10.0) == 1024;
const_assert exp2(3.0) == 8 && log2(8.0) == 3 && abs(log(exp(2.0)) - 2) < 1e-12;
const_assert abs(asin(sin(0.5)) + acos(cos(0.25)) + atan(tan(0.125)) - 0.875) < 1e-12;
const_assert abs(asinh(sinh(0.5)) + acosh(cosh(2.0)) + atanh(tanh(0.125)) - 2.625) < 1e-12;
const_assert abs(degrees(atan2(1.0, -1.0)) - 135) < 1e-12 && abs(radians(180.0) - 3.14159) < 1e-5;
const_assert step(1.0, 1.0) == 1 && step(2.0, 1.0) == 0 && smoothstep(0.0, 4.0, 1.0) == 0.15625;
const_assert fma(2.0, 3.0, 4.0) == 10 && all(mix(vec2(0.0, 4), vec2(4.0, 8), 0.25) == vec2(1, 5));
const_assert ldexp(3.0, 4) == 48 && ldexp(1.0, -5000000000) == 0 && quantizeToF16(1.0009f) == 1f;
// As in Dawn, only the low 32 bits of an abstract exponent count.
const_assert ldexp(-1h, abs(-2147483648)) == 0 && ldexp(1.0, -4294967295) == 2;
const_assert all(ldexp(vec2(1f), vec2(4294967297, 2)) == vec2(2, 4)) && ldexp(0.0, -2147483649) == 0;
const_assert frexp(12.0).fract == 0.75 && frexp(vec2(1f, 12f)).exp.y == 4i;
const_assert modf(-2.25).fract == -0.25 && modf(vec2(1.5h, 3.5h)).whole.y == 3h;

// Geometry and matrices.
const_assert length(vec2(3.0, 4)) == 5 && length(-2.0) == 2 && distance(vec2(1.0), vec2(4.0, 5)) == 5;
const_assert all(normalize(vec2(0.0, 2)) == vec2(0, 1));
const_assert all(cross(vec3(1.0, 2, 3), vec3(4.0, 5, 7)) == vec3(-1, 5, -3));
const_assert all(reflect(vec2(1.0, -1), vec2(0.0, 1)) == vec2(1, 1));
const_assert all(refract(vec2(0.0, -1), vec2(0.0, 1), 0.5) == vec2(0, -1));
const_assert all(refract(vec2(1.0, 0), vec2(0.0, 1), 2.0) == vec2(0));
const_assert all(faceForward(vec2(1.0, 2), vec2(1.0), vec2(1.0)) == vec2(-1, -2));
const m = mat2x3(1, 2, 3, 4, 5, 6);
const_assert all(m * vec2(1, 10) == vec3(41, 52, 63)) && all(vec3(1, 10, 100) * m == vec2(321, 654));
const_assert all(transpose(m)[2] == vec2(3, 6)) && all((transpose(m) * m)[1] == vec2(32, 77));
const_assert (m * 2)[1][2] == 12 && (2 * m - m + m)[0][1] == 4;
const_assert determinant(mat2x2(1, 2, 3, 4)) == -2;
const_assert determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)) == 18;
const_assert determinant(mat4x4(1, 2, 3, 4, 2, 1, 0, 1, 0, 3, 1, 2, 1, 0, 2, 2)) == -5;

// Conversions, constructors and repacking.
const_assert u32(-1i) == 4294967295u && i32(4294967295u) == -1i && i32(-2.9) == -2i;
const_assert i32(1e20) == 2147483647i && i32(1e20f) == 2147483520i && u32(-1f) == 0u;
const_assert bool(0.5) && !bool(0u) && f32(true) == 1f && u32(true) == 1u;
const nested : array<array<vec2f, 2>, 2> = array(array(vec2(1), vec2(2)), array(vec2(1), vec2(3, 4)));
const_assert nested[1][1].y == 4f && nested[0][1].x == 2f;
const_assert all(vec4(vec2(1, 2), 3, 4).wzx == vec3(4, 3, 1)) && array<u32, 1000>()[999] == 0u;
const_assert bitcast<u32>(1f) == 0x3f800000u && bitcast<f32>(0x40000000i) == 2f;
const_assert bitcast<u32>(-1) == bitcast<u32>(0xffffffff);
const_assert bitcast<u32>(vec2(1h, -2h)) == 0xc0003c00u && bitcast<vec2h>(0x7bff0001u).y == 65504h;
const_assert pack4x8unorm(vec4(0, 0.5, 1, 2)) == 0xffff8000u;
const_assert pack4x8snorm(vec4(-2, -0.5, 0, 1)) == 0x7f00c181u;
const_assert pack2x16unorm(vec2(1, 0)) == 0xffffu && pack2x16snorm(vec2(1, -1)) == 0x80017fffu;
const_assert pack2x16float(vec2(1, -2)) == 0xc0003c00u && unpack2x16float(0xc0003c00u).y == -2f;
const_assert pack4xI8(vec4(-1, 256, 1, 2)) == 0x020100ffu && pack4xU8(vec4(257u)) == 0x01010101u;
const_assert pack4xI8Clamp(vec4(-200, 200, 0, 1)) == 0x01007f80u;
const_assert pack4xU8Clamp(vec4(300u, 1, 0, 0)) == 0x01ffu;
const_assert all(unpack4x8snorm(0x7f008180u) == vec4(-1, -1, 0, 1)) && unpack4x8unorm(0xffu).x == 1f;
const_assert unpack2x16snorm(0x8000u).x == -1f && unpack2x16unorm(0xffff0000u).y == 1f;
const_assert unpack4xI8(0xff00u).y == -1i && unpack4xU8(0xff00u).y == 255u;
