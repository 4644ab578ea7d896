#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint o[16]; };
layout(binding = 1) uniform P { uvec4 p; };
void main() {
  uint second;
  o[0] = uaddCarry(p.x, p.y, second); o[1] = second;
  o[2] = usubBorrow(p.x, p.y, second); o[3] = second;
  uvec2 high, low;
  umulExtended(p.xz, p.yw, high, low);
  o[4] = high.x; o[5] = low.x; o[6] = high.y; o[7] = low.y;
  ivec2 above, below;
  imulExtended(ivec2(p.xz), ivec2(p.yw), above, below);
  o[8] = above.x; o[9] = below.x; o[10] = above.y; o[11] = below.y;
}

// given: 3 5 0x10000 0x10000 -> 8 0 0xfffffffe 1 0 0xf 1 0 0 0xf 1 0
// given: 0xffffffff 0xffffffff 0x80000000 0x80000000 -> 0xfffffffe 1 0 0 0xfffffffe 1 0x40000000 0 0 1 0x40000000 0
// given: 0x89abcdef 0x76543211 7 0xfffffffe -> 0 1 0x13579bde 0 0x3fa27838 0x6f0d5adf 6 0xfffffff2 0xc94e4627 0x6f0d5adf 0xffffffff 0xfffffff2
// given: 9 9 0x7fffffff 0xffff8001 -> 0x12 0 0 0 0 0x51 0x7fffbfff 0x80007fff 0 0x51 0xffffc000 0x80007fff
