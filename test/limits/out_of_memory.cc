// Makes memory run out at one allocation after another of each call. The process must end in
// std::terminate every time: the call may neither return nor let the exception out.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <new>
#include <string_view>

#include "loopguard/loopguard.h"
#include "loopguard/loopguard_c.h"

namespace {

enum Outcome : uint8_t { kHadEnough, kTerminated, kReturned, kThrew };

int64_t allocations_left = INT64_MAX;

int OutcomeWith(int64_t allocations, const std::function<void()>& call) {
  if (fork() == 0) {
    std::set_terminate([] { _exit(kTerminated); });
    allocations_left = allocations;
    try {
      call();
    } catch (...) {
      _exit(kThrew);
    }
    _exit(allocations_left < 0 ? kReturned : kHadEnough);
  }
  int status = 0;
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool AlwaysTerminates(const char* name, const std::function<void()>& call) {
  for (int64_t allocations = 0;; allocations += 1 + (allocations / 16)) {
    const int outcome = OutcomeWith(allocations, call);
    if (outcome == kTerminated) continue;
    if (outcome == kHadEnough && allocations > 0) return true;
    std::fprintf(stderr, "%s: outcome %d after %jd allocations\n", name, outcome,
                 intmax_t{allocations});
    return false;
  }
}

}  // namespace

void* operator new(size_t size) {
  if (--allocations_left < 0) throw std::bad_alloc();
  return std::malloc(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }

int main() {
  using namespace loopguard;  // NOLINT(google-build-using-namespace)
  constexpr std::string_view kShader = R"(
    @group(0) @binding(0) var<storage, read_write> o: array<u32>;
    @compute @workgroup_size(1) fn main() { for (var i = 0u; i <= o[0]; i++) { o[i]++; } })";
  const Source source = {"a.wgsl", kShader};
  Module module = ReadModule(source, Language::kWgsl).value();

  bool right = true;
  for (const Language to :
       {Language::kWgsl, Language::kIr, Language::kSpirv, Language::kMsl, Language::kHlsl}) {
    right &= AlwaysTerminates("Harden", [&] { (void)Harden(source, {.to = to}); });
  }
  right &= AlwaysTerminates("Analyze", [&] { (void)Analyze(source); });
  right &= AlwaysTerminates("Transform", [&] { (void)Transform(source, {}); });
  right &= AlwaysTerminates("Check", [&] { (void)Check(source); });
  right &= AlwaysTerminates("ReadModule", [&] { (void)ReadModule(source, Language::kWgsl); });
  right &= AlwaysTerminates("WriteModule",
                            [&] { (void)WriteModule(std::move(module), Language::kWgsl); });
  right &= AlwaysTerminates("the C API", [&] {
    loopguard_options* options = loopguard_options_create();
    loopguard_options_set_name(options, "a name too long for a string to hold inline");
    loopguard_options_add_binding(options, 0, 0, 1, 0);
    loopguard_harden(kShader.data(), kShader.size(), options);
  });
  return right ? 0 : 1;
}
