#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer O { uint o[4]; };
layout(binding = 1) uniform P { uvec4 p; };
shared uint tile[gl_WorkGroupSize.x * 2];
void main() { tile[1] = p.x; o[0] = tile[1] + gl_WorkGroupSize.x; }

// given: 5 -> 6
// msl: #define SPIRV_CROSS_CONSTANT_ID_0 1u
