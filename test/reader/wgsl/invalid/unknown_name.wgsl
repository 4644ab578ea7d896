// run: validate
fn f() {
  for (var i = 0; i < cuont; i++) { }  // error: unknown name 'cuont'
}
