// run: opt --for wgpu
// What wgpu adds to WGSL is written back as it was.
struct S { m: mat2x2f, n: atomic<u32> }
var<workgroup> s: S; fn f() { s.n = 0u; }

//> struct S {
//>   m: mat2x2f,
//>   n: atomic<u32>,
//> }
//>
//> var<workgroup> s: S;
//>
//> fn f() {
//>   atomicStore(&s.n, 0u);
//> }
// ---
@group(0) @binding(0) var t: texture_storage_2d<r32uint, atomic>;

//> @group(0) @binding(0) var t: texture_storage_2d<r32uint, atomic>;
// ---
@group(0) @binding(0) var t: binding_array<texture_2d<f32>, 4>; fn f() { _ = textureDimensions(t[0]); }

//> @group(0) @binding(0) var t: binding_array<texture_2d<f32>, 4>;
//>
//> fn f() {
//>   _ = textureDimensions(t[0]);
//> }
// ---
@fragment @early_depth_test(force) fn f() {}

//> @early_depth_test(force)
//> @fragment
//> fn f() {
//> }
// ---
fn f(x: f64) -> f64 { return x; }

//> fn f(x: f64) -> f64 {
//>   return x;
//> }
// ---
fn f() -> f32 { return 3.40282347E+38; }

//> fn f() -> f32 {
//>   return 3.4028234663852886e+38;
//> }
// ---
fn f(a: bool, b: bool) -> bool { return a || b && a; }

//> fn f(a: bool, b: bool) -> bool {
//>   return a || (b && a);
//> }
// ---
var<push_constant> p: u32; fn f() { for (var i = 0u; i < p; i++) {} }

//> var<push_constant> p: u32;
//>
//> fn f() {
//>   for (var i = 0u; i < p; i++) {
//>   }
//> }
// ---
fn f(a: u32, b: u32) -> u32 { return a * b >> 2u; }

//> fn f(a: u32, b: u32) -> u32 {
//>   return (a * b) >> 2u;
//> }
// ---
fn f(x: u32) -> u32 { return subgroupAdd(x); }

//> fn f(x: u32) -> u32 {
//>   return subgroupAdd(x);
//> }
// ---
fn f(x: u64) -> u64 { return x + 1lu; }

//> fn f(x: u64) -> u64 {
//>   return x + 1lu;
//> }
// --- Operators bind as in C.
fn f(a: u32, b: u32, c: bool) -> bool {
  let x = a | b ^ a & b + 1u << 2u << 1u;
  return c & a < b == c || c && x > 0u;
}

//> fn f(a: u32, b: u32, c: bool) -> bool {
//>   let x = a | (b ^ (a & (((b + 1u) << 2u) << 1u)));
//>   return (c & ((a < b) == c)) || (c && x > 0u);
//> }
// --- Numbers of other widths.
enable wgpu_f64, wgpu_int16;
@group(0) @binding(0) var<storage, read_write> total: atomic<u64>;
fn f(x: i64, v: vec2<u64>, m: mat2x2<f64>, s: i16) -> f64 {
  var n = 18446744073709551615lu - 0xfflu;
  n++;
  atomicMax(&total, (n >> 40u) + (v * 2).y);
  let least = x - (-9223372036854775807li - 1) + i64(s * -3);
  return (m * vec2(0.1, 1e300lf))[least] + 2lf;
}

//> enable wgpu_f64;
//> enable wgpu_int16;
//>
//> @group(0) @binding(0) var<storage, read_write> total: atomic<u64>;
//>
//> fn f(x: i64, v: vec2<u64>, m: mat2x2<f64>, s: i16) -> f64 {
//>   var n = 18446744073709551360lu;
//>   n++;
//>   atomicMax(&total, (n >> 40u) + (v * 2lu).y);
//>   let least = x - i64(-9223372036854775807 - 1) + i64(s * i16(-3));
//>   return (m * vec2<f64>(0.1lf, 1e+300lf))[least] + 2.0lf;
//> }
// --- Arrays of bindings.
enable wgpu_binding_array;
struct Chunk { size: u32, items: array<u32> }
@group(0) @binding(0) var textures: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var samplers: binding_array<sampler, 2 * 2>;
@group(0) @binding(2) @coherent @volatile var<storage, read_write> chunks: binding_array<Chunk, 3>;
fn f(i: u32) -> vec4f {
  chunks[i].size = arrayLength(&chunks[i + 1].items);
  return textureSampleLevel(textures[i], samplers[1], vec2f(), 0);
}

//> enable wgpu_binding_array;
//>
//> struct Chunk {
//>   size: u32,
//>   items: array<u32>,
//> }
//>
//> @group(0) @binding(0) var textures: binding_array<texture_2d<f32>>;
//> @group(0) @binding(1) var samplers: binding_array<sampler, 4>;
//> @group(0) @binding(2) @coherent @volatile var<storage, read_write> chunks: binding_array<Chunk, 3>;
//>
//> fn f(i: u32) -> vec4f {
//>   chunks[i].size = arrayLength(&chunks[i + 1u].items);
//>   return textureSampleLevel(textures[i], samplers[1], vec2f(0.0), 0.0);
//> }
// --- Atomics.
@group(0) @binding(0) var depth: texture_storage_2d<r64uint, atomic>;
@group(0) @binding(1) var<storage, read_write> sum: atomic<f32>;
@group(0) @binding(2) var<storage> seen: atomic<u32>;
var<workgroup> count: atomic<u32>;
fn f(at: vec2u) -> f32 {
  textureAtomicMax(depth, at, textureLoad(depth, at).x + 1);
  count += atomicLoad(&seen);
  return atomicAdd(&sum, 1);
}

//> @group(0) @binding(0) var depth: texture_storage_2d<r64uint, atomic>;
//> @group(0) @binding(1) var<storage, read_write> sum: atomic<f32>;
//> @group(0) @binding(2) var<storage, read> seen: atomic<u32>;
//> var<workgroup> count: atomic<u32>;
//>
//> fn f(at: vec2u) -> f32 {
//>   textureAtomicMax(depth, at, textureLoad(depth, at).x + 1lu);
//>   atomicStore(&count, atomicLoad(&count) + atomicLoad(&seen));
//>   return atomicAdd(&sum, 1.0f);
//> }
// --- Ray queries.
enable wgpu_ray_query, wgpu_ray_query_vertex_return;
@group(0) @binding(0) var scene: acceleration_structure<vertex_return>;
fn f(origin: vec3f) -> RayIntersection {
  var query: ray_query<vertex_return>;
  rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_CULL_OPAQUE, 255, 0.1, 9, origin, origin));
  while rayQueryProceed(&query) {
    if rayQueryGetCandidateIntersection(&query).kind == RAY_QUERY_INTERSECTION_AABB {
      rayQueryGenerateIntersection(&query, getCandidateHitVertexPositions(&query)[0].x);
    }
  }
  return rayQueryGetCommittedIntersection(&query);
}

//> enable wgpu_ray_query;
//> enable wgpu_ray_query_vertex_return;
//>
//> @group(0) @binding(0) var scene: acceleration_structure<vertex_return>;
//>
//> fn f(origin: vec3f) -> RayIntersection {
//>   var query: ray_query<vertex_return>;
//>   rayQueryInitialize(&query, scene, RayDesc(64u, 255u, 0.1, 9.0, origin, origin));
//>   while rayQueryProceed(&query) {
//>     if rayQueryGetCandidateIntersection(&query).kind == 3u {
//>       rayQueryGenerateIntersection(&query, getCandidateHitVertexPositions(&query)[0].x);
//>     }
//>   }
//>   return rayQueryGetCommittedIntersection(&query);
//> }
// --- Ray tracing pipelines.
enable wgpu_ray_tracing_pipeline;
@group(0) @binding(0) var scene: acceleration_structure;
var<ray_payload> outgoing: u32;
var<incoming_ray_payload> incoming: u32;
@ray_generation fn start(@builtin(ray_invocation_id) id: vec3u) {
  outgoing = id.x;
  traceRay(scene, RayDesc(), &outgoing);
}
@miss @incoming_payload(incoming) fn missed() { incoming = 0; }

//> enable wgpu_ray_tracing_pipeline;
//>
//> @group(0) @binding(0) var scene: acceleration_structure;
//> var<ray_payload> outgoing: u32;
//> var<incoming_ray_payload> incoming: u32;
//>
//> @ray_generation
//> fn start(@builtin(ray_invocation_id) id: vec3u) {
//>   outgoing = id.x;
//>   traceRay(scene, RayDesc(), &outgoing);
//> }
//>
//> @miss
//> @incoming_payload(incoming)
//> fn missed() {
//>   incoming = 0u;
//> }
// --- Mesh shaders.
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(triangle_indices) corners: vec3u, @per_primitive @location(0) shade: f32 }
struct Mesh {
  @builtin(vertices) vertices: array<Vertex, 3>,
  @builtin(primitives) faces: array<Face, 1>,
  @builtin(vertex_count) vertex_count: u32,
  @builtin(primitive_count) face_count: u32,
}
var<task_payload> visible: u32;
var<workgroup> mesh: Mesh;
@task @payload(visible) @workgroup_size(1) fn choose() -> @builtin(mesh_task_size) vec3u {
  visible = 1;
  return vec3u(1);
}
@mesh(mesh) @payload(visible) @workgroup_size(3) fn draw() { mesh.face_count = visible; }

//> enable wgpu_mesh_shader;
//>
//> struct Vertex {
//>   @builtin(position) at: vec4f,
//> }
//>
//> struct Face {
//>   @builtin(triangle_indices) corners: vec3u,
//>   @location(0) @per_primitive shade: f32,
//> }
//>
//> struct Mesh {
//>   @builtin(vertices) vertices: array<Vertex, 3>,
//>   @builtin(primitives) faces: array<Face, 1>,
//>   @builtin(vertex_count) vertex_count: u32,
//>   @builtin(primitive_count) face_count: u32,
//> }
//>
//> var<task_payload> visible: u32;
//> var<workgroup> mesh: Mesh;
//>
//> @task
//> @payload(visible)
//> @workgroup_size(1)
//> fn choose() -> @builtin(mesh_task_size) vec3u {
//>   visible = 1u;
//>   return vec3u(1u);
//> }
//>
//> @mesh(mesh)
//> @payload(visible)
//> @workgroup_size(3)
//> fn draw() {
//>   mesh.face_count = visible;
//> }
// --- Cooperative matrices.
enable wgpu_cooperative_matrix;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
fn f() {
  let a = coopLoad<coop_mat8x8<f32, A>>(&data[0]);
  let b = coopLoadT<coop_mat8x8<f32, B>>(&data[64], 8u);
  coopStore(coopMultiplyAdd(a, b, coop_mat8x8<f32, C>()), &data[0]);
}

//> enable wgpu_cooperative_matrix;
//>
//> @group(0) @binding(0) var<storage, read_write> data: array<f32>;
//>
//> fn f() {
//>   let a = coopLoad<coop_mat8x8<f32, A>>(&data[0]);
//>   let b = coopLoadT<coop_mat8x8<f32, B>>(&data[64], 8u);
//>   coopStore(coopMultiplyAdd(a, b, coop_mat8x8<f32, C>()), &data[0]);
//> }
// --- No naga takes this directive.
enable subgroups;
fn f() -> vec4u { subgroupBarrier(); return subgroupBallot(); }

//> fn f() -> vec4u {
//>   subgroupBarrier();
//>   return subgroupBallot(true);
//> }
// --- Checks that naga does not make.
fn infinity() -> f32 { return bitcast<f32>(0x7f800000u); }
fn largest() -> vec2f { return vec2(-3.40282347e38, 1.0); }
fn crossed(x: f32) -> f32 { return clamp(x, 1.0, 0.0); }
fn unused(x: f32) { sin(x); }
fn loose(m: mat2x2f, n: u32, v: vec2u) -> vec2f { return -m * vec2f(n) + bitcast<f32>(v); }
fn discards(a: bool) -> u32 { if a { return 1u; } else { discard; } }
fn spins() { loop {} }
@compute @workgroup_size(2i, 3u) fn mixed() {}

//> fn infinity() -> f32 {
//>   let v_1 = 2139095040u;
//>   return bitcast<f32>(v_1);
//> }
//>
//> fn largest() -> vec2f {
//>   return vec2f(-3.4028234663852886e+38, 1.0);
//> }
//>
//> fn crossed(x: f32) -> f32 {
//>   let v_1 = 0.0;
//>   return clamp(x, 1.0, v_1);
//> }
//>
//> fn unused(x: f32) {
//>   _ = sin(x);
//> }
//>
//> fn loose(m: mat2x2f, n: u32, v: vec2u) -> vec2f {
//>   return m * -1.0 * vec2f(f32(n)) + bitcast<vec2f>(v);
//> }
//>
//> fn discards(a: bool) -> u32 {
//>   if a {
//>     return 1u;
//>   } else {
//>     discard;
//>   }
//>   return 0u;
//> }
//>
//> fn spins() {
//>   loop {
//>     if false { break; }
//>   }
//> }
//>
//> @compute @workgroup_size(2, 3)
//> fn mixed() {
//> }
