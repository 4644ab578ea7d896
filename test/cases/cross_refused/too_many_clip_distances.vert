#version 450
layout(constant_id = 0) const int PLANES = 3;
out float gl_ClipDistance[PLANES * 3];
void main() { gl_ClipDistance[0] = 1; }

// msl: the number of clip or cull distances is not from 1 to 8
// hlsl: the number of clip or cull distances is not from 1 to 8
