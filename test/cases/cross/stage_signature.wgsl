struct V { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) shade: vec3f, @location(2) tint: vec4f }
@vertex fn vs(@location(0) a: vec4f) -> V { return V(a, a.xy, a.zyx, a.wzyx); }

// hlsl: Output\n{\n.*SV_Position;\n.*4 \w+ : TEXCOORD0;\n.*4 \w+ : TEXCOORD1;\n.*4 \w+ : TEXCOORD2;
