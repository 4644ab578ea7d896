override step = 2u;
const size = 4;
struct State { at: vec2<i32>, left: u32 }
var<private> state: State;
var<workgroup> tile: array<f32, 64>;
var<workgroup> total: atomic<u32>;

fn advance(at: ptr<function, u32>) { *at <<= 1u; }

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
  for (var y = -1; y <= 1; y++) {
    for (var x = y; x != size; x += 1) { tile[(x * y) & 63] = f32(x); }
  }
  for (var width = 32u; width > 0u; width >>= 1u) { workgroupBarrier(); }
  for (var k = 1u; k < lane; advance(&k)) { atomicAdd(&total, k); }
  for (var bits = lane; bits != 0u; bits &= bits - 1u) { state.left += step; }
  for (var t = 0.0; t < 1.0; t += 0.125) { tile[0] += t; }
  for (; state.at.x < i32(min(lane, 9u)); state.at.x++) {}
}
