// A 3x3 filter whose bounds are `let`s.
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;
@group(0) @binding(2) var<uniform> texel: vec2f;

@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  let radius = 1;
  var sum = vec4f();
  for (var y = -radius; y <= radius; y++) {
    for (var x = -radius; x <= radius; x++) {
      sum += textureSampleLevel(source, nearest, uv + vec2f(f32(x), f32(y)) * texel, 0.0);
    }
  }
  return sum / 9.0;
}
