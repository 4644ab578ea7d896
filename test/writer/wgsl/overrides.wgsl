// run: opt
// Override expressions stay as the author wrote them, and a `let` keeps its run-time meaning.
@id(7) override size: u32 = 64;
override half = size / 2;
override wide = size > 32 && (half < 64 || size == 0);
var<private> start = vec2(size, half) * 2;
alias Tile = array<f32, size * size>;
var<workgroup> tile: Tile;
var<workgroup> row: array<f32, (size >> 1)>;
var<workgroup> column: array<f32, half>;
fn clear(p: ptr<workgroup, Tile>) { p[size - 1] = 0; }
@compute @workgroup_size(size / 4, 1, 2)
fn main(@builtin(local_invocation_index) lane: u32) {
  for (var step = size / 2; step > lane % half && (wide || size > 1); step >>= 1) {
    row[step] = column[clamp(lane, 1, size)];
  }
  let divisor = size;
  start.x /= divisor;
  clear(&tile);
}

//> alias Type_1 = array<f32, size * size>;
//>
//> alias Type_2 = array<f32, (size >> 1u)>;
//>
//> @id(7) override size: u32 = 64u;
//> override half: u32 = size / 2u;
//> override wide: bool = size > 32u && (half < 64u || size == 0u);
//> var<private> start: vec2u = vec2u(size, half) * 2u;
//> var<workgroup> tile: Type_1;
//> var<workgroup> row: Type_2;
//> var<workgroup> column: array<f32, half>;
//>
//> fn clear(p: ptr<workgroup, Type_1>) {
//>   (*p)[size - 1u] = 0.0;
//> }
//>
//> @compute @workgroup_size(size / 4u, 1, 2)
//> fn main(@builtin(local_invocation_index) lane: u32) {
//>   for (var step = size / 2u; step > lane % half && (wide || size > 1u); step >>= 1u) {
//>     row[step] = column[clamp(lane, 1u, size)];
//>   }
//>   let divisor = size;
//>   start.x /= divisor;
//>   clear(&tile);
//> }
