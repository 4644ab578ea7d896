// run: harden
// A finite loop is left alone, a conditional one is tested once, and any other gets the counter.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
fn f(n: u32) {
  for (var i = 0u; i < n; i++) { data[i] = 0u; }
  for (var i = n / 2u; i < n; i += 64u) { data[i] = 0u; }
  for (var node = n; node != 0u; node = data[node]) { }
}

//> @group(0) @binding(0) var<storage, read_write> data: array<u32>;
//>
//> fn f(n: u32) {
//>   for (var i = 0u; i < n; i++) {
//>     data[i] = 0u;
//>   }
//>   var i = n / 2u;
//>   if (i | 4294967232u) >= n {
//>     for (; i < n; i += 64u) {
//>       data[i] = 0u;
//>     }
//>   }
//>   {
//>     var loop_budget = vec2u(4294967295u);
//>     var node = n;
//>     loop {
//>       if all(loop_budget == vec2u(0u)) {
//>         break;
//>       }
//>       if !(node != 0u) {
//>         break;
//>       }
//>       continuing {
//>         let loop_low = loop_budget.x - 1u;
//>         loop_budget.x = loop_low;
//>         loop_budget.y -= u32(loop_low == 4294967295u);
//>         node = data[node];
//>       }
//>     }
//>   }
//> }

// --- The check and the loop share one read of a bound that might differ each time.
@group(0) @binding(0) var<storage> ends: array<u32>;
fn f(row: u32) {
  for (var i = 0u; i <= ends[row]; i++) { }
  for (var i = 0u; i != ends[row]; i++) { }
}

//> @group(0) @binding(0) var<storage, read> ends: array<u32>;
//>
//> fn f(row: u32) {
//>   var i = 0u;
//>   let v_1 = ends[row];
//>   if v_1 < 4294967295u {
//>     for (; i <= v_1; i++) {
//>     }
//>   }
//>   var i_1 = 0u;
//>   let v_2 = ends[row];
//>   for (; i_1 != v_2; i_1++) {
//>   }
//> }

// --- The check makes no override expression.
override STEP: i32;
fn f() { for (var i = 99; i > 0; i -= STEP) { } }

//> override STEP: i32;
//>
//> fn f() {
//>   var i = 99;
//>   let v_1 = STEP;
//>   let v_2 = 0u - bitcast<u32>(v_1);
//>   let v_3 = bitcast<i32>(v_2) | bitcast<i32>(0u - v_2);
//>   if (((v_3 ^ -1) & 99) | (v_3 & -2147483648)) <= 0 {
//>     for (; i > 0; i -= STEP) {
//>     }
//>   }
//> }

// --- The end of a function becomes reachable, and names do not clash.
fn f(start: u32) -> vec2u {
  var loop_budget = start;
  loop { if loop_budget == 1u { return vec2(start); } loop_budget = loop_budget * loop_budget; }
}
fn g(n: u32) -> u32 {
  var i = 0u;
  loop { if i >= n { return i; } i += 8u; }
}

//> fn f(start: u32) -> vec2u {
//>   var loop_budget = start;
//>   {
//>     var loop_budget_1 = vec2u(4294967295u);
//>     loop {
//>       if all(loop_budget_1 == vec2u(0u)) {
//>         break;
//>       }
//>       if loop_budget == 1u {
//>         return vec2u(start);
//>       }
//>       loop_budget *= loop_budget;
//>       continuing {
//>         let loop_low = loop_budget_1.x - 1u;
//>         loop_budget_1.x = loop_low;
//>         loop_budget_1.y -= u32(loop_low == 4294967295u);
//>       }
//>     }
//>   }
//>   return vec2u(0u);
//> }
//>
//> fn g(n: u32) -> u32 {
//>   var i = 0u;
//>   if n <= 4294967288u {
//>     loop {
//>       if i >= n {
//>         return i;
//>       }
//>       i += 8u;
//>     }
//>   }
//>   return 0u;
//> }

// --- A loop in a continuing block.
fn f(n: u32) {
  var k = n;
  loop { continuing { while k > 9u { k = k * k; } break if k == 1u; } }
}

//> fn f(n: u32) {
//>   var k = n;
//>   {
//>     var loop_budget = vec2u(4294967295u);
//>     loop {
//>       if all(loop_budget == vec2u(0u)) {
//>         break;
//>       }
//>       continuing {
//>         let loop_low = loop_budget.x - 1u;
//>         loop_budget.x = loop_low;
//>         loop_budget.y -= u32(loop_low == 4294967295u);
//>         {
//>           var loop_budget = vec2u(4294967295u);
//>           loop {
//>             if all(loop_budget == vec2u(0u)) {
//>               break;
//>             }
//>             if !(k > 9u) {
//>               break;
//>             }
//>             k *= k;
//>             continuing {
//>               let loop_low = loop_budget.x - 1u;
//>               loop_budget.x = loop_low;
//>               loop_budget.y -= u32(loop_low == 4294967295u);
//>             }
//>           }
//>         }
//>         break if k == 1u;
//>       }
//>     }
//>   }
//> }

// --- Without entry checks, and with a small budget.
// run: harden --no-entry-checks --counter-start 4294967301
fn f(n: u32) { for (var i = 0u; i <= n; i++) { } }

//> fn f(n: u32) {
//>   {
//>     var loop_budget = vec2u(5u, 1u);
//>     var i = 0u;
//>     loop {
//>       if all(loop_budget == vec2u(0u)) {
//>         break;
//>       }
//>       if !(i <= n) {
//>         break;
//>       }
//>       continuing {
//>         let loop_low = loop_budget.x - 1u;
//>         loop_budget.x = loop_low;
//>         loop_budget.y -= u32(loop_low == 4294967295u);
//>         i++;
//>       }
//>     }
//>   }
//> }

// --- Hardening twice adds nothing, with results and block parameters too.
// run: opt --passes promote-variables,prevent-infinite-loops,prevent-infinite-loops --to ir
fn f(n: u32) -> u32 {
  var i = 0u;
  while i <= n { i++; }
  while i != 1u { i = i * i; }
  return i;
}

//> %f = func(%n:u32):u32 {
//>   $B1: {
//>     %3:bool = lt %n, 4294967295u
//>     %i:u32 = if %3 [t: $B2, f: $B3] {  # if_1
//>       $B2: {  # true
//>         %5:u32 = loop [i: $B4, b: $B5, c: $B6] {  # loop_1
//>           $B4: {  # initializer
//>             next_iteration 0u  # -> $B5
//>           }
//>           $B5 (%i_1:u32): {  # body, %i_1: 'i'
//>             %7:bool = lte %i_1, %n
//>             if %7 [t: $B7, f: $B8] {  # if_2
//>               $B7: {  # true
//>                 exit_if  # if_2
//>               }
//>               $B8: {  # false
//>                 exit_loop %i_1  # loop_1
//>               }
//>             }
//>             %i_2:u32 = add %i_1, 1u  # %i_2: 'i'
//>             continue  # -> $B6
//>           }
//>           $B6: {  # continuing
//>             next_iteration %i_2  # -> $B5
//>           }
//>         }
//>         exit_if %5  # if_1
//>       }
//>       $B3: {  # false
//>         exit_if 0u  # if_1
//>       }
//>     }
//>     %i_3:u32 = loop [i: $B9, b: $B10, c: $B11] {  # loop_2, %i_3: 'i'
//>       $B9: {  # initializer
//>         %loop_budget:ptr<function, vec2<u32>, read_write> = var vec2<u32>(4294967295u)
//>         next_iteration %i  # -> $B10
//>       }
//>       $B10 (%i_4:u32): {  # body, %i_4: 'i'
//>         %12:vec2<u32> = load %loop_budget
//>         %13:vec2<bool> = eq %12, vec2<u32>(0u)
//>         %14:bool = all %13
//>         if %14 [t: $B12] {  # if_3
//>           $B12: {  # true
//>             exit_loop 0u  # loop_2
//>           }
//>         }
//>         %15:bool = neq %i_4, 1u
//>         if %15 [t: $B13, f: $B14] {  # if_4
//>           $B13: {  # true
//>             exit_if  # if_4
//>           }
//>           $B14: {  # false
//>             exit_loop %i_4  # loop_2
//>           }
//>         }
//>         %i_5:u32 = mul %i_4, %i_4  # %i_5: 'i'
//>         continue  # -> $B11
//>       }
//>       $B11: {  # continuing
//>         %17:u32 = load_vector_element %loop_budget, 0u
//>         %loop_low:u32 = sub %17, 1u
//>         store_vector_element %loop_budget, 0u, %loop_low
//>         %19:bool = eq %loop_low, 4294967295u
//>         %20:u32 = convert %19
//>         %21:u32 = load_vector_element %loop_budget, 1u
//>         %22:u32 = sub %21, %20
//>         store_vector_element %loop_budget, 1u, %22
//>         next_iteration %i_5  # -> $B10
//>       }
//>     }
//>     ret %i_3
//>   }
//> }

// --- The check reads the loop's own bound, and not an equal value that is not uniform.
// run: harden
@group(0) @binding(0) var<uniform> n: u32;
var<private> seen: u32;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) lane: u32) {
  let twin = vec2(n, lane);
  for (var j = 0u; j < twin.x; j++) { }
  var i = 0u;
  loop { seen = twin.y; if i > n { break; } workgroupBarrier(); i++; }
}

//> @group(0) @binding(0) var<uniform> n: u32;
//> var<private> seen: u32;
//>
//> @compute @workgroup_size(8)
//> fn main(@builtin(local_invocation_index) lane: u32) {
//>   let twin = vec2u(n, lane);
//>   for (var j = 0u; j < twin.x; j++) {
//>   }
//>   var i = 0u;
//>   let v_1 = n;
//>   if v_1 < 4294967295u {
//>     loop {
//>       seen = twin.y;
//>       if i > v_1 {
//>         break;
//>       }
//>       workgroupBarrier();
//>       i++;
//>     }
//>   }
//> }
