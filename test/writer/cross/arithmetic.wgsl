// run: opt --to msl
// Division, shifts and conversions get a check only where an operand may need it.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 8>;

@compute @workgroup_size(1) fn main() {
  let a = o[0];
  let b = o[1];
  let zero = 0u;
  o[0] = a / b;
  o[1] = a % 3u;
  o[2] = a / zero;
  o[3] = a << b;
  o[4] = a >> 2u;
  o[5] = u32(i32(a) / i32(b));
  o[6] = u32(i32(a) % 4);
  o[7] = u32(bitcast<f32>(a));
}

//> #include <metal_stdlib>
//> #include <simd/simd.h>
//>
//> using namespace metal;
//>
//> struct o_block_n10
//> {
//>     uint value_n0[8];
//> };
//>
//> kernel void main0(device o_block_n10& o_n12 [[buffer(0)]])
//> {
//>     uint a_n20 = o_n12.value_n0[0u];
//>     uint b_n25 = o_n12.value_n0[1u];
//>     o_n12.value_n0[0u] = a_n20 / max(b_n25, 1u);
//>     o_n12.value_n0[1u] = a_n20 % 3u;
//>     o_n12.value_n0[2u] = a_n20 / 1u;
//>     o_n12.value_n0[3u] = a_n20 << (b_n25 & 31u);
//>     o_n12.value_n0[4u] = a_n20 >> 2u;
//>     int _45 = int(a_n20);
//>     int _46 = int(b_n25);
//>     o_n12.value_n0[5u] = uint(_45 / (((_46 == 0) || ((_45 == int(0x80000000)) && (_46 == (-1)))) ? 1 : _46));
//>     int _61 = int(a_n20);
//>     o_n12.value_n0[6u] = uint(int(uint(_61) - uint(int(uint(_61 / 4) * 4u))));
//>     o_n12.value_n0[7u] = uint(precise::clamp(as_type<float>(a_n20), 0.0, 4294967040.0));
//> }
//>

// --- Signed arithmetic is unsigned, and the loop keeps its header.
@group(0) @binding(0) var<storage, read_write> o: i32;

@compute @workgroup_size(1) fn main() {
  let n = o;
  for (var i = 0; i < n; i++) { o = abs(-i * o) << 1u; }
}

//> #include <metal_stdlib>
//> #include <simd/simd.h>
//>
//> using namespace metal;
//>
//> struct o_block_n8
//> {
//>     int value_n0;
//> };
//>
//> kernel void main0(device o_block_n8& o_n10 [[buffer(0)]])
//> {
//>     int n_n17 = o_n10.value_n0;
//>     for (int i_n23 = 0; i_n23 < n_n17; i_n23 = int(uint(i_n23) + 1u))
//>     {
//>         int _29 = i_n23;
//>         int _36 = o_n10.value_n0;
//>         uint _42 = uint(int(uint(int(0u - uint(_29))) * uint(_36)));
//>         o_n10.value_n0 = int(uint(int(min(_42, (0u - _42)))) << 1u);
//>     }
//> }
//>
