#version 450
// Loops that need an entry check or a counter, which must restart on each entry.

layout(local_size_x = 4) in;
layout(binding = 0) uniform In { uvec4 p; };
layout(binding = 1) buffer Out { uint o[]; };

uint collatz(uint x) {
  uint steps = 0u;
  while (true) {
    if (x <= 1u) return steps;
    x = (x & 1u) == 0u ? x / 2u : 3u * x + 1u;
    ++steps;
  }
}

uint gcd(uint a, uint b) {
  while (a != b) {
    if (a > b) a -= b; else b -= a;
  }
  return a;
}

void main() {
  uint me = gl_LocalInvocationID.x;
  o[me] = collatz(p.x + me);
  o[4u + me] = gcd(p.y + 1u, 6u + me);

  uint sum = 0u;
  for (uint i = me; i < p.z; i += p.w) sum += i;
  o[8u + me] = sum;

  uint total = 0u;
  for (uint start = 1u; start < 100u; ++start) {
    for (uint x = start + me; x != 1u; ++total) x = (x & 1u) == 0u ? x / 2u : 3u * x + 1u;
  }
  o[12u + me] = total;
}
