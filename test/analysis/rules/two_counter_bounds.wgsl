// run: analyze
@group(0) @binding(0) var<storage> data: array<u32>;

// The gap between the two shrinks on each trip.
fn search(n: u32, key: u32) {
  var lo = 0u;
  var hi = n;
  while lo < hi { let mid = lo + (hi - lo) / 2u; if data[mid] < key { lo = mid + 1u; } else { hi = mid; } }  // expect: finite max=4294967295
}
fn meet() {
  var lo = 0u;
  var hi = 10u;
  while lo < hi { if data[lo] == 0u { lo++; } else { hi--; } }  // expect: finite max=10
}
fn cross() {
  var lo = 0;
  var hi = 10;
  while lo <= hi { if data[lo] == 0u { lo++; } else { hi--; } }  // expect: finite max=11
}
// Each uses up its own room.
fn merge() {
  var i = 0u;
  var j = 0u;
  while i < 10u && j < 20u { if data[i] < data[j] { i++; } else { j++; } }  // expect: finite max=29
}
// Here one starts afresh, so their rooms multiply.
fn rows() {
  var i = 0u;
  var j = 0u;
  while i < 10u { if j < 19u { j++; } else { i++; j = 0u; } }  // expect: finite max=200
}
