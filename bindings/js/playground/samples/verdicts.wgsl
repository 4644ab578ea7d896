@group(0) @binding(0) var<uniform> size: u32;
@group(0) @binding(1) var<storage, read> parent: array<u32>;
@group(0) @binding(2) var<storage, read_write> score: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
  var total = 0u;
  for (var i = lane; i < size; i += 64u) {
    total += parent[i];
  }

  var digits = 0u;
  for (var rest = total; rest > 0u; rest /= 10u) {
    digits++;
  }

  var node = lane;
  while parent[node] != node {
    node = parent[node];
  }

  for (var k = 0u; k < 4u; k++) {
    score[4u * lane + k] = digits + node * k;
  }
}
