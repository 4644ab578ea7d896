#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint o[64]; };
layout(binding = 1) uniform P { uvec4 p; };
void main() {
  int hop = 1;
  for (int i = 0; i < 4; i++) { if (i == int(p.x)) { hop = 2; break; } }
  for (int j = 0; j < 8; j += hop) o[j] = 1;
}

// given: 9 -> 1 1 1 1 1 1 1 1
// given: 2 -> 1 0 1 0 1 0 1
