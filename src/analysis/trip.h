// One loop as the termination rules see it: a trip from the top of the body to the back edge.
//
// Every rule argues the same way. If the loop ran forever, each trip would reach the back edge, so
// each would meet the facts that hold there; and the rule shows that they cannot all do so.
#pragma once

#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "src/analysis/engine.h"
#include "src/analysis/stride.h"

namespace loopguard::analysis {

struct Proof {
  struct Entry {
    TermId header;
    bool rises = false;
    bool is_signed = false;  // For kMonotone: the order in which it rises or falls.
  };
  struct Compared {
    TermId value;
    Stride stride;
    bool is_signed;
  };

  Rule rule = Rule::kNeverRepeats;
  absl::InlinedVector<Entry, 2> counters = {};
  // How many trips can meet the facts of `Trip::endless()`, if the rule knows at no cost.
  std::optional<uint64_t> max_passes = {};
  // For kWitness, unless the loop was simply run: the value with which no trip can finish.
  std::optional<uint64_t> witness = {};
  // For kStride: a value whose range at the back edge limits the trips.
  std::optional<Compared> compared = {};
};

class Trip {
 public:
  Trip(Engine& engine, LoopId id);

  Engine& engine() const { return engine_; }
  LoopId id() const { return id_; }
  const LoopOutline& loop() const { return loop_; }
  Sites exits() const { return engine_.outline[loop_.exits]; }
  // The loop's own tests that every trip passes, in program order.
  const absl::InlinedVector<TestId, 4>& tests() const { return tests_; }

  bool IsHeader(TermId term) const {
    return engine_.terms[term].kind == Term::Kind::kHeader &&
           engine_.terms[term].block == loop_.body;
  }
  bool IsInvariant(TermId term) const { return engine_.terms[term].position < loop_.begin; }
  Fact FactOf(TestId test) const;

  ContextId entry() const { return Contexts::At(loop_.entry_tests); }
  // What holds at the back edge.
  ContextId back();
  // The same, on a trip after which the next one reaches the back edge too: its flags allow it.
  ContextId endless();
  bool looks_ahead() {
    endless();
    return looks_ahead_;
  }
  // Adds to `endless()` what has been proven of every trip.
  void Strengthen(Fact invariant) { endless_ = engine_.contexts.Assume(endless(), invariant); }
  // The comparisons among the loop's own facts in `endless()`.
  const absl::InlinedVector<Fact, 4>& comparisons();

  // The steady headers that the loop's exits depend on, and the other leaves that they do.
  std::span<const TermId> counters();
  std::span<const TermId> unknowns();

  // The test that alone decides whether the loop is left, if there is one.
  TestId SoleTest() const;
  // Whether nothing else can end the loop. A `discard` is no exit, and yet may end the invocation.
  bool EndsOnlyBySoleTest() const {
    return (engine_.effects.behaviors(id_) & kMayDiscard) == 0 && SoleTest();
  }
  // The exact test of whether a comparison ever fails, if it has one with nothing moved. The first
  // question about a comparison refuels the facts.
  std::optional<EndTest> EndTestOf(Fact comparison);

 private:
  void Survey();

  Engine& engine_;
  LoopId id_;
  const LoopOutline& loop_;
  absl::InlinedVector<TestId, 4> tests_;
  std::optional<ContextId> back_;
  std::optional<ContextId> endless_;
  std::optional<absl::InlinedVector<Fact, 4>> comparisons_;
  absl::InlinedVector<std::pair<Fact, std::optional<EndTest>>, 2> end_tests_;
  bool looks_ahead_ = false;
  bool is_surveyed_ = false;
  absl::InlinedVector<TermId, 8> counters_;
  absl::InlinedVector<TermId, 16> unknowns_;
};

// The rules, each of which docs/proofs.md explains. Each gives a proof that the loop is finite.
std::optional<Proof> ProvePlainCount(Trip& trip);
std::optional<Proof> ProveUnitStep(Trip& trip);
std::optional<Proof> ProveBorrow(Trip& trip);
std::optional<Proof> ProveMonotone(Trip& trip);
std::optional<Proof> ProveByEndTest(Trip& trip);
std::optional<Proof> ProveDecay(Trip& trip);
std::optional<Proof> ProveWitness(Trip& trip);
std::optional<Proof> ProveByRunning(Trip& trip);
std::optional<Proof> ProveFloat(Trip& trip);

// On how many trips in a row, from the first, a comparison holds, if that is a constant.
std::optional<uint64_t> CountStridePasses(Trip& trip, Fact comparison);
std::optional<uint64_t> CountByRunning(Trip& trip, Fact comparison);
std::optional<uint64_t> CountFloatPasses(Trip& trip, Fact comparison);

}  // namespace loopguard::analysis
