// Sets of facts that hold together: those of a place in the program, and those of a case that a
// proof assumes. They form a tree, in which each context adds to its parent's facts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/analysis/lifter.h"

namespace loopguard::analysis {

using ContextId = Id<struct ContextTag>;

// That a bool term is `holds`; or, if `edge` is not 0, that a merge took its input `edge - 1`.
struct Fact {
  TermId term = {};
  bool holds = false;
  uint32_t edge = 0;
};

// One of the values that a merge or a select chooses between, and what is so if it does.
struct Alternative {
  TermId input;
  Fact choice;
};
using Alternatives = absl::InlinedVector<Alternative, 4>;

class Contexts {
 public:
  Contexts(const Outline& outline, Terms& terms, Lifter& lifter);

  // Hardening will add no exit to this loop.
  void SetFinite(LoopId loop) { finite_[loop] = 1; }

  static ContextId At(TestId tests) { return ContextId(tests.index); }
  ContextId Assume(ContextId parent, Fact fact);
  // A context for an induction over a loop's trips, which assumes `hypothesis` of all so far.
  ContextId Induce(ContextId parent, LoopId loop, std::optional<Fact> hypothesis);
  // The nearest such context around this one, if it is over `loop`.
  ContextId InductionOver(LoopId loop, ContextId context) const;

  // Whether `visit` returns true for a fact, newest first, stopping short of the context `until`.
  // Facts far up the tree are left out.
  template <typename Visit>
  bool AnyFact(ContextId context, ContextId until, const Visit& visit) {
    return Search(context, until, 0, visit);
  }
  // The same for those that may mention `term`: no test that was made before it is defined does.
  template <typename Visit>
  bool AnyFactOn(TermId term, ContextId context, const Visit& visit) {
    return Search(context, {}, terms_[term].position, visit);
  }
  // Whether the context has this very fact.
  bool States(ContextId context, Fact fact);

  // Empty unless the term is a merge, a select, or the `and` or `or` of bools.
  Alternatives AlternativesOf(TermId id);
  // The input that the context says such a term takes, or none.
  TermId Chosen(TermId term, ContextId context);
  // The ways in which a fact about such a term can be so, unless the context has settled on one.
  std::optional<std::vector<ContextId>> Split(Fact fact, ContextId context);

 private:
  static constexpr uint32_t kMaxContexts = 32;

  struct Context {
    ContextId parent = {};
    uint32_t first = 0;
    uint32_t end = 0;
    Position position = 0;  // Of a test's branch. No fact here or above is of a later term.
    ContextId induction = {};
    LoopId loop = {};  // Of an induction's own context.
    bool is_filled = false;
  };

  template <typename Visit>
  bool Search(ContextId context, ContextId until, Position since, const Visit& visit) {
    for (uint32_t n = 0; context && context != until && n < kMaxContexts; ++n) {
      if (!contexts_[context].is_filled) {
        if (PositionOf(context) < since) break;
        Fill(context);
      }
      const Context record = contexts_[context];
      if (record.position < since) break;
      for (uint32_t at = record.first; at < record.end; ++at) {
        if (visit(Fact(facts_[at]))) return true;
      }
      context = record.parent;
    }
    return false;
  }

  Position PositionOf(ContextId test) const {
    return outline_.position(outline_[TestId(test.index)].branch);
  }
  void Fill(ContextId test);
  ContextId Close(ContextId parent, uint32_t first);
  void Add(Fact fact, uint32_t first);
  Alternatives WaysToBe(Fact fact);
  Fact Plain(Fact fact) const;

  const Outline& outline_;
  Terms& terms_;
  Lifter& lifter_;
  IdMap<LoopId, uint8_t> finite_;
  IdMap<ContextId, Context> contexts_;  // The tests' come first, and are filled when first read.
  std::vector<Fact> facts_;
};

}  // namespace loopguard::analysis
