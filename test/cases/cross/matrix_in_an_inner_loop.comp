#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint o[64]; };
layout(binding = 1) uniform P { uvec4 p; };
void main() { mat2 m = mat2(1); for (uint i = 0; i < p.x; i++) for (uint j = 0; j < 2; j++) m = m * mat2(2); o[0] = uint(m[0][0]); }

// given: 2 -> 16
