#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint kStep = 3;
layout(binding = 0) buffer Data { int o[]; };
layout(push_constant) uniform Bounds { uint first, last; };

int collatz(int n) {
  int steps = 0;
  while (n != 1) {
    if (steps > o[0]) return -1;
    n = (n & 1) == 0 ? n / 2 : 3 * n + 1;
    ++steps;
  }
  return steps;
}

void main() {
  for (uint i = first; i <= last; i += kStep) {
    switch (o[i]) {
      case 0: o[i] = 2;
      case 1: continue;
      default: o[i] = collatz(o[i]);
    }
  }
}
