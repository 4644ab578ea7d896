// run: validate
fn f() {
  loop { }  // error: this loop has no exit
}
