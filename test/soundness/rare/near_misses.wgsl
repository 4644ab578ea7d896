// Each loop is one change away from a loop that a rule proves, and hangs within a few trips.
@group(0) @binding(0) var<storage, read_write> o: array<u32, 2>;

// Only the upper values end it, and a step of a quarter of the type never has their low bits.
fn witness_out_of_reach() { for (var i = 0u; i * i != 1u; i += 0x40000000u) { o[0]++; } }

fn divided_by_one(x: u32, d: u32) { for (var v = x; v != o[0] && v != 0; v /= max(d, 1)) { } }

fn divided_by_one_or_two(x: u32, d: u32) { for (var v = x; v * 3 != 0; v /= (d & 1) + 1) { o[0]++; } }

fn sign_stays(x: i32, k: u32) { for (var v = x; v * 3 != 0; v >>= (k & 3) + 1) { o[0]++; } }

// The high lane takes the borrow back.
fn forged_counter() {
  var left = vec2u(2, 1);
  while !all(left == vec2u()) {
    left.x -= 1;
    left.y = 1;
  }
}

// Its guard opens a way to the end of the function.
fn only_returns() -> u32 { loop { if o[1] == 77 { return 1; } } }

// In an open module another caller may pass zero.
fn by_steps(step: u32) { for (var i = 0u; i < 9; i += step) { o[0]++; } }
fn by_ones() { by_steps(1); }
