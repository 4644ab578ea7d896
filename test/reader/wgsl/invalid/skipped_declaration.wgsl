// run: validate
@group(0) @binding(0) var<storage, read_write> o: u32;
fn f() {
  loop {
    if o == 1u { continue; }
    let stop = 2u;
    continuing {
      loop { continuing { o++; break if o >= stop; } }  // error: skips the declaration of 'stop'
      break if true;
    }
  }
}
