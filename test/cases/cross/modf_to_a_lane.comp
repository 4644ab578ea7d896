#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { vec4 o; float whole; float fraction; };
layout(binding = 1) uniform P { uvec4 p; };
shared vec2 both;
void main() {
  float x = float(p.x) / 4;
  vec2 own = vec2(0);
  both = vec2(0);
  fraction = modf(x, own[p.y]) + modf(x, both[1 - p.y]) + modf(x, whole);
  o = vec4(own, both);
}

// given: 10 1 -> 0 0x40000000 0x40000000 0 0x40000000 0x3fc00000
