// respelled.dawn.wgsl and respelled.wgpu.wgsl are this after `harden --keep-source --for` each.
const BLOCK = 64u;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<private> calls: u32;

fn next() -> u32 { calls++; return calls; }

fn strided(size: u32, shift: u32) {
  // loopguard: skips the loop if it would never end
  {
    var i = 0u;
    if size <= 4294967232u {
      for (; i < size; i += BLOCK) {
        if data[i] == 0 {
          continue;  // Nothing to do.
        }
        // loopguard: spelled out, so that it means the same on every back end
        data[i] >>= shift & 31u;
      }
    }
  }
}

fn counted(size: u32) {
  var i = 0u;
  // loopguard: spelled out, so that it means the same on every back end
  for (var step_kept = 0u;; i = step_kept) {
    if i >= size { break; }  // Done.
    let step = 1u + i;
    // loopguard: spelled out, so that it means the same on every back end
    step_kept = step;
  }
}

fn ordered(flag: bool) {
  // loopguard: spelled out, so that it means the same on every back end
  calls = calls + next();
  if calls == 1 {
    data[0] = 1;
  } else {
    // loopguard: spelled out, so that it means the same on every back end
    var value = flag;
    if value {
      value = next() == 64u;
    }
    if value {
      data[0] = 2;
    } else {
      data[0] = 3;
    }
  }
}

// As compilers write loops.
fn generated(size: u32) {
  var i = 0u;
  // loopguard: skips the loop if it would never end
  if size < 4294967294u {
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
}
