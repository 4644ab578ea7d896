/* Uses the C API from C, with nothing but the shared library. */

#include <loopguard/loopguard_c.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char* shader = "fn f(x: f32) { while (x > 0.0) {} }";
  loopguard_result* result = loopguard_harden(shader, strlen(shader), NULL);
  const bool right =
      loopguard_result_loop_count(result) == 1 &&
      loopguard_loop_verdict(loopguard_result_loop(result, 0)) != LOOPGUARD_VERDICT_FINITE &&
      strstr(loopguard_result_output(result), "fn f(") != NULL;
  printf("loopguard %s from C: %s\n", loopguard_version(), right ? "right" : "WRONG");
  loopguard_result_destroy(result);
  return right ? 0 : 1;
}
