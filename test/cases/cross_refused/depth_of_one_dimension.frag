#version 450
layout(binding = 0) uniform sampler1DShadow depth;
layout(location = 0) out vec4 color;
void main() { color = vec4(texture(depth, vec3(0))); }

// msl: a depth texture of one or three dimensions cannot be written
