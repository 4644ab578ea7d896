// Renders p.z spheres into a p.x by p.x image, with at most p.y steps a ray and soft shadows.
// cpu: groups 16 16, p 128 48 6 0
// gpu: groups 128 128, p 1024 96 12 0
@group(0) @binding(0) var<uniform> p: vec4u;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

fn scene(at: vec3f) -> f32 {
  var nearest = at.y + 1.0;
  for (var i = 0u; i < p.z; i++) {
    let centre = vec3(input[3u * i], input[3u * i + 1u], input[3u * i + 2u]) * 4.0 - 2.0;
    nearest = min(nearest, distance(at, centre) - 0.5);
  }
  return nearest;
}

fn occlusion(at: vec3f) -> f32 {
  var open = 0.0;
  for (var i = 1; i < 5; i++) {  // Tint proves it
    open += scene(at + vec3(0.0, 0.1 * f32(i), 0.0));
  }
  return saturate(open);
}

fn shadow(at: vec3f) -> f32 {
  var light = 1.0;
  for (var t = 0.125; t < 2.0; t += 0.125) {
    light = min(light, 4.0 * scene(at + t * vec3(0.6, 0.8, 0.0)) / t);
  }
  return saturate(light);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let ray = normalize(vec3(vec2f(id.xy) / f32(p.x) - 0.5, 1.0));
  var at = vec3(0.0, 0.0, -5.0);
  for (var i = 0u; i < p.y; i++) {
    let gap = scene(at);
    if gap < 0.001 || at.z > 10.0 {
      break;
    }
    at += gap * ray;
  }
  output[id.y * p.x + id.x] = 0.5 * (shadow(at) + occlusion(at));
}
