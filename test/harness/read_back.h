// Judges hardening by what a writer printed, and not by the IR that it was given.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "loopguard/analysis.h"
#include "loopguard/formats.h"

namespace loopguard::test {

struct ReadBackOptions {
  AnalysisOptions analysis = {};
  // If true, the loops need only be finite once the output has been hardened in its turn. That is
  // always so for SPIR-V made from WGSL, since SPIR-V promises less.
  bool may_lose_proofs = false;
  bool source_may_have_undef = false;
};

struct ReadBack {
  Module module;
  // Whether the interpreter ran it, or else why it cannot.
  absl::Status ran;
};

// Reads `output`, the WGSL or SPIR-V that hardening made of a module of the dialect `source`. It is
// an error unless that is valid, no run against a hostile adversary repeats a state, every loop is
// finite, and hardening again adds nothing. What came from WGSL may not branch on an undefined
// value, or index with one. SPIR-V with an unknown opcode need only be valid. For a consumer with
// its own counters, no loop may be left to respell.
absl::StatusOr<ReadBack> ReadHardened(std::string_view output, Language language, Dialect source,
                                      const ReadBackOptions& options = {});

}  // namespace loopguard::test
