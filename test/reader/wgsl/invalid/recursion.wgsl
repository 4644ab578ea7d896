// run: validate
fn f() { g(); }
fn g() { f(); }  // error: is recursive
