#version 450
layout(location = 0, component = 0) in vec2 uv;
layout(location = 0, component = 2) in float fade;
layout(location = 0) out vec4 color;
void main() { color = vec4(uv, fade, 1); }

// hlsl: the decoration 'Component' cannot be written
