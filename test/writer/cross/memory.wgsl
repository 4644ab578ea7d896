// run: opt --to hlsl
// Only the uniform buffer that HLSL cannot lay out is flattened.
struct Plain { a: vec3f, b: f32, m: mat2x4f }

@group(0) @binding(0) var<uniform> plain: Plain;
@group(0) @binding(1) var<uniform> narrow: mat3x2f;

@fragment fn main(@location(0) @interpolate(flat) i: i32) -> @location(0) vec2f {
  return narrow[i] * plain.b;
}

//> cbuffer plain_block_n17 : register(b0, space0)
//> {
//>     float3 plain_n21_a_n0 : packoffset(c0);
//>     float plain_n21_b_n1 : packoffset(c0.w);
//>     row_major float2x4 plain_n21_m_n2 : packoffset(c1);
//> };
//>
//> cbuffer narrow_block_n19 : register(b1, space0)
//> {
//>     uint4 narrow_n22_value_n0[2] : packoffset(c0);
//> };
//>
//>
//> static int in_i_n23;
//> static float2 out_result_n24;
//>
//> struct SPIRV_Cross_Input
//> {
//>     float4 gl_Position : SV_Position;
//>     nointerpolation int4 in_i_n23 : TEXCOORD0;
//> };
//>
//> struct SPIRV_Cross_Output
//> {
//>     float2 out_result_n24 : SV_Target0;
//> };
//>
//> void frag_main()
//> {
//>     uint _32 = min(uint(in_i_n23), 2u) * 8u;
//>     out_result_n24 = float2(asfloat(narrow_n22_value_n0[_32 / 16u][(_32 / 4u) & 3u]), asfloat(narrow_n22_value_n0[(_32 + 4u) / 16u][((_32 + 4u) / 4u) & 3u])) * plain_n21_b_n1;
//> }
//>
//> SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
//> {
//>     in_i_n23 = stage_input.in_i_n23.x;
//>     frag_main();
//>     SPIRV_Cross_Output stage_output;
//>     stage_output.out_result_n24 = out_result_n24;
//>     return stage_output;
//> }

// --- A function is copied for each way in which its pointer is made, and its name is harmless.
// run: opt --to msl
struct Pair { a: u32, b: u32 }

@group(0) @binding(0) var<storage, read_write> pairs: array<Pair, 4>;

fn min(p: ptr<storage, u32, read_write>) { *p = 1u; }

@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
  min(&pairs[id.x].a);
  min(&pairs[id.y].a);
  min(&pairs[id.x].b);
}

//> #pragma clang diagnostic ignored "-Wmissing-prototypes"
//>
//> #include <metal_stdlib>
//> #include <simd/simd.h>
//>
//> using namespace metal;
//>
//> struct Pair_layout_n5
//> {
//>     uint a_n0;
//>     uint b_n1;
//> };
//>
//> struct pairs_block_n10
//> {
//>     Pair_layout_n5 value_n0[4];
//> };
//>
//> static inline __attribute__((always_inline))
//> void min_n23(uint index_n36, device pairs_block_n10& pairs_n12)
//> {
//>     pairs_n12.value_n0[index_n36].a_n0 = 1u;
//> }
//>
//> static inline __attribute__((always_inline))
//> void min_n33(uint index_n39, device pairs_block_n10& pairs_n12)
//> {
//>     pairs_n12.value_n0[index_n39].b_n1 = 1u;
//> }
//>
//> kernel void main0(device pairs_block_n10& pairs_n12 [[buffer(0)]], uint3 gl_WorkGroupID [[threadgroup_position_in_grid]])
//> {
//>     min_n23(min(gl_WorkGroupID.x, 3u), pairs_n12);
//>     min_n23(min(gl_WorkGroupID.y, 3u), pairs_n12);
//>     min_n33(min(gl_WorkGroupID.x, 3u), pairs_n12);
//> }
//>

// --- The invocations share the clearing of workgroup memory.
var<workgroup> tile: array<array<f32, 8>, 8>;
var<workgroup> count: atomic<u32>;
var<workgroup> unused: u32;

@compute @workgroup_size(4, 4) fn main() {
  atomicAdd(&count, u32(tile[1][2]));
}

//> #pragma clang diagnostic ignored "-Wunused-variable"
//>
//> #include <metal_stdlib>
//> #include <simd/simd.h>
//> #include <metal_atomic>
//>
//> using namespace metal;
//>
//> kernel void main0(uint gl_LocalInvocationIndex [[thread_index_in_threadgroup]])
//> {
//>     threadgroup float tile_n14[8][8];
//>     threadgroup uint count_n15;
//>     for (uint i_n25 = gl_LocalInvocationIndex; i_n25 < 64u; i_n25 += 16u)
//>     {
//>         uint _31 = i_n25;
//>         tile_n14[_31 / 8u][_31 % 8u] = 0.0;
//>     }
//>     if (gl_LocalInvocationIndex == 0u)
//>     {
//>         atomic_store_explicit((threadgroup atomic_uint*)&count_n15, 0u, memory_order_relaxed);
//>     }
//>     else
//>     {
//>     }
//>     threadgroup_barrier(mem_flags::mem_threadgroup);
//>     uint _53 = atomic_fetch_add_explicit((threadgroup atomic_uint*)&count_n15, uint(precise::clamp(tile_n14[1u][2u], 0.0, 4294967040.0)), memory_order_relaxed);
//> }
//>
