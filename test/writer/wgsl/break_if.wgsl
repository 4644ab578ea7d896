// run: opt
// naga's MSL computes a `break if` again at the end of the block, where the first two would never hold.
var<private> g: u32;
fn set_g() -> u32 { g = 1u; return 0u; }

fn before_a_store() {
  var i = 0u;
  loop { continuing { let done = i == 0u; i |= 1u; break if done; } }
}

fn before_a_call() {
  loop { g = 0u; continuing { break if g == set_g(); } }
}

fn after_both(n: u32) {
  var i = 0u;
  loop { continuing { i++; let zero = set_g(); break if i >= n || g == zero; } }
}

//> var<private> g: u32;
//>
//> fn set_g() -> u32 {
//>   g = 1u;
//>   return 0u;
//> }
//>
//> fn before_a_store() {
//>   var i = 0u;
//>   loop {
//>     continuing {
//>       let done = i == 0u;
//>       i |= 1u;
//>       var leaves = done;
//>       break if leaves;
//>     }
//>   }
//> }
//>
//> fn before_a_call() {
//>   loop {
//>     g = 0u;
//>     continuing {
//>       var leaves = g == set_g();
//>       break if leaves;
//>     }
//>   }
//> }
//>
//> fn after_both(n: u32) {
//>   var i = 0u;
//>   loop {
//>     continuing {
//>       i++;
//>       let zero = set_g();
//>       break if i >= n || g == zero;
//>     }
//>   }
//> }
