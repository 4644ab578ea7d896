#version 450
#extension GL_EXT_null_initializer : require
layout(local_size_x = 1) in;
layout(constant_id = 0) const int A = 1;
layout(constant_id = 1) const int B = 1;
const int SUM = A + B; const int QUO = A / B; const int SH = A << B; const int NEG = -A;
layout(binding = 0) buffer O { int o[8]; };
layout(binding = 1) uniform P { ivec4 p; vec4 f; };
shared int z[4] = {};
void main() {
  o[0] = SUM; o[1] = QUO; o[2] = SH + NEG;
  o[min(uint(f.x), 7u)] = z[1];
  o[3] = clamp(p.x, p.y, p.z);
  o[4] = bitfieldExtract(p.x, p.y, p.z);
  o[5] = p.x % p.y;
}

// given: 7 40 3 0 0x7f000000 -> 2 1 1 3 0 7
// given: 7 1 3 0 0xc0000000 -> 0 1 1 3 3 0
// msl: z_n\d+\[3u\] = 0;
// hlsl: z_n\d+ = 
