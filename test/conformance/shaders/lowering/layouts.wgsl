// The uniform buffer's words count up, and the storage buffer's padding has to keep its pattern.
enable f16;

struct Inner { a: u32, m: mat2x2f, v: vec3u }
struct Mixed {
  first: u32,
  @align(16) inner: array<Inner, 2>,
  narrow: mat3x2f,
  @size(20) wide: mat2x3h,
  halves: vec3h,
  @align(16) rows: array<vec3f, 5>,
  packed: array<u32, 6>,
}

@group(0) @binding(0) var<storage, read_write> o: array<Mixed, 2>;
@group(0) @binding(1) var<storage> edges: array<u32, 16>;
@group(0) @binding(2) var<uniform> u: Mixed;

@compute @workgroup_size(1) fn whole_copies() {
  o[0] = u;
  var local = o[0];
  local.inner[1].m[1].y = 2.0;
  o[1] = local;
}

@compute @workgroup_size(1) fn dynamic_indices() {
  let one = edges[1];
  let two = edges[2];
  o[0].narrow[one] = u.narrow[two];
  o[0].inner[0].m[0] = u.inner[one].m[one];
  o[0].inner[one].v[two] = u.inner[one].v[one];
  o[0].wide[0][two] = u.wide[one][one];
  o[0].halves = u.wide[one];
  o[0].rows[two] = u.rows[two + one];
  o[0].first = u.packed[two + two + one];
  o[one].inner = array<Inner, 2>();
}
