@group(0) @binding(0) var<storage, read_write> o: array<u32, 256>;

// Each `let` keeps its value, although the loop writes what it was read from after using it.
@compute @workgroup_size(1) fn values_stay_fixed() {
  o[0] = 6u;
  let bound = o[0];
  var changing = 3u;
  let step = changing;
  for (var i = 0u; i < bound; i += 2u) {
    o[1] += step;
    changing++;
    o[0] += 2u;
  }
}
