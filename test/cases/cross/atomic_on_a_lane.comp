#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
layout(scalar, binding = 0) buffer O { uvec3 cell[]; };
layout(binding = 1) uniform P { uvec4 p; };
void main() { uint seen = 0; uint now; while ((now = atomicCompSwap(cell[1].y, seen, seen + p.x)) != seen) seen = now; }

// given: 3 -> 0 0 0 0 3
// msl: atomic_uint\*\)&\(\(device uint\*\)&
