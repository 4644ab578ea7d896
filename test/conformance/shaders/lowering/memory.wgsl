@group(0) @binding(0) var<storage, read_write> o: array<u32>;
@group(0) @binding(1) var<storage> edges: array<u32>;

// WGSL lets an access out of bounds go elsewhere, so Dawn is no judge of these.
// gives: 13 13 8 3 5 2
@compute @workgroup_size(1) fn indices_are_clamped() {
  let far = edges[2] * 1000u;
  var local = array(10u, 11u, 12u, 13u);
  let value = array(vec2(1u, 2u), vec2(7u, 8u));
  var lanes = vec3(1u, 2u, 3u);
  o[0] = local[far];
  o[1] = local[-i32(far)];
  o[2] = value[far][far];
  o[3] = lanes[far];
  o[far] = 5u;
  o[4] = o[arrayLength(&o) - 1u];
  o[5] = u32(edges[far] == edges[15]) * 2u;
}

struct Cell { tag: u32, parts: array<u32, 3> }
var<private> cells: array<Cell, 2>;
fn bump(target_part: ptr<private, u32>) { *target_part += 5u; }
fn bump_last(cell: ptr<private, Cell>) { bump(&cell.parts[2]); bump(&cell.tag); }
fn double(part: ptr<function, u32>) { *part *= 2u; }
fn double_at(cell: ptr<function, Cell>, at: u32) { double(&cell.parts[at]); }
fn store_length(buffer: ptr<storage, array<u32>, read_write>, at: u32) { buffer[at] = arrayLength(buffer); }

@compute @workgroup_size(1) fn pointer_arguments() {
  var at = edges[1];
  let cell = &cells[at];
  at = 0u;  // The pointer keeps the index that it was made with.
  bump_last(cell);
  var copies = cells;
  double_at(&copies[1], 2u);
  double(&at);
  o[0] = copies[1].parts[2] + 100u * copies[1].tag + 1000u * copies[0].tag;
  store_length(&o, 1u);
}

struct Shared { count: atomic<u32>, flag: bool, grid: array<array<Cell, 3>, 5> }
var<workgroup> memory: Shared;
var<workgroup> lowest: atomic<i32>;

// Each workgroup dirties the memory that the next one gets.
@compute @workgroup_size(2, 2) fn workgroup_memory_is_zero(
    @builtin(local_invocation_index) local: u32, @builtin(workgroup_id) group: vec3u) {
  var seen = atomicLoad(&memory.count) + u32(memory.flag) + u32(atomicLoad(&lowest));
  for (var n = 0u; n < 15u; n++) { seen += memory.grid[n / 3u][n % 3u].parts[2]; }
  workgroupBarrier();
  for (var n = local; n < 15u; n += 4u) { memory.grid[n / 3u][n % 3u].parts[2] = 9u; }
  atomicAdd(&memory.count, local);
  atomicMin(&lowest, -i32(local));
  if local == 0u { memory.flag = true; }
  let at = 8u * (group.y * 2u + group.x) + 2u * local;
  o[at] = seen;
  o[at + 1u] = workgroupUniformLoad(&memory.count) * 16u + u32(-atomicLoad(&lowest));
}

@compute @workgroup_size(1) fn compare_exchange() {
  let missed = atomicCompareExchangeWeak(&lowest, 1, 2);
  while !atomicCompareExchangeWeak(&lowest, 0, 3).exchanged {}
  o[0] = u32(missed.exchanged) + 10u * u32(atomicExchange(&lowest, 4));
}

@compute @workgroup_size(3, 2) fn linear_indices(
    @builtin(global_invocation_index) global: u32, @builtin(workgroup_index) group: u32,
    @builtin(global_invocation_id) id: vec3u) {
  o[global] = group * 10000u + id.y * 100u + id.x;
}
