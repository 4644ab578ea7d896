// Turns terms back into IR: finds the values through which each can be had on entry to a loop.
#pragma once

#include <optional>
#include <span>

#include "src/analysis/induction/loop_query.h"

namespace loopguard::analysis {

// The public name of the variable that a phi stands for.
Counter CounterOf(const Engine& engine, const Term& phi);

class EntryValues {
 public:
  // It looks only at the values of the loop's own instructions that have been lifted. Given
  // `tests`, it takes only those that the tests are computed from: another value may be equal, and
  // yet not be uniform in WGSL's eyes.
  explicit EntryValues(LoopQuery& query, std::span<const TestId> tests = {});

  // Whether the term is that of a value which lies outside the loop, or could.
  bool CanMove(TermId term) const { return sources_.Find({term.index}) != nullptr; }

  // `term` as a value of `type`, after the terms that the loop and it have to share.
  std::optional<EntryExpression> Express(TermId term, TypeId type,
                                         std::span<const TermId> shared = {}) const;

 private:
  class Writer;

  // As in EntryExpression::Node.
  struct Source {
    Op op;
    TypeId type;
    ValueId value;
    std::optional<uint32_t> lane;
  };

  template <typename Visit>
  void ForEachLiftedLane(ValueId value, const Visit& visit);
  void Consider(InstId inst);
  void ConsiderLoad(const MemoryView& load);
  void Offer(ValueId value);
  void Offer(TermId term, const Source& source);

  LoopQuery& query_;
  Engine& engine_;
  Memo<IdKey, Source> sources_;  // By term.
};

}  // namespace loopguard::analysis
