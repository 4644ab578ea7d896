// respelled.dawn.wgsl and respelled.wgpu.wgsl are this after `harden --keep-source --for` each.
const BLOCK = 64u;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<private> calls: u32;

fn next() -> u32 { calls++; return calls; }

fn strided(size: u32, shift: u32) {
  for (var i = 0u; i < size; i += BLOCK) {
    if data[i] == 0 {
      continue;  // Nothing to do.
    }
    data[i] >>= shift;
  }
}

fn counted(size: u32) {
  var i = 0u;
  loop {
    if i >= size { break; }  // Done.
    let step = 1u + i;
    continuing {
      i = step;
    }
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
  loop {
    if (i <= size) {
    } else {
      break;
    }
    data[i] = 0;
    continuing {
      i = (i + 2u);
    }
  }
}
