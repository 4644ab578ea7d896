// A context is a set of facts that hold together: those of a point in the program, such as `i < n`
// in a loop's body, and those of a case that a proof assumes. They form a tree, in which each
// context adds to its parent's facts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/analysis/terms/lifter.h"

namespace loopguard::analysis {

using ContextId = Id<struct ContextTag>;

// That a bool term is `holds`; or, if `edge` is not 0, that a merge took its input `edge - 1`.
struct Fact {
  bool operator==(const Fact&) const = default;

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
using Cases = absl::InlinedVector<ContextId, 8>;

class Contexts {
 public:
  // `finite` tells the loops to which hardening will add no exit.
  Contexts(const Outline& outline, const Table<LoopId, bool>& finite, Terms& terms, Lifter& lifter,
           Arena& arena, Budget& budget);

  static ContextId At(TestId tests) { return ContextId(tests.index); }
  // `more` may be left out, with no term.
  ContextId Assume(ContextId parent, Fact fact, Fact more = {});
  // That an integer lies from `low` to `high`, which its type can hold.
  ContextId AssumeWithin(ContextId parent, TermId term, bool is_signed, Wide low, Wide high);
  // A context for an induction over a loop's trips, which assumes `hypothesis` of all so far.
  ContextId Induce(ContextId parent, LoopId loop, std::optional<Fact> hypothesis);
  // The nearest such context around this one, if it is over `loop`.
  ContextId InductionOver(LoopId loop, ContextId context) const;

  // Whether `visit` returns true for a fact, newest first, stopping short of the context `until`.
  // Facts far up the tree are left out.
  template <typename Visit>
  bool AnyFact(ContextId context, ContextId until, const Visit& visit) {
    return Search(context, until, 0, 0, visit);
  }
  // The same for those that may mention both terms: as the fact itself, as a side of a comparison,
  // or as the first operand of a side. No test that was made before a term is defined does.
  template <typename Visit>
  bool AnyFactOn(TermId a, TermId b, ContextId context, const Visit& visit) {
    const Position since = std::max(terms_[a].position, terms_[b].position);
    return Search(context, {}, since, MarkOfSide(a) | MarkOfSide(b), visit);
  }
  // Whether the context has this very fact.
  bool States(ContextId context, Fact fact);

  // Whether hardening may yet add an exit to one of the function's loops.
  bool MayBeGuarded(FunctionId function);

  // Whether the term is a merge, a select, or the `and` or `or` of bools.
  static bool Chooses(const Term& term) {
    return term.kind == Term::Kind::kMerge || term.Is(Op::kSelect) ||
           (term.width == 1 && (term.Is(Op::kAnd) || term.Is(Op::kOr)));
  }
  // Empty for any other term.
  Alternatives AlternativesOf(TermId id);
  // The input that the context says such a term takes, or none.
  TermId Chosen(TermId id, ContextId context);
  // `context`, with the `b` of each `if a { b } else { a }` that it adds to `since` and has found
  // true.
  ContextId WithSecondOperands(ContextId context, ContextId since);
  // The ways in which a fact about such a term can be so, unless the context has settled on one.
  std::optional<Cases> Split(Fact fact, ContextId context);

 private:
  // A set of terms and joins in one word, in which different ones may share a bit.
  using Marks = uint64_t;
  template <typename Tag>
  static Marks MarkOf(Id<Tag> id) {
    return Marks{1} << (id.index % 64);
  }

  // Constants stand in so many facts that they would fill the word.
  Marks MarkOfSide(TermId id) const {
    return terms_[id].kind == Term::Kind::kConstant ? 0 : MarkOf(id);
  }

  struct Context {
    Marks mentioned = 0;
    ContextId parent = {};
    uint32_t first = 0;
    uint32_t end = 0;
    // Of a test's branch. No fact here or above is of a later term. 0 until the test is filled in.
    Position position = 0;
    ContextId induction = {};
    LoopId loop = {};  // Of an induction's own context.
  };

  struct Assumption {
    bool operator==(const Assumption&) const = default;
    uint64_t Hash(uint64_t seed) const {
      const uint64_t edges = (uint64_t{fact.edge + more.edge} << 32) | more.term.index;
      return IdKey{parent.index, fact.term.index, fact.holds ? 1U : 0U}.Hash(HashIn(seed, edges));
    }

    ContextId parent;
    Fact fact;
    Fact more;
  };

  template <typename Visit>
  bool Search(ContextId context, ContextId until, Position since, Marks wanted,
              const Visit& visit) {
    since = std::max<Position>(since, 1);
    for (uint32_t n = 0; context != until && n < kMaxContexts && budget_.Spend(kLook); ++n) {
      const Context& record = contexts_[context];
      if (record.position < since) {
        if (!context || PositionOf(context) < since) break;
        if (!Fill(context)) break;
      }
      context = record.parent;
      if ((record.mentioned & wanted) != wanted) continue;
      for (uint32_t at = record.first; at < record.end && budget_.Spend(kLook); ++at) {
        if (visit(facts_[at])) return true;
      }
    }
    return false;
  }

  Position PositionOf(ContextId test) const {
    return outline_.position(outline_[TestId(test.index)].branch);
  }
  ContextId Keep(const Context& context);
  bool Fill(ContextId test);
  Context Gather(ContextId parent, uint32_t first) const;
  void Add(Fact fact, uint32_t first);
  Alternatives WaysToBe(Fact fact);
  std::optional<Cases> SplitByOperand(Fact fact, ContextId context);
  TermId FindChosen(TermId id, ContextId context);
  bool Contains(ContextId context, Fact fact);
  // ways.cc
  TermId StatedInput(TermId merge, ContextId context);
  TermId SoleLiveInput(TermId merge, ContextId context);
  TermId Clash(ContextId context, Fact edge);
  void FindSources(TermId id, ContextId context, int& fuel, std::vector<TermId>& sources);

  Fact Plain(Fact fact) const;

  const Outline& outline_;
  Terms& terms_;
  Lifter& lifter_;
  Budget& budget_;
  const Table<LoopId, bool>& finite_;
  // The tests' come first, and are filled when first read.
  SparseTable<ContextId, Context> contexts_;
  uint32_t context_bound_;
  List<Fact> facts_;
  // The same assumption gives the same context, so that what is learned in it is learned once.
  Memo<Assumption, ContextId> assumed_;
  Memo<IdKey, TermId> chosen_;
};

}  // namespace loopguard::analysis
