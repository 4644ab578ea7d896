// run: opt --to hlsl
// A lane past the last that is active on entry gives that lane's value, or zero. Every lane
// takes part, so no wave operation stands inside `?:` or `&&`.
enable subgroups;
@group(0) @binding(0) var<storage, read_write> o: array<u32, 6>;

fn exchange(x: u32, n: u32) {
  o[0] = subgroupShuffle(x, i32(n));
  o[1] = subgroupShuffleUp(x, n);
  o[2] = subgroupShuffleDown(x, n);
  o[3] = subgroupShuffleXor(vec2(x), n).y;
  o[4] = subgroupBroadcast(x, 100);
  o[5] = u32((x > 1) & (quadBroadcast(x, 3) > 1));
}

@compute @workgroup_size(4)
fn main(@builtin(subgroup_invocation_id) lane: u32, @builtin(workgroup_id) group: vec3u) {
  exchange(lane, group.x);
}

//> RWByteAddressBuffer o_n16 : register(u0, space0);
//>
//> static uint3 gl_WorkGroupID;
//> struct SPIRV_Cross_Input
//> {
//>     uint3 gl_WorkGroupID : SV_GroupID;
//> };
//>
//> static uint last_lane_n18 = 0u;
//> static uint own_lane_n19 = 0u;
//>
//> void exchange_n23(uint x_n25, uint n_n26)
//> {
//>     o_n16.Store(0, WaveReadLaneAt(x_n25, min(uint(int(n_n26)), last_lane_n18)));
//>     uint _40 = own_lane_n19;
//>     uint _44 = WaveReadLaneAt(x_n25, WaveGetLaneIndex() - n_n26);
//>     o_n16.Store(4, (n_n26 <= _40) ? _44 : 0u);
//>     uint _50 = last_lane_n18;
//>     uint _53 = own_lane_n19;
//>     uint _58 = WaveReadLaneAt(x_n25, WaveGetLaneIndex() + n_n26);
//>     o_n16.Store(8, (n_n26 <= (_50 - _53)) ? _58 : 0u);
//>     uint _64 = last_lane_n18;
//>     uint _67 = own_lane_n19;
//>     uint2 _73 = WaveReadLaneAt(x_n25.xx, WaveGetLaneIndex() ^ n_n26);
//>     bool2 _76 = ((_67 ^ n_n26) <= _64).xx;
//>     o_n16.Store(12, uint2(_76.x ? _73.x : uint2(0u, 0u).x, _76.y ? _73.y : uint2(0u, 0u).y).y);
//>     uint _83 = last_lane_n18;
//>     uint _88 = WaveReadLaneAt(x_n25, 100u);
//>     o_n16.Store(16, (100u <= _83) ? _88 : 0u);
//>     uint _95 = QuadReadLaneAt(x_n25, 3u);
//>     o_n16.Store(20, uint((x_n25 > 1u) && (_95 > 1u)));
//> }
//>
//> void comp_main()
//> {
//>     own_lane_n19 = WaveGetLaneIndex();
//>     last_lane_n18 = WaveActiveMax(WaveGetLaneIndex());
//>     exchange_n23(WaveGetLaneIndex(), gl_WorkGroupID.x);
//> }
//>
//> [numthreads(4, 1, 1)]
//> void main(SPIRV_Cross_Input stage_input)
//> {
//>     gl_WorkGroupID = stage_input.gl_WorkGroupID;
//>     comp_main();
//> }
