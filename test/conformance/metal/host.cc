// host KERNEL P0 P1 P2 P3: runs one kernel with the uniform `p`, and prints the four words of its
// buffer `o` and the four after them. A kernel that is still running after a fifth of a second of
// processor time is stopped, and "hangs" follows the words.
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

// check_metal.py makes this from the kernels, which take `o` and `p`.
extern void (*const kKernels[])(void* o, void* p);

namespace {

alignas(16) unsigned memory[8];

// It interrupts only a kernel, which holds no lock of the C library's.
[[noreturn]] void Report(int signal_number) {
  for (const unsigned word : memory) std::printf("%u ", word);
  std::puts(signal_number != 0 ? "hangs" : "");
  std::fflush(stdout);
  _exit(0);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  alignas(16) unsigned p[4];
  for (int at = 0; at < 4; ++at) p[at] = std::strtoul(argv[2 + at], nullptr, 10);
  signal(SIGVTALRM, Report);
  const itimerval limit = {.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 200'000}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  kKernels[std::atoi(argv[1])](memory, p);
  signal(SIGVTALRM, SIG_IGN);
  Report(0);
}
