#version 450
struct Light { vec3 place; float reach[2]; };
layout(location = 0) out Light light;
layout(location = 4) out float shade;
void main() { gl_Position = vec4(0); light.place = vec3(1); shade = 1; }

// hlsl: TEXCOORD0;\n +float4 spvUnused3 : TEXCOORD3;\n +float4 shade\w+ : TEXCOORD4;
