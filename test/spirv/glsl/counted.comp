#version 450
// Counted loops of each form, in signed, unsigned and float arithmetic.

layout(local_size_x = 4) in;
layout(binding = 0) uniform In { uvec4 p; };
layout(binding = 1) buffer Out { uint o[]; };

void main() {
  uint me = gl_LocalInvocationID.x;
  uint sum = 0u;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) sum = sum * 3u + uint(x * y + int(p.x));
  }
  o[me] = sum;

  int down = int(p.y);
  do {
    sum ^= uint(down) << (me & 3u);
  } while (--down > 0);
  o[4u + me] = sum;

  uint steps = 0u;
  for (float t = 0.0; t < 2.0; t += 0.25) steps += uint(t * 4.0) + me;
  o[8u + me] = steps;

  uint bits = 0u;
  for (uint rest = p.z + me; rest != 0u; rest >>= 1) bits += rest & 1u;
  o[12u + me] = bits;
}
