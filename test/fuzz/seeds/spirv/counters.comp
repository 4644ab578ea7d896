#version 450
layout(local_size_x = 8) in;
layout(binding = 0, r32f) uniform image2D image;
shared float tile[8];

void main() {
  int a = 1, b = 2, n = 0;
  do {
    int t = a;
    a = b;
    b = t;
  } while (++n < clamp(int(gl_WorkGroupID.x), 0, 9));
  for (int y = 0; y < 3; ++y) {
    for (float x = 0.0; x < 2.0; x += 0.5) tile[y] += imageLoad(image, ivec2(x, a)).r;
    barrier();
  }
  imageStore(image, ivec2(n, b), vec4(tile[gl_LocalInvocationIndex]));
}
