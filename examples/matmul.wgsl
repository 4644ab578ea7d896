// C = A * B, with three loops that get the three verdicts.

struct Shape {
  rows: u32,
  columns: u32,
  depth: u32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;

fn dot_product(row: u32, column: u32) -> f32 {
  var sum = 0.0;
  // Finite: whatever the depth, k reaches it.
  for (var k = 0u; k < shape.depth; k++) {
    sum += a[row * shape.depth + k] * b[k * shape.columns + column];
  }
  return sum;
}

// Halves a value until it is at most `limit`.
fn normalize_to(value: f32, limit: f32) -> f32 {
  var scaled = value;
  // Unknown: an infinite value, or a negative limit, never gets there.
  while (abs(scaled) > limit) {
    scaled *= 0.5;
  }
  return scaled;
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3<u32>) {
  let row = group.x;
  if (row >= shape.rows) {
    return;
  }
  // Conditional: with nearly 2^32 columns, the step wraps around past the bound.
  for (var column = lane; column < shape.columns; column += 64u) {
    c[row * shape.columns + column] = normalize_to(dot_product(row, column), 65504.0);
  }
}
