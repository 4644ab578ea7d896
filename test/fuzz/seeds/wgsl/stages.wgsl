enable f16;
diagnostic(off, derivative_uniformity);
alias Color = vec4<f32>;
struct Varying { @builtin(position) at: Color, @location(0) @interpolate(flat) id: u32 }
struct Scene { @align(32) view: mat3x3<f32>, @size(32) lights: array<Color, 2> }
@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var taps: sampler;
const corners = array(vec2(0.0, 1), vec2(-1, 0x1p-2), vec2f());
const_assert corners[0].y == 1;

@vertex
fn vs(@builtin(vertex_index) index: u32) -> Varying {
  return Varying(Color(scene.view * vec3(corners[index], 1), 1), index);
}

@fragment
fn fs(in: Varying) -> @location(0) Color {
  var sum = scene.lights[in.id];
  for (var i = 0u; i < textureDimensions(image).x; i += 3) {
    sum += textureSample(image, taps, in.at.xy, vec2(1, -1)).bgra * f32(1.5h);
    if (all(sum.xy > vec2(1)) && modf(sum.z).fract < 0.5) { discard; }
  }
  return select(sum, bitcast<Color>(~vec4(in.id)), in.id > 2);
}
