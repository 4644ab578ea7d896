#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint o[64]; };
layout(binding = 1) uniform P { uvec4 p; };
void main() { do { if (p.x == 0) continue; o[0] = 1; break; } while (false); uint k = 0; do { k++; if (k == p.x) continue; o[1] += k; } while (k < 3); }

// given: 0 -> 0 6
// given: 1 -> 1 5
