@group(0) @binding(0) var<storage, read_write> o: array<u32, 256>;
@group(0) @binding(3) var picture: texture_2d<f32>;
@group(0) @binding(4) var nearest: sampler;

fn sample(t: texture_2d<f32>, s: sampler, uv: vec2f) -> vec4f {
  return textureSampleLevel(t, s, uv, 0.0, vec2(1, -1));
}

@compute @workgroup_size(1) fn reads() {
  let uv = vec2(0.4, 0.6);
  o[0] = pack4x8unorm(sample(picture, nearest, uv));
  o[1] = pack4x8unorm(textureGather(1, picture, nearest, uv));
  o[2] = pack4x8unorm(textureSampleGrad(picture, nearest, uv, vec2(0.0), vec2(0.0)));
  o[3] = pack4x8unorm(textureSampleBaseClampToEdge(picture, nearest, uv * 2.0));
  o[4] = pack4x8unorm(textureLoad(picture, vec2(1, 2), 0));
  o[5] = textureDimensions(picture).x + 10u * textureNumLevels(picture);
}

// gives: 1
@compute @workgroup_size(1) fn loads_are_clamped() {
  let far = i32(o[0] & 0xffu);
  o[0] = u32(all(textureLoad(picture, vec2(far, -1), far) == textureLoad(picture, vec2(3, 3), 0)));
}
