// threads FILE...: hardens WGSL files to every language of the build, on eight threads at once, and
// checks that each gets what one thread alone gets.

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

#include "loopguard/loopguard.h"

namespace {

using loopguard::Language;

// Everything that comes of hardening one shader, and of hardening each readable output again.
std::string HardenEveryWay(const std::string& wgsl) {
  std::string all;
  for (const Language to :
       {Language::kWgsl, Language::kSpirv, Language::kIr, Language::kMsl, Language::kHlsl}) {
    if (!loopguard::CanWrite(to)) continue;
    auto hardened = loopguard::Harden({"shader", wgsl}, {.to = to});
    if (hardened.ok() && loopguard::CanRead(to)) {
      for (const loopguard::LoopReport& loop : hardened->loops) all += loop.reason;
      hardened = loopguard::Harden({"output", hardened->output}, {.from = to});
    }
    if (!hardened.ok()) {
      std::fprintf(stderr, "%s\n", hardened.status().ToString().c_str());
      return "";
    }
    all += hardened->output;
  }
  return all;
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    std::ifstream file(argv[i]);
    const std::string wgsl(std::istreambuf_iterator<char>(file), {});

    // The threads go first, so that they meet in anything that is set up on first use.
    std::vector<std::string> results(8);
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
      threads.emplace_back([&] { result = HardenEveryWay(wgsl); });
    }
    for (std::thread& thread : threads) thread.join();

    const std::string alone = HardenEveryWay(wgsl);
    if (alone.empty() || results != std::vector(results.size(), alone)) {
      std::fprintf(stderr, "%s: the threads failed or disagree\n", argv[i]);
      return 1;
    }
  }
  std::printf("8 threads agree on %d files\n", argc - 1);
  return argc > 1 ? 0 : 1;
}
