#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint o[64]; };
layout(binding = 1) uniform P { uvec4 p; };
layout(constant_id = 0) const uint N = 2;
struct Hit { bvec2 axes; float t; bool seen[2]; };
const Hit NONE = Hit(bvec2(false, true), 1.0 / 0.0, bool[2](true, false));
shared bool flags[N];
Hit last = NONE;
void mark(inout Hit hit) { hit.axes[p.x] = true; }
void main() {
  flags[p.x] = last.axes.y;
  mark(last);
  o[0] = uint(all(last.axes)); o[1] = uint(flags[p.x]); o[2] = uint(last.seen[p.x]);
}

// given: 0 -> 1 1 1
// given: 1 -> 0 1 0
