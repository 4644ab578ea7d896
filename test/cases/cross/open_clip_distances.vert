#version 450
layout(constant_id = 0) const int PLANES = 2;
out float gl_ClipDistance[PLANES + 1];
void main() {
  gl_Position = vec4(0);
  for (int i = 0; i <= PLANES; i++) gl_ClipDistance[i] = 1;
}

// msl: \[\[clip_distance\]\] \[3\]
// msl: \A(?![\s\S]*(CONSTANT_ID|function_constant))
// hlsl: float3 gl_ClipDistance0 : SV_ClipDistance0
// hlsl: \A(?![\s\S]*CONSTANT_ID)
