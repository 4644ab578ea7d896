@group(0) @binding(0) var<storage, read_write> o: vec3u;
struct S { a: vec3u, @align(16) b: u32, m: mat3x3f, r: array<vec3u> }
@group(0) @binding(1) var<storage, read_write> q: S;
@compute @workgroup_size(1) fn main() { o = vec3u(1,2,3); q.a = vec3u(1); q.m = mat3x3f(); q.r[q.b] = vec3u(7); }

// msl: \(\(device uint\*\)&o_n\d+\.value_n0\)\[2u\] = 3u;
// msl: \A(?!(?s:.*)= (uint3|float3x3))
