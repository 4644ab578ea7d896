@group(0) @binding(0) var<storage, read_write> o: array<i32>;
@group(0) @binding(1) var<uniform> p: vec4<u32>;

fn search(key: i32) -> u32 {
  var low = 0u;
  var high = arrayLength(&o);
  while (low < high) {
    let middle = low + (high - low) / 2u;
    if (o[middle] == key) { return middle; }
    if (o[middle] < key) { low = middle + 1u; } else { high = middle; }
  }
  return low;
}

@compute @workgroup_size(1)
fn main() {
  var i = 0;
  loop {
    switch (i % 3) {
      case 0, 2: { continue; }
      default: { o[search(i)] += 1; }
    }
    continuing {
      i++;
      break if i >= 9 || o[0] == 7;
    }
  }
  for (var j = p.x; j <= p.y; j += p.z) { o[j] = i; }
  while (o[1] != 0) { o[2]--; }
}
