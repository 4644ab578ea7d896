#version 450
// Integers of 8 to 64 bits, a specialisation constant, and GLSL.std.450's limits.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 4) in;
layout(binding = 0) uniform In { uvec4 p; };
layout(binding = 1) buffer Out { uint o[]; };

layout(constant_id = 3) const int kTaps = 5;

void main() {
  uint me = gl_LocalInvocationID.x;
  uint sum = 0u;
  [[dont_unroll]] for (int i = -kTaps; i <= kTaps / 2; ++i) sum += uint(abs(i) * (i % 3));
  o[me] = sum;

  int limit = clamp(int(p.y) - 4, -2, 6);
  for (int i = min(limit, 0); i < max(limit, int(me)); ++i) sum = sum * 7u + uint(i / 2);
  o[4u + me] = sum;

  uint64_t wide = 0ul;
  for (uint64_t i = 0xfffffffeul; i < 0x100000000ul + uint64_t(p.w); ++i) wide += i;
  o[8u + me] = uint(wide >> 32) + uint(wide);

  int16_t narrow = int16_t(me);
  for (uint8_t i = uint8_t(250); i != uint8_t(3); ++i) narrow -= int16_t(i);
  o[12u + me] = uint(int(narrow));
}
