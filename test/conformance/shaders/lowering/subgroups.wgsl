enable subgroups;
@group(0) @binding(0) var<storage, read_write> o: array<u32, 256>;
@group(0) @binding(1) var<storage> edges: array<u32, 16>;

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

// A lane that does not exist bounds a loop and picks an element.
// gives: 4 100 0 4 0
@compute @workgroup_size(4) fn out_of_range(@builtin(local_invocation_index) id: u32) {
  let far = edges[15];
  let x = subgroupShuffle(id + 1u, far);
  let y = subgroupShuffleDown(id + 1u, far);
  let rest = subgroupShuffleUp(id + 1u, far) + subgroupShuffleXor(id + 1u, far) +
      subgroupBroadcast(id + 1u, 100);
  var trips = 0u;
  for (var i = 0u; i != x; i++) { trips++; }
  if id == 0u { o[0] = trips; o[1u + y] = 100u; o[2] = y; o[3] = x; o[4] = rest; }
}
