#include "test/soundness/effort.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace loopguard::soundness {
namespace {

[[noreturn]] void Refuse(const char* variable, const char* wanted) {
  std::fprintf(stderr, "%s must be %s\n", variable, wanted);
  std::exit(2);
}

uint64_t NumberIn(const char* variable, uint64_t otherwise) {
  const char* const set = std::getenv(variable);
  if (!set) return otherwise;
  char* end = nullptr;
  const uint64_t number = std::strtoull(set, &end, 10);
  if (end == set || *end != '\0') Refuse(variable, "a number");
  return number;
}

}  // namespace

Effort ChosenEffort() {
  const char* const set = std::getenv("LOOPGUARD_EFFORT");
  const std::string_view name = set ? set : "quick";
  if (name == "quick") return Effort::kQuick;
  if (name == "long") return Effort::kLong;
  if (name == "exhaustive") return Effort::kExhaustive;
  Refuse("LOOPGUARD_EFFORT", "quick, long or exhaustive");
}

uint64_t FirstSeed() { return NumberIn("LOOPGUARD_SEED", 0); }

uint64_t ProgramCount(uint64_t usual) { return NumberIn("LOOPGUARD_PROGRAMS", usual); }

bool Shrinks() { return NumberIn("LOOPGUARD_SHRINK", 1) != 0; }

}  // namespace loopguard::soundness
