// The questions that rules ask about one loop. A trip goes from the top of the body to the back
// edge. A counter is a phi that an exit depends on: the `i` of `while i < n { i++; sum += i; }`.
#pragma once

#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "src/analysis/facts/engine.h"
#include "src/analysis/induction/stride.h"

namespace loopguard::analysis {

class LoopQuery {
 public:
  LoopQuery(Engine& engine, LoopId id);

  Engine& engine() const { return engine_; }
  LoopId id() const { return id_; }
  const LoopOutline& loop() const { return loop_; }
  Sites exits() const { return engine_.outline[loop_.exits]; }
  // The loop's own tests that every trip meets, in program order.
  const absl::InlinedVector<TestId, 4>& tests() const { return tests_; }

  bool IsPhi(TermId term) const {
    return engine_.terms[term].kind == Term::Kind::kPhi && engine_.terms[term].block == loop_.body;
  }
  bool IsInvariant(TermId term) const { return engine_.terms[term].position < loop_.begin; }
  Fact FactOf(TestId test) const;

  ContextId entry() const { return Contexts::At(loop_.entry_tests); }
  // What holds at the back edge: `i < n`, in a loop that tests it on every trip.
  ContextId back();
  // The same, on a trip after which the next one reaches the back edge too. In `while !done { ...
  // }` it adds that the trip leaves `done` false.
  ContextId endless();
  // Whether `endless()` says anything of the next trip.
  bool looks_ahead() {
    endless();
    return looks_ahead_;
  }
  // Adds to `endless()` what has been proven of every trip.
  void Strengthen(Fact invariant) { endless_ = engine_.contexts.Assume(endless(), invariant); }
  // Adds to it what the counters' relations to each other say. False if that is nothing.
  bool Relate();
  // `endless()`, on a trip that is not the first. Its counters are what some trip has left.
  ContextId later();
  // The comparisons among the loop's own facts in `endless()`.
  const absl::InlinedVector<Fact, 4>& comparisons();

  // The well-defined phis that the loop's exits depend on, and the other leaves that they do.
  std::span<const TermId> counters();
  std::span<const TermId> unknowns();
  // The `==` tests that the exits depend on, whether or not every trip meets them.
  std::span<const TermId> equalities();

  // The test that alone decides whether the loop is left, if there is one.
  TestId SoleTest() const;
  // Whether nothing else can end the loop. A `discard` is no exit, and yet may end the invocation.
  bool EndsOnlyByExits() const {
    return !loop_.nested_return &&
           (engine_.effects.behaviors(id_) & (kMayDiscard | kMayTerminate)) == 0;
  }
  bool EndsOnlyBySoleTest() const { return EndsOnlyByExits() && SoleTest(); }
  // Whether no trip of an endless run can start with this value of a counter.
  bool Excludes(TermId counter, uint64_t bits);
  // The exact test of whether a comparison ever fails, if it has one with nothing moved.
  std::optional<EndTest> EndTestOf(Fact comparison);

 private:
  void Survey();
  // relations.cc
  std::span<const TermId> PairedCounters();
  TermId AsFunctionOf(TermId phi, TermId other);
  bool FollowOthers();
  bool LookAhead();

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
  absl::InlinedVector<TermId, 4> equalities_;
};

}  // namespace loopguard::analysis
