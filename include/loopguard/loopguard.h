// The one-call API. Calls share no state, so any number of threads may make them at once.
//
// An error's message is ready to show, and GetDiagnostic gives its parts. Its code says whose it
// is:
//
//   kFailedPrecondition  the options': no input could succeed with them
//   kInternal            loopguard's: a pass broke the IR
//   any other            the input's: it is invalid, past a limit, or beyond the target

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "loopguard/formats.h"
#include "loopguard/passes.h"
#include "loopguard/source.h"

namespace loopguard {

// "MAJOR.MINOR.PATCH".
std::string_view Version();

struct Options {
  Language from = Language::kWgsl;
  std::optional<Language> to = {};  // By default, `from`.
  PassOptions passes = {};          // The guard, the overrides, and what proofs may assume.
  WriteOptions writer = {};
  bool report = true;  // Whether Harden reports on the loops. It is faster if not.
  // Whether Harden edits the WGSL that it reads, in place of printing it again. For text that you
  // trust: see docs/keep-source.md.
  bool keep_source = false;
};

struct LoopReport {
  enum class Verdict : uint32_t {
    kUnknown = 0,      // No proof.
    kConditional = 1,  // It ends exactly when a test of values known at its entry holds.
    kFinite = 2,       // It ends on every execution.
  };

  // What hardening does to the loop, under the same options.
  enum class Action : uint32_t {
    kNone = 0,  // Nothing, and it runs without a guard.
    kEntryCheck = 1,
    kCounter = 2,
    kVolatile = 3,
    kRespelled = 4,        // It is written so that the consumer proves it, and adds no counter.
    kConsumerCounter = 5,  // Nothing, and the consumer adds its own counter.
  };

  std::string function;
  uint32_t line = 0;  // Of the loop's keyword, from 1; or 0 if the input has no positions.
  uint32_t column = 0;
  uint32_t depth = 0;  // 1 for a loop that no other loop of its function holds.
  Verdict verdict = Verdict::kUnknown;
  // Entries to the continuing block: exactly, and at most. Only finite loops have them.
  std::optional<uint64_t> trip_count;
  std::optional<uint64_t> max_trip_count;
  // What the proof needs of whoever compiles the shader. AnalysisOptions can forbid each.
  bool assumes_signed_wrap = false;
  bool assumes_known_call_sites = false;
  std::string reason;  // For people. Its wording may change.
  // In WGSL with `#line`, `line` is of this file, if it is not empty, and differs from the input's.
  std::string file = {};
  uint32_t input_line = 0;
  Action action = Action::kNone;
  // For people too. Empty unless the consumer has its own counters.
  std::string action_reason = {};
};

struct Hardened {
  std::string output;
  std::vector<LoopReport> loops;    // As Analyze gives them for the input.
  std::vector<Resource> resources;  // For MSL and HLSL: where to bind what the entry point uses.
};

// Makes every loop of a shader end.
absl::StatusOr<Hardened> Harden(const Source& source, const Options& options = {});

// The verdict on each loop, in source order, once the overrides have their values.
absl::StatusOr<std::vector<LoopReport>> Analyze(const Source& source, const Options& options = {});

// Gives the overrides their values, then runs `passes` in place of hardening. If the output is IR
// text, they may also name the lowering passes of docs/passes.md.
absl::StatusOr<std::string> Transform(const Source& source, std::span<const PassSpec> passes,
                                      const Options& options = {});

// Whether the input reads as valid IR, and takes the overrides' values.
absl::Status Check(const Source& source, const Options& options = {});

}  // namespace loopguard
