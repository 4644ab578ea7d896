// lo + hi can wrap. Follow the hint, and the guard goes.
@group(0) @binding(0) var<storage, read> keys: array<u32>;

fn lower_bound(key: u32, size: u32) -> u32 {
  var lo = 0u;
  var hi = size;
  while lo < hi {
    let mid = (lo + hi) / 2u;
    if keys[mid] < key {
      lo = mid + 1u;
    } else {
      hi = mid;
    }
  }
  return lo;
}
