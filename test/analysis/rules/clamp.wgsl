// run: analyze
// A bound of `clamp` that is the type's own limit is dropped, and the other still counts.
fn from_lowest(n: u32) { for (var i = 0u; i <= clamp(n, 0u, 9u); i++) { } }  // expect: finite
fn to_highest(n: u32) { for (var i = 0u; i <= clamp(n, 1u, 4294967295u); i++) { } }  // expect: conditional
fn to_highest_signed(n: u32) { for (var i = 0u; i <= clamp(n, 1u, 2147483647u); i++) { } }  // expect: finite
fn to_minus_one(n: i32) { for (var i = -9; i <= clamp(n, -5, -1); i++) { } }  // expect: finite
fn from_zero(n: i32) { for (var i = 9; i >= clamp(n, 0, 5); i--) { } }  // expect: finite
fn from_lowest_signed(n: i32) { for (var i = 9; i >= clamp(n, -2147483648, 5); i--) { } }  // expect: conditional
