// Turns terms back into IR: finds the values through which each can be had on entry to a loop.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "src/analysis/trip.h"

namespace loopguard::analysis {

// The public name of what a header carries.
Counter CounterOf(const Engine& engine, const Term& header);

class EntryValues {
 public:
  // It looks only at the values of `own`, the loop's own instructions, that have been lifted. Given
  // a `test`, it takes only those that the test is computed from: another value may be equal, and
  // yet not be uniform in WGSL's eyes.
  EntryValues(Trip& trip, std::span<const InstId> own, ValueId test = {});

  // Whether the term is that of a value which lies outside the loop, or could.
  bool CanMove(TermId term) const;

  // `term` as a value of `type`, after the terms that the loop and it have to share.
  std::optional<EntryExpression> Express(TermId term, TypeId type,
                                         std::span<const TermId> shared = {}) const;

 private:
  class Writer;

  void Offer(ValueId value);
  void OfferStart(TermId header, const EntryExpression::Node& source);

  Engine& engine_;
  absl::flat_hash_map<TermId, EntryExpression::Node> sources_;
};

}  // namespace loopguard::analysis
