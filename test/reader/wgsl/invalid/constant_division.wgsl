// run: validate
const N = 4u / 0u;  // error: division by zero
