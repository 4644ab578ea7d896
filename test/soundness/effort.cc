#include "test/soundness/effort.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace loopguard::soundness {
namespace {

[[noreturn]] void Refuse(const char* message) {
  std::fputs(message, stderr);
  std::exit(2);
}

}  // namespace

Effort ChosenEffort() {
  const char* const set = std::getenv("LOOPGUARD_EFFORT");
  const std::string_view name = set ? set : "quick";
  if (name == "quick") return Effort::kQuick;
  if (name == "long") return Effort::kLong;
  if (name == "exhaustive") return Effort::kExhaustive;
  Refuse("LOOPGUARD_EFFORT must be quick, long or exhaustive\n");
}

uint64_t FirstSeed() {
  const char* const set = std::getenv("LOOPGUARD_SEED");
  if (!set) return 0;
  char* end = nullptr;
  const uint64_t seed = std::strtoull(set, &end, 10);
  if (end == set || *end != '\0') Refuse("LOOPGUARD_SEED must be a number\n");
  return seed;
}

}  // namespace loopguard::soundness
