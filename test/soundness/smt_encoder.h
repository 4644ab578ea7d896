// States the analysis's terms in SMT-LIB, with the meaning that WGSL gives each operation.
//
// What one loop's trips compute is stated once per frame, and what is fixed meanwhile once for all.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "src/analysis/induction/loop_query.h"

namespace loopguard::soundness {

class SmtEncoder {
 public:
  // Stands for one trip.
  using Frame = uint32_t;
  using TermId = analysis::TermId;

  // Adds to `phis` each phi of which it assumes `Claims`.
  SmtEncoder(analysis::LoopQuery& query, std::set<TermId>& phis);

  Frame AnyTrip() { return NewFrame(std::nullopt); }
  Frame FirstTrip() { return NewFrame(kEntry); }
  Frame TripAfter(Frame frame) { return NewFrame(frame); }
  // Makes a term of the loop the same in all frames, as moving it out would.
  void Share(TermId term) { shared_.insert(term); }

  // A bit-vector; a bool has one bit.
  std::string Value(TermId term, Frame frame) { return "t" + Define(term, frame); }
  // The rest are formulas. This one says that the trip can compute the term.
  std::string Computed(TermId term, Frame frame) { return "c" + Define(term, frame); }
  std::string Holds(analysis::Fact fact, Frame frame);
  std::string AllHold(analysis::ContextId context, Frame frame);
  // What the analysis says of a phi on every trip, here said of `value`.
  std::string Claims(TermId phi, const std::string& value, Frame frame);

  // Asks whether the formulas can all be true.
  std::string Script(const std::vector<std::string>& formulas) const;

  static constexpr Frame kEntry = 0;

 private:
  struct Definition {
    std::string value;
    std::string computed;
  };

  Frame NewFrame(std::optional<Frame> previous);
  std::string Define(TermId id, Frame frame);
  Definition Meaning(TermId id, Frame frame);
  std::string Outcome(TermId phi, const std::string& value, Frame frame);
  Definition Merge(TermId id, Frame frame);
  std::string Edge(TermId merge, uint32_t edge, Frame frame);
  std::string Declare(const std::string& name, uint32_t width);

  analysis::LoopQuery& query_;
  analysis::Engine& engine_;
  std::set<TermId>& phis_;
  std::vector<std::optional<Frame>> previous_ = {std::nullopt};
  std::set<TermId> shared_;
  std::set<std::string> known_;
  std::string text_;
};

std::string BitVector(uint64_t bits, uint32_t width);
// `(op formula...)`, for `and` or `or`.
std::string Combine(std::string_view op, const std::vector<std::string>& formulas);

}  // namespace loopguard::soundness
