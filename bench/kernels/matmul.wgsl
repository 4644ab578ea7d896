// Multiplies two p.x by p.x matrices, in tiles.
// cpu: groups 16 16, p 256 0 0 0
// gpu: groups 128 128, p 2048 0 0 0
@group(0) @binding(0) var<uniform> p: vec4u;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

var<workgroup> left: array<array<f32, 16>, 16>;
var<workgroup> right: array<array<f32, 16>, 16>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let n = p.x;
  var sum = 0.0;
  for (var tile = 0u; tile < n; tile += 16u) {
    left[local.y][local.x] = input[id.y * n + tile + local.x];
    right[local.y][local.x] = input[(n + tile + local.y) * n + id.x];
    workgroupBarrier();
    for (var k = 0u; k < 16u; k++) {  // Tint proves it
      sum += left[local.y][k] * right[k][local.x];
    }
    workgroupBarrier();
  }
  output[id.y * n + id.x] = sum;
}
