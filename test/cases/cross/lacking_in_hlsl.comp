#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint o[4]; };
layout(binding = 1) uniform P { uvec4 p; };
void main() {
  float x = float(p.x) / 4;
  o[0] = uint(asinh(x) * 1000);
  o[1] = uint(acosh(x + 1) * 1000);
  o[2] = uint(atanh(x) * 1000);
}

// given: 2 -> 481 962 549
