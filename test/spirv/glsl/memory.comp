#version 450
// Workgroup memory, barriers, atomics, arrays, lanes and pointer parameters.

layout(local_size_x = 4) in;
layout(binding = 0) uniform In { uvec4 p; };
layout(binding = 1) buffer Out { uint o[]; };

shared uint partial[4];
shared uint tickets;
uint calls = 0u;

struct Walker { uvec2 at; uint trail[3]; };

bool advance(inout Walker walker, uint by) {
  walker.at[calls & 1u] += by;
  walker.trail[calls++ % 3u] = walker.at.x;
  return walker.at.y < 20u;
}

void main() {
  uint me = gl_LocalInvocationID.x;
  partial[me] = p[me] + me;
  if (me == 0u) tickets = 0u;
  barrier();
  for (uint half_size = 2u; half_size > 0u; half_size /= 2u) {
    if (me < half_size) partial[me] += partial[me + half_size];
    barrier();
  }
  for (uint i = 0u; i <= me; ++i) atomicAdd(tickets, i + 1u);
  barrier();
  o[me] = partial[0] + tickets;

  Walker walker = Walker(uvec2(me, 0u), uint[3](0u, 0u, 0u));
  for (uint by = 1u; advance(walker, by) && by < 50u; by += p.w) {}
  o[4u + me] = walker.trail[0] + 100u * walker.trail[1] + 10000u * walker.at.y;

  for (int i = 8 + int(me); i < o.length(); i += 4) o[i] = calls + uint(i);
}
