// respelled.dawn.wgsl and respelled.wgpu.wgsl are this after `harden --keep-source --for` each.
const BLOCK = 64u;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<private> calls: u32;

fn next() -> u32 { calls++; return calls; }

fn strided(size: u32, shift: u32) {
  // loopguard: respelled, so that the browser sees the loop end and adds no counter
  {
    var i = 0u;
    for (var left = select(0u, (size - i - 1u) / 64u + 1u, i < size); left > 0u; left--) {
      if data[i] == 0 {
        // loopguard: part of respelling the loop
        i += BLOCK;
        continue;  // Nothing to do.
      }
      data[i] >>= shift;
      // loopguard: part of respelling the loop
      i += BLOCK;
    }
  }
}

fn counted(size: u32) {
  var i = 0u;
  // loopguard: respelled, so that the browser sees the loop end and adds no counter
  for (var left = select(0u, size - i, i < size); left > 0u; left--) {
    // Done.
    let step = 1u + i;
    i = step;
  }
}

fn ordered(flag: bool) {
  calls += next();
  if calls == 1 {
    data[0] = 1;
  } else if flag && next() == BLOCK {
    data[0] = 2;
  } else {
    data[0] = 3;
  }
}

// As compilers write loops.
fn generated(size: u32) {
  var i = 0u;
  // loopguard: respelled, so that the browser sees the loop end and adds no counter
  for (var left = select(0u, (size - i) / 2u + 1u, i <= size); left > 0u; left--) {
    data[i] = 0;
    // loopguard: needed by a change to a loop
    i += 2u;
  }
}
