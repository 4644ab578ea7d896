#version 450
layout(location=0) flat in uint k; layout(location=0) out vec4 c;
uint checked(uint i) { if (i >= 4u) discard; return i; }
void main() { float a[4] = float[4](0,0,0,0); for (uint i = 0u; i < 8u; i++, a[checked(k)] += 1.0) c += a[1]; }

// msl: \(killed_n\d+\)\s+{\s+return
// hlsl: \(killed_n\d+\)\s+{\s+return
