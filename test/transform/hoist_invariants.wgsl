// run: opt --passes hoist-invariants
// Each value leaves as many loops as it can.
@group(0) @binding(0) var<uniform> scale: u32;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
fn f(n: u32, m: u32) {
  for (var i = 0u; i < n; i++) {
    for (var j = 0u; j < m; j++) {
      let both = n * m + scale;
      let inner = i * 3u;
      out[j] = both + j * inner;
    }
  }
}

//> @group(0) @binding(0) var<uniform> scale: u32;
//> @group(0) @binding(1) var<storage, read_write> out: array<u32>;
//>
//> fn f(n: u32, m: u32) {
//>   let both = n * m + scale;
//>   for (var i = 0u; i < n; i++) {
//>     let inner = i * 3u;
//>     for (var j = 0u; j < m; j++) {
//>       out[j] = both + j * inner;
//>     }
//>   }
//> }

// --- Shared memory, a variable that the loop or a callee writes, and a derivative stay.
@group(0) @binding(0) var<storage, read_write> shared_value: f32;
var<private> written: f32;
fn write() { written = 1.0; }
fn f(n: u32, x: f32) -> f32 {
  var sum = 0.0;
  for (var i = 0u; i < n; i++) {
    sum += shared_value;
    sum += written;
    sum += dpdx(x);
    write();
  }
  return sum;
}

//> remark: hoist-invariants: f: nothing in it is both invariant and safe to run early
//> unchanged

// --- A load does not pass the initializer's write.
var<private> g: u32;
fn f(n: u32) -> u32 {
  var i = 0u;
  for (g = n; i < n; i++) { i += g; }
  return i;
}

//> var<private> g: u32;
//>
//> fn f(n: u32) -> u32 {
//>   var i = 0u;
//>   {
//>     g = n;
//>     for (let v_1 = g; i < n; i++) {
//>       i += v_1;
//>     }
//>   }
//>   return i;
//> }
