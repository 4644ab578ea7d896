// Sums p.x numbers with a grid stride, and then within each workgroup.
// cpu: groups 32 1, p 4194304 0 0 0
// gpu: groups 512 1, p 8388608 0 0 0
@group(0) @binding(0) var<uniform> p: vec4u;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

var<workgroup> sums: array<f32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u,
        @builtin(num_workgroups) groups: vec3u) {
  let stride = 256u * groups.x;
  var sum = 0.0;
  for (var i = 256u * group.x + lane; i < p.x; i += stride) {
    sum += input[i];
  }
  sums[lane] = sum;
  workgroupBarrier();
  for (var half = 128u; half > 0u; half >>= 1u) {
    if lane < half {
      sums[lane] += sums[lane + half];
    }
    workgroupBarrier();
  }
  if lane == 0u {
    output[group.x] = sums[0];
  }
}
