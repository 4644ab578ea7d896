// Only wgpu has u64, so harden this one for wgpu.
@group(0) @binding(0) var<storage, read_write> masks: array<u64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var bits = 0lu;
  for (var mask = masks[id.x]; mask != 0lu; mask >>= 1u) {
    bits += mask & 1lu;
  }
  masks[id.x] = bits;
}
