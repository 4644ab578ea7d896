// It takes one of the outputs of stage_signature.wgsl, and finds it in the same register.
@fragment fn fs(@location(2) tint: vec4f) -> @location(0) vec4f { return tint; }

// hlsl: Input\n{\n.*SV_Position;\n.*4 \w+ : TEXCOORD0;\n.*4 \w+ : TEXCOORD1;\n.*4 in_tint\w+ : TEXCOORD2;
