// run: opt --passes unroll
// Inner loops first. Each copy has its own variables.
var<private> sum: u32;
fn f() {
  for (var i = 0u; i < 2u; i++) {
    for (var j = 0u; j < 2u; j++) {
      var part: u32;
      if j == i { continue; }
      part += j;
      sum += part;
    }
  }
}

//> var<private> sum: u32;
//>
//> fn f() {
//>   var i = 0u;
//>   var j = 0u;
//>   var part = 0u;
//>   if !(j == i) {
//>     part += j;
//>     sum += part;
//>   }
//>   j++;
//>   var part_1 = 0u;
//>   if !(j == i) {
//>     part_1 += j;
//>     sum += part_1;
//>   }
//>   j++;
//>   i++;
//>   var j_1 = 0u;
//>   var part_2 = 0u;
//>   if !(j_1 == i) {
//>     part_2 += j_1;
//>     sum += part_2;
//>   }
//>   j_1++;
//>   var part_3 = 0u;
//>   if !(j_1 == i) {
//>     part_3 += j_1;
//>     sum += part_3;
//>   }
//>   j_1++;
//>   i++;
//> }

// --- The counter wraps: 4294967294, 4294967295, 0.
var<private> sum: u32;
fn f() {
  for (var i = 4294967294u; i != 1u; i++) { sum += i; }
}

//> var<private> sum: u32;
//>
//> fn f() {
//>   var i = 4294967294u;
//>   sum += i;
//>   i++;
//>   sum += i;
//>   i++;
//>   sum += i;
//>   i++;
//> }

// --- What precedes the test runs once more than what follows it.
var<private> sum: u32;
fn f() {
  var i = 0u;
  loop {
    sum += 1u;
    if i == 2u { sum += 100u; break; }
    sum += 10u;
    i++;
  }
  var j = 0u;
  loop { sum *= 2u; continuing { j++; break if j == 2u; } }
}

//> var<private> sum: u32;
//>
//> fn f() {
//>   var i = 0u;
//>   sum++;
//>   sum += 10u;
//>   i++;
//>   sum++;
//>   sum += 10u;
//>   i++;
//>   sum++;
//>   sum += 100u;
//>   var j = 0u;
//>   sum *= 2u;
//>   j++;
//>   sum *= 2u;
//>   j++;
//> }

// --- Too many trips, an unknown number, two exits, and none at all.
@group(0) @binding(0) var<storage, read_write> out: u32;
fn f(n: u32) {
  for (var i = 0u; i < 2147483648u; i++) {}
  for (var i = 0u; i < n; i++) {}
  for (var i = 0u; i < 4u; i++) { if i == n { break; } }
  for (var i = 0u; i < 0u; i++) { out = i; }
}

//> remark: unroll: f: 2147483648 copies would exceed the budget of 4096 instructions
//> remark: unroll: f: its trip count is not known
//> remark: unroll: f: it does not have one exit test that each trip makes
//> remark: unroll: f: it never repeats
//> unchanged

// --- By a factor. A constant count cannot split a workgroup.
// run: opt --passes unroll=2
fn f() {
  for (var i = 0u; i < 7u; i++) { workgroupBarrier(); }
}

//> fn f() {
//>   var i = 0u;
//>   for (var left = 3u; left > 0u; left--) {
//>     workgroupBarrier();
//>     i++;
//>     workgroupBarrier();
//>     i++;
//>   }
//>   workgroupBarrier();
//>   i++;
//> }

// --- The original loop takes the remainder, and the trips after a wraparound.
var<private> sum: u32;
fn f(n: u32) {
  for (var i = 1u; i < n; i += 3u) { sum += i; }
}

//> var<private> sum: u32;
//>
//> fn f(n: u32) {
//>   var i = 1u;
//>   let v_1 = i;
//>   let trips = select(0u, (n - v_1 - 1u) / 3u + 1u, v_1 < n);
//>   let v_2 = trips / 2u;
//>   for (var left = v_2; left > 0u; left--) {
//>     sum += i;
//>     i += 3u;
//>     sum += i;
//>     i += 3u;
//>   }
//>   for (; i < n; i += 3u) {
//>     sum += i;
//>   }
//> }

// --- Without a count, each copy keeps its test.
fn f(n: u32) -> u32 {
  var x = n;
  while x != 1u { x = x * 3u + 1u; }
  return x;
}

//> fn f(n: u32) -> u32 {
//>   var x = n;
//>   while x != 1u {
//>     x = x * 3u + 1u;
//>     if !(x != 1u) {
//>       break;
//>     }
//>     x = x * 3u + 1u;
//>   }
//>   return x;
//> }

// --- A run-time count would split the subgroup.
enable subgroups;
var<private> sum: u32;
fn f(n: u32) {
  for (var i = 0u; i < n; i++) { sum += subgroupAdd(i); }
}

//> remark: unroll: f: it has a barrier, a derivative or a subgroup operation, and no constant trip count
//> unchanged
