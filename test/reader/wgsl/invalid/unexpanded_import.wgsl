// run: validate
#import common::math  // error: run the preprocessor
fn f() { }
