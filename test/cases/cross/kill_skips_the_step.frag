#version 450
layout(location=0) out vec4 c;
uint bound() { return 4u; }
void main() {
  c = vec4(0);
  for (uint i = 0u; i < bound(); i++) {
    if (gl_FragCoord.x > 1.0) { c.x += 0.25; continue; }
    discard;
  }
}

// msl: discard_fragment\(\);\s+return
// hlsl: clip\(-1\);\s+return
