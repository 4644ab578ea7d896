// run: validate
fn f() {
  loop { break; continuing { return; } }  // error: 'return' cannot leave a continuing block
}
