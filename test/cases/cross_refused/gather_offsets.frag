#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 color;
const ivec2 kCorners[4] = {ivec2(0, 0), ivec2(2, 0), ivec2(0, 2), ivec2(2, 2)};
void main() { color = textureGatherOffsets(picture, vec2(0), kCorners); }

// msl: the image operand 'ConstOffsets' cannot be written
// hlsl: the image operand 'ConstOffsets' cannot be written
