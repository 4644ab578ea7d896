#version 450
out Block { layout(location = 0) vec2 uv; layout(location = 0, component = 2) float fade; } block;
void main() { gl_Position = vec4(0); block.uv = vec2(0); block.fade = 1; }

// hlsl: the decoration 'Component' cannot be written
