enable subgroups;
@group(0) @binding(0) var<storage, read_write> o: array<u32, 8>;
@compute @workgroup_size(64) fn main(@builtin(subgroup_id) a: u32, @builtin(num_subgroups) b: u32) { o[0] = a; o[1] = b; }

// hlsl: WaveIsFirstLane(?s:.*)InterlockedAdd(?s:.*)WaveReadLaneFirst
