#version 450
layout(location=0) out vec4 c;
void main() {
  c = vec4(0);
  for (float x = 0.0; x < gl_FragCoord.y; x += c.y > 2.0 ? sin(x) : 1.0) {
    if (gl_FragCoord.x > 1.0) { c.x += 0.25; continue; }
    discard;
  }
}

// msl: discard_fragment\(\);\s+return
// hlsl: clip\(-1\);\s+return
