// run: opt
enable dual_source_blending, f16;
struct Varyings {
  @builtin(position) @invariant at: vec4f,
  @location(0) @interpolate(flat, either) index: u32,
  @location(1) @interpolate(linear) shade: f16,
}
struct Blended { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
struct Padded { @align(32) a: f32, @size(64) b: mat3x2<f16>, c: atomic<i32>, rest: array<u32> }
@group(1) @binding(2) var<storage, read_write> padded: Padded;
@group(0) @binding(0) var canvas: texture_storage_2d_array<rgba8unorm, write>;
@group(0) @binding(1) var depth: texture_depth_2d;
@group(0) @binding(2) var compare: sampler_comparison;
@vertex fn place(@builtin(vertex_index) index: u32) -> Varyings { return Varyings(vec4f(), index, 1); }
@fragment fn shade(in: Varyings) -> Blended {
  atomicAdd(&padded.c, 1);
  textureStore(canvas, vec2(0), 1, in.at);
  return Blended(vec4(textureSampleCompare(depth, compare, in.at.xy, 0.5, vec2(1, -1))), in.at);
}

//> enable dual_source_blending;
//> enable f16;
//>
//> struct Varyings {
//>   @builtin(position) @invariant at: vec4f,
//>   @location(0) @interpolate(flat, either) index: u32,
//>   @location(1) @interpolate(linear) shade: f16,
//> }
//>
//> struct Blended {
//>   @location(0) @blend_src(0) a: vec4f,
//>   @location(0) @blend_src(1) b: vec4f,
//> }
//>
//> struct Padded {
//>   @align(32) a: f32,
//>   @size(64) b: mat3x2h,
//>   c: atomic<i32>,
//>   rest: array<u32>,
//> }
//>
//> @group(1) @binding(2) var<storage, read_write> padded: Padded;
//> @group(0) @binding(0) var canvas: texture_storage_2d_array<rgba8unorm, write>;
//> @group(0) @binding(1) var depth: texture_depth_2d;
//> @group(0) @binding(2) var compare: sampler_comparison;
//>
//> @vertex
//> fn place(@builtin(vertex_index) index: u32) -> Varyings {
//>   return Varyings(vec4f(0.0), index, 1.0h);
//> }
//>
//> @fragment
//> fn shade(in: Varyings) -> Blended {
//>   atomicAdd(&padded.c, 1);
//>   textureStore(canvas, vec2i(0), 1, in.at);
//>   return Blended(vec4f(textureSampleCompare(depth, compare, in.at.xy, 0.5, vec2i(1, -1))), in.at);
//> }
