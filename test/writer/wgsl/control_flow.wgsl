// run: opt
fn branches(a: i32) -> i32 {
  if a == 0 { return 1; } else if a == 1 {} else if a == 2 && a != 3 { return 2; } else { discard; }
  if a > 9 {} else { return 3; }
  switch a {
    case -1, 2: { if a > 0 { break; } return 4; }
    case 3, default: { break; }
  }
  if a > 4 { return 5; } else { return 6; }
}

//> fn branches(a: i32) -> i32 {
//>   if a == 0 {
//>     return 1;
//>   } else if a == 1 {
//>   } else if a == 2 && a != 3 {
//>     return 2;
//>   } else {
//>     discard;
//>   }
//>   if !(a > 9) {
//>     return 3;
//>   }
//>   switch a {
//>     case -1, 2: {
//>       if a > 0 {
//>         break;
//>       }
//>       return 4;
//>     }
//>     case 3, default: {
//>     }
//>   }
//>   if a > 4 {
//>     return 5;
//>   } else {
//>     return 6;
//>   }
//> }
// ---
fn step(p: ptr<function, i32>) { *p += 2; }
fn loops(n: i32) {
  for (var i = 0; i < n; i++) { if i == 2 { continue; } let i = 5; }
  var k = 0;
  for (step(&k); k < n || k == 7; step(&k)) {}
  for (; k > 0; k -= 3) {}
  for (let limit = n;;) { if k > limit { break; } k++; }
  while k != n { k++; }
  while true { return; }
  loop {
    let last = k == n;
    continuing {
      for (var i = 0; i < 2; i++) { k++; }
      break if last;
    }
  }
  // The step uses a value of the body, so it cannot go in a header.
  loop {
    if k < n {} else { break; }
    let by = k / 2;
    continuing { k += by; }
  }
}

//> fn step(p: ptr<function, i32>) {
//>   *p += 2;
//> }
//>
//> fn loops(n: i32) {
//>   for (var i = 0; i < n; i++) {
//>     if i == 2 {
//>       continue;
//>     }
//>     let i = 5;
//>   }
//>   var k = 0;
//>   for (step(&k); k < n || k == 7; step(&k)) {
//>   }
//>   for (; k > 0; k -= 3) {
//>   }
//>   for (let limit = n;;) {
//>     if k > limit {
//>       break;
//>     }
//>     k++;
//>   }
//>   while k != n {
//>     k++;
//>   }
//>   while true {
//>     return;
//>   }
//>   {
//>     var last_kept = false;
//>     loop {
//>       let last = k == n;
//>       last_kept = last;
//>       continuing {
//>         let v_1 = last_kept;
//>         for (var i = 0; i < 2; i++) {
//>           k++;
//>         }
//>         break if v_1;
//>       }
//>     }
//>   }
//>   for (var by_kept = 0; k < n; k += by_kept) {
//>     let by = k / 2;
//>     by_kept = by;
//>   }
//> }
// ---
requires readonly_and_readwrite_storage_textures;
diagnostic(info, derivative_uniformity);
@diagnostic(warning, derivative_uniformity)
fn filters(x: f32) @diagnostic(error, derivative_uniformity) {
  @diagnostic(off, derivative_uniformity) { if x > 0 { _ = dpdx(x); } }
  if x > 0 @diagnostic(off, derivative_uniformity) { _ = dpdx(x); }
  else { @diagnostic(off, derivative_uniformity) if dpdx(x) > 1 {} }
  @diagnostic(off, derivative_uniformity) for (var i = dpdx(x); dpdx(i) < x; i += 1) {}
  while x > 2 @diagnostic(off, derivative_uniformity) { _ = dpdx(x); break; }
  switch i32(x) @diagnostic(off, derivative_uniformity) { default { _ = dpdx(x); } }
  loop { continuing @diagnostic(off, derivative_uniformity) { break if dpdx(x) > 0; } }
}

//> requires readonly_and_readwrite_storage_textures;
//> diagnostic(info, derivative_uniformity);
//>
//> @diagnostic(warning, derivative_uniformity)
//> fn filters(x: f32) @diagnostic(error, derivative_uniformity) {
//>   @diagnostic(off, derivative_uniformity) {
//>     if x > 0.0 {
//>       _ = dpdx(x);
//>     }
//>   }
//>   if x > 0.0 @diagnostic(off, derivative_uniformity) {
//>     _ = dpdx(x);
//>   } else {
//>     @diagnostic(off, derivative_uniformity) if dpdx(x) > 1.0 {
//>     }
//>   }
//>   @diagnostic(off, derivative_uniformity) for (var i = dpdx(x); dpdx(i) < x; i += 1.0) {
//>   }
//>   while x > 2.0 @diagnostic(off, derivative_uniformity) {
//>     _ = dpdx(x);
//>     break;
//>   }
//>   @diagnostic(off, derivative_uniformity) switch i32(x) {
//>     default: {
//>       _ = dpdx(x);
//>     }
//>   }
//>   loop {
//>     continuing @diagnostic(off, derivative_uniformity) {
//>       break if dpdx(x) > 0.0;
//>     }
//>   }
//> }
// --- no `return` is written where WGSL cannot reach it
// run: harden
fn collatz(start: u32) -> u32 {
  var v = start;
  while v > 1 { v = select(3 * v + 1, v / 2, v % 2 == 0); }
  if v == 0 { return 1; } else { return 2; }
}

//> fn collatz(start: u32) -> u32 {
//>   var v = start;
//>   {
//>     var loop_budget = vec2u(4294967295u);
//>     loop {
//>       if all(loop_budget == vec2u(0u)) {
//>         break;
//>       }
//>       if !(v > 1u) {
//>         break;
//>       }
//>       v = select(3u * v + 1u, v / 2u, v % 2u == 0u);
//>       continuing {
//>         let loop_low = loop_budget.x - 1u;
//>         loop_budget.x = loop_low;
//>         loop_budget.y -= u32(loop_low == 4294967295u);
//>       }
//>     }
//>   }
//>   if v == 0u {
//>     return 1u;
//>   } else {
//>     return 2u;
//>   }
//> }

// --- a filter on the body of a `for` does not come to cover its test or its step
// run: opt
// run: harden --for dawn
@diagnostic(off, derivative_uniformity)
fn f(x: f32, n: u32) {
  for (var i = 0u; i < n; i += 1u + u32(dpdx(x) > 0) * 0) @diagnostic(error, derivative_uniformity) { _ = x; }
}

//> [opt]
//> @diagnostic(off, derivative_uniformity)
//> fn f(x: f32, n: u32) {
//>   for (var i = 0u; i < n; i += 1u + u32(dpdx(x) > 0.0) * 0u) {
//>     @diagnostic(error, derivative_uniformity) {
//>       _ = x;
//>     }
//>   }
//> }

//> [harden --for dawn]
//> @diagnostic(off, derivative_uniformity)
//> fn f(x: f32, n: u32) {
//>   {
//>     var i = 0u;
//>     for (var left = select(0u, n - i, i < n); left > 0u; left--) {
//>       @diagnostic(error, derivative_uniformity) {
//>         _ = x;
//>       }
//>       i += 1u + u32(dpdx(x) > 0.0) * 0u;
//>     }
//>   }
//> }
