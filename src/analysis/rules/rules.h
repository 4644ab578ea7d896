// What a rule is, and the table of them. include/loopguard/rules.inc has the rows.
//
// Every rule argues the same way. If the loop ran forever, each trip would reach the back edge, so
// each would meet the facts that hold there; and the rule shows that they cannot all do so.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "src/analysis/induction/recurrence.h"

namespace loopguard::analysis {

// That a loop is finite. A repeat is a trip that meets all the facts of `LoopQuery::endless()`:
// `for (var i = 0; i < 4; i++)` has four.
struct Proof {
  struct Entry {
    TermId phi;
    bool rises = false;
    bool is_signed = false;  // The order in which it rises or falls, if the rule has one.
    // If it may wrap: the unsigned term that falls in its stead, as `n - i` does while `i != n`.
    TermId distance = {};
  };

  // For a rule that finds on its way that no trip reaches the back edge.
  static Proof NeverRepeats() { return {.max_repeats = 0, .rule = Rule::kNeverRepeats}; }

  // Those that the rule's sentence names, most significant first.
  absl::InlinedVector<Entry, 2> counters = {};
  std::optional<uint64_t> max_repeats = {};
  // In place of `max_repeats`, if that takes work which hardening should not pay for.
  std::function<std::optional<uint64_t>(const Proof&)> find_max_repeats = {};
  // A value of the first counter with which no trip can finish, if the proof rests on one.
  std::optional<uint64_t> witness = {};
  // If the counters need move only from the second trip on: what holds on those.
  ContextId later = {};
  // A rule leaves this out, and gets its own.
  std::optional<Rule> rule = {};
};

// Each rule is asked twice: first all for what they can tell at little cost, then all in earnest.
// A loop whose one test has an exact end test, such as `i != n; i += 2`, gets only the first round.
enum class Attempt : uint8_t { kQuick, kThorough };

#define LOOPGUARD_RULE(Name, ...) \
  std::optional<Proof> Prove##Name(LoopQuery& query, Attempt attempt);
#include "loopguard/rules.inc"
#undef LOOPGUARD_RULE

struct RuleRow {
  Rule rule;
  std::string_view name;
  std::string_view reason;
  std::string_view sentence;
  std::optional<Proof> (*prove)(LoopQuery&, Attempt);
};

inline constexpr RuleRow kRules[] = {
#define LOOPGUARD_RULE(Name, number, ...) {Rule::k##Name, __VA_ARGS__, Prove##Name},
#include "loopguard/rules.inc"
#undef LOOPGUARD_RULE
};

inline const RuleRow& RowOf(Rule rule) {
  const RuleRow* row = std::ranges::find(kRules, rule, &RuleRow::rule);
  LOOPGUARD_CHECK(row != std::end(kRules));
  return *row;
}

// On exactly how many trips in a row, from the first, a comparison holds, if that is a constant.
// Each stands beside the rule that knows such comparisons.
std::optional<uint64_t> CountFloatRepeats(LoopQuery& query, Fact comparison);
std::optional<uint64_t> CountByRunning(LoopQuery& query, Fact comparison);

}  // namespace loopguard::analysis
