#version 450
layout(location=0) flat in uint k; layout(location=0) out vec4 c;
layout(binding=0) uniform P { vec4 t[4]; };
void main() { float a[4] = float[4](0,0,0,0); if (k >= 4u) discard; a[k] = 1.0; c = t[k] * a[k ^ 1u]; for (uint i = 0u; i <= k; i++) c += 1.0; }

// msl: discard_fragment\(\);\s+return
// hlsl: clip\(-1\);\s+return
