#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint o[64]; };
layout(binding = 1) uniform P { uvec4 p; };
layout(constant_id = 0) const uint STEP = 2; const uint TWICE = STEP * 2; layout(constant_id = 1) const bool ON = true;
shared uint tile[TWICE];
void main() { switch (TWICE) { case 4: o[0] = 1; break; default: o[0] = 2; } for (uint i = 0; i < TWICE; i += STEP) { tile[i] = i; o[1] += tile[i] + uint(ON); } }

// given: 3 -> 1 4
