// Turns the IR's values and memory into terms, on demand: only what a proof asks about is lifted.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "src/analysis/structure/effects.h"
#include "src/analysis/structure/outline.h"
#include "src/analysis/structure/undefined.h"
#include "src/analysis/terms/terms.h"

namespace loopguard::analysis {

// A term that flows in from another function, with the tests met on the way to it there: in `f(4)`,
// 4 is an inflow of the parameter.
struct Inflow {
  TermId term;
  TestId tests;
};

// A scalar on its way through a call: from a variable back into it, or from an argument into the
// result. `given` is the caller's term, and the others are the callee's.
struct Passage {
  struct Return {
    TermId left;
    ValueId result;  // If the function has one.
    TestId tests;
  };

  InstId call;
  TermId given;
  TermId received;
  std::vector<Return> returns = {};
};

class Lifter {
 public:
  Lifter(const Outline& outline, const Effects& effects, Undefined& undefined,
         const Guarantees& guarantees, Terms& terms, Arena& arena, Budget& budget);

  // The scalar at a byte offset of a value.
  TermId Of(ValueId value, uint32_t offset = 0) { return Run({value, offset}); }
  // The same if it has been lifted already, and otherwise none.
  TermId Peek(ValueId value, uint32_t offset) const { return Recall({value, offset}); }
  // The bool that a test found to be `test.holds`.
  TermId Condition(const Test& test);
  // What a tracked variable holds at the top of a loop's body.
  TermId AtTop(LoopId loop, ValueId root, uint32_t offset);

  // What a phi is on the first trip, and on the next one.
  TermId Entry(TermId phi);
  TermId Next(TermId phi);

  // Everything that a parameter, a call's result or a variable on entry to a function can be.
  // Nothing if it is not such a term, or if that is not known.
  std::optional<std::vector<Inflow>> InflowsOf(TermId id);

  // Those that end in a call's result, or in what a call leaves in a variable.
  std::vector<Passage> PassagesTo(TermId id);
  // What the caller's variables hold, as far as a callee that writes some decides its result by
  // them.
  std::vector<TermId> VariablesBehind(TermId result);

  // Whether every use of `term` sees the same value. With `x = OpUndef`, meeting `x < 4` says
  // nothing of the next use of `x`. Check this before relying on any fact about the term.
  bool IsWellDefined(TermId term) { return !undefined_.any() || NoUndefinedReaches(term); }
  // Adds what a term can come from once some tests are met. The layer that knows facts supplies it.
  using SourceFinder = std::function<void(TermId, TestId, std::vector<TermId>&)>;
  void SetSourceFinder(SourceFinder finder) { find_sources_ = std::move(finder); }

 private:
  // A scalar of a value; or, if `block` is set, of the variable `value` at a place in that block.
  struct Request {
    bool IsDense() const { return !block && offset == 0; }
    IdKey key() const { return {value.index, offset, position}; }

    ValueId value;
    uint32_t offset;
    BlockId block = {};
    Position position = 0;
  };

  // A term, or nothing if a request has to be answered first. The caller then gives up too, and is
  // called again.
  using Lifted = std::optional<TermId>;

  // lifter.cc: requests, memory and control flow.
  TermId Run(const Request& request);
  TermId RunAndKeep(const Request& request, TermId& kept);
  TermId Recall(const Request& request) const;
  Lifted Get(const Request& request);
  Lifted Get(ValueId value, uint32_t offset) { return Get({value, offset}); }
  Request Before(InstId inst, ValueId root, uint32_t offset) const;
  Lifted Read(const Request& request);
  Lifted Written(InstId write, ValueId root, uint32_t offset);
  TermId Clobbered(InstId write, ValueId root, uint32_t offset);
  Lifted Initial(BlockId body, ValueId root, uint32_t offset);
  Lifted Load(InstId load, uint32_t offset);
  Lifted Joined(BlockId block, ValueId value, uint32_t offset);
  bool IsCovered(TermId selector, const SwitchView& branch, int& fuel) const;
  std::optional<Request> GivenBy(InstId jump, ValueId value, uint32_t offset) const;

  Term Leaf(Term::Kind kind, ValueId value, uint32_t offset, Position position) const;
  TermId Opaque(ValueId value, uint32_t offset);
  TermId Zero(ValueId value, uint32_t offset);
  TermId Phi(BlockId body, ValueId value, uint32_t offset);
  TermId Uninitialized(ValueId variable, uint32_t offset);

  // well_defined.cc
  std::vector<TermId> Dependencies(TermId id);
  Range PlainRange(TermId id) const;
  std::optional<std::vector<Range>> Sources(TermId id);
  bool MayBecomeCertain(const Term& term);
  bool MayBeUndefined(const Term& leaf);
  bool NoUndefinedReaches(TermId term);
  std::vector<TermId> LiveDependencies(TermId id);
  bool SearchDefined(TermId term, std::vector<TermId> (Lifter::*dependencies_of)(TermId));

  // lift_relaxed.cc
  Lifted Relaxed(ValueId value, uint32_t offset);
  Lifted Narrowed(Lifted term, InstId inst, bool is_signed);
  Lifted Accessed(Lifted term, InstId access, ValueId root, uint32_t offset);

  // lift_calls.cc. These give no term if the callee cannot be seen through.
  InstId SoleReturn(InstId call) const;
  Lifted InCaller(Lifted in_callee, InstId call, int depth = 0);
  Lifted Returned(InstId call, uint32_t offset);
  Lifted LeftBy(InstId call, ValueId root, uint32_t offset);
  std::optional<Request> InCallee(InstId call, ValueId root, uint32_t offset);
  std::optional<Request> BeforeCall(const Term& initial, InstId call) const;

  // lift_operations.cc: everything else.
  Lifted Lift(ValueId value, uint32_t offset);
  Lifted Exact(ValueId value, uint32_t offset);
  bool HasOneLength(ValueId root) const;
  TermId LengthOf(ValueId root);
  TermId Constant(ValueId value, uint32_t offset);
  Lifted Construct(InstId inst, uint32_t offset);
  Lifted Reduce(InstId inst);
  Lifted LaneWise(InstId inst, uint32_t offset);
  TermId Convert(const Term& shape);
  TermId Integer(InstId inst, Term term);
  TermId Float(InstId inst, Term term);

  const Module& module_;
  const Outline& outline_;
  const Effects& effects_;
  const Guarantees& guarantees_;
  Undefined& undefined_;
  Budget& budget_;
  Terms& terms_;
  SparseTable<ValueId, TermId> at_offset_zero_;
  Memo<IdKey, TermId> others_;
  SparseTable<TermId, std::array<TermId, 2>> phi_inputs_;
  SparseTable<TermId, std::optional<bool>> well_defined_;
  SourceFinder find_sources_;
  // Lifting recurses only so far. It then gives up, and comes back when the request is answered.
  uint32_t depth_ = 0;
  std::vector<Request> pending_;
};

}  // namespace loopguard::analysis
