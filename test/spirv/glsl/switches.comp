#version 450
// Switches that fall through, break, continue and return inside loops.

layout(local_size_x = 4) in;
layout(binding = 0) uniform In { uvec4 p; };
layout(binding = 1) buffer Out { uint o[]; };

uint classify(uint x) {
  for (uint i = 0u; i < 4u; ++i) {
    switch ((x >> i) & 7u) {
      case 0u: return i;
      case 1u: continue;
      case 5u: x += 3u;
      default: x ^= 9u; break;
      case 6u: if (i == 1u) break;
      case 7u: x *= 5u;
    }
    x += i;
  }
  return x;
}

void main() {
  uint me = gl_LocalInvocationID.x;
  o[me] = classify(p.x + me);
  o[4u + me] = classify(p.z * 7u + me);

  int state = int(me) - 1;
  uint trace = 1u;
  bool running = true;
  while (running) {
    switch (state) {
      case -1: trace += p.y;
      case 0: trace *= 3u;
      case 1:
        for (int k = 0; k < state + 2; ++k) trace += uint(k);
        state += 2;
        break;
      case 2: state = 5; continue;
      default: running = false;
    }
    trace ^= 0x55u;
  }
  o[8u + me] = trace;
}
