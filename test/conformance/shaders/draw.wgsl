// A textured triangle that is not symmetric, with a flat value, a derivative and a discard.
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;
@group(1) @binding(0) var<uniform> to_texture: mat3x2f;

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(3) @interpolate(flat) blue: u32,
}

@vertex fn corner(@builtin(vertex_index) index: u32) -> Varyings {
  const corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(-0.5, 1));
  let at = corners[index];
  return Varyings(vec4f(at, 0, 1), to_texture * vec3f(at, 1), 40 + index);
}

@fragment fn shade(in: Varyings) -> @location(0) vec4f {
  let pixel = vec2u(in.position.xy);
  // The neighbours of a discarded pixel still take their derivative from it.
  if pixel.x % 4 == 1 && pixel.y % 2 == 0 { discard; }
  let slope = dpdxFine(f32(pixel.x * pixel.x));
  let sampled = textureSample(picture, nearest, in.uv);
  let loaded = textureLoad(picture, pixel % textureDimensions(picture), 0);
  return vec4f(sampled.r, loaded.g, f32(in.blue) / 255, slope / 255);
}
