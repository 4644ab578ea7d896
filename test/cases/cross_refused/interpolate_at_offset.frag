#version 450
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;
void main() { color = interpolateAtOffset(shade, vec2(0.25)); }

// hlsl: 'InterpolateAtOffset' of GLSL.std.450 cannot be written
