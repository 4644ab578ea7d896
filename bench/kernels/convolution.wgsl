// Filters a p.x by p.x image with weights of radius p.y, which follow the image.
// cpu: groups 16 16, p 256 4 0 0
// gpu: groups 128 128, p 2048 4 0 0
@group(0) @binding(0) var<uniform> p: vec4u;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = i32(p.x);
  let radius = i32(p.y);
  var sum = 0.0;
  for (var dy = -radius; dy <= radius; dy++) {
    for (var dx = -radius; dx <= radius; dx++) {
      let at = clamp(vec2i(id.xy) + vec2(dx, dy), vec2(0), vec2(size - 1));
      let weight = input[size * size + (dy + radius) * (2 * radius + 1) + dx + radius];
      sum += weight * input[at.y * size + at.x];
    }
  }
  output[id.y * p.x + id.x] = sum;
}
