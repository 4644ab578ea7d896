// run: validate
fn f(n: u32) {
  for (var i = 0; i < n; i++) { }  // error: no operator '<' takes (i32, u32)
}
