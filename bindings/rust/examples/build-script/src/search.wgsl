@group(0) @binding(0) var<uniform> last: u32;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> matches: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // This never ends if `last` is the largest u32, so hardening tests for that before the loop.
  for (var i = 0u; i <= last; i++) {
    matches[id.x] += u32(keys[i] == id.x);
  }
}
