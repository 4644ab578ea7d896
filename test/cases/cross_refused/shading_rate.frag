#version 450
#extension GL_EXT_fragment_shading_rate : require
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_ShadingRateEXT); }

// msl: the builtin 'ShadingRateKHR' cannot be written
// hlsl: the builtin 'ShadingRateKHR' cannot be written
