enable subgroups;
@group(0) @binding(0) var<storage, read_write> o: array<u32, 256>;

@compute @workgroup_size(4) fn collectives(@builtin(subgroup_invocation_id) id: u32) {
  let x = id + 2u;
  let results = array(
      subgroupAdd(x), subgroupExclusiveAdd(x), subgroupInclusiveMul(x), u32(subgroupMin(1 - i32(x))),
      u32(subgroupMax(f32(x))), subgroupXor(x), subgroupBallot(x > 3u).x, u32(subgroupElect()),
      u32(subgroupAny(x == 3u)) + 2u * u32(subgroupAll(x == 3u)), subgroupBroadcast(x, 2),
      subgroupShuffle(x, 3 - i32(id)), subgroupShuffleXor(x, 1u), quadSwapX(x), quadSwapY(x),
      quadSwapDiagonal(x), quadBroadcast(x, 1));
  for (var n = 0u; n < 16u; n++) { o[16u * id + n] = results[n]; }
}
