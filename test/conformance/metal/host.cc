// Runs the kernels that metal.py has linked in. Each line of the input is a job:
//   KERNEL COUNT, and then for each of COUNT buffers its slot, its size in words, and those words
// The answer is a line for each buffer, with the same words and the four that follow them, and then
// "ends"; or "hangs", if the kernel still ran after a fifth of a second of processor time.
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include <cstdio>
#include <cstdlib>

extern void (*const kKernels[])(void* const* buffers);

namespace {

constexpr unsigned kSizesSlot = 30;
constexpr unsigned kWords = 4096;
constexpr unsigned kWordsBeyond = 4;

alignas(16) unsigned memory[kSizesSlot + 1][kWords + kWordsBeyond];
sigjmp_buf stopped;

unsigned ReadNumber() {
  char word[16];
  if (std::scanf("%15s", word) != 1) std::exit(0);
  return std::strtoul(word, nullptr, 10);
}

bool Ends(unsigned kernel) {
  void* buffers[kSizesSlot + 1];
  for (unsigned slot = 0; slot <= kSizesSlot; ++slot) buffers[slot] = memory[slot];
  if (sigsetjmp(stopped, 1) != 0) return false;
  itimerval limit = {.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 200'000}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  kKernels[kernel](buffers);
  limit = {};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  return true;
}

}  // namespace

int main() {
  // It interrupts only a kernel, which holds no lock of the C library's.
  signal(SIGVTALRM, [](int /*signal*/) { siglongjmp(stopped, 1); });
  while (true) {
    const unsigned kernel = ReadNumber();
    const unsigned count = ReadNumber();
    unsigned slots[kSizesSlot];
    for (unsigned at = 0; at < count; ++at) {
      const unsigned slot = slots[at] = ReadNumber();
      const unsigned size = ReadNumber();
      if (count > kSizesSlot || slot >= kSizesSlot || size > kWords) return 2;
      memory[kSizesSlot][slot] = 4 * size;
      for (unsigned word = 0; word < size + kWordsBeyond; ++word) {
        memory[slot][word] = word < size ? ReadNumber() : 0;
      }
    }
    const bool ends = Ends(kernel);
    for (unsigned at = 0; at < count; ++at) {
      const unsigned size = (memory[kSizesSlot][slots[at]] / 4) + kWordsBeyond;
      for (unsigned word = 0; word < size; ++word) std::printf("%u ", memory[slots[at]][word]);
      std::puts("");
    }
    std::puts(ends ? "ends" : "hangs");
  }
}
