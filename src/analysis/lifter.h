// Turns the IR's values and memory into terms, on demand: only what a proof asks about is lifted.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "loopguard/analysis.h"
#include "src/analysis/effects.h"
#include "src/analysis/outline.h"
#include "src/analysis/terms.h"
#include "src/analysis/undefined.h"

namespace loopguard::analysis {

// A term in another function, with the tests passed on the way to it.
struct Origin {
  TermId term;
  TestId tests;
};

class Lifter {
 public:
  Lifter(const Outline& outline, const Effects& effects, Undefined& undefined,
         const AnalysisOptions& options, Terms& terms, Arena& arena, Budget& budget);

  // The scalar at a byte offset of a value.
  TermId Of(ValueId value, uint32_t offset = 0) { return Run({value, offset}); }
  // The same if it has been lifted already, and otherwise none.
  TermId Peek(ValueId value, uint32_t offset) const { return Recall({value, offset}); }
  // The bool that a test found to be `test.holds`.
  TermId Condition(const Test& test);
  // What a tracked variable holds at the top of a loop's body.
  TermId AtTop(LoopId loop, ValueId root, uint32_t offset);

  // The same for a variable that the loop writes, or for a parameter of the body.
  TermId Header(BlockId body, ValueId value, uint32_t offset);

  // What a header is on the first trip, and on the next one.
  TermId Entry(TermId header);
  TermId Next(TermId header);

  // Everything that a parameter, a call's result or a variable on entry to a function can be.
  // Nothing if it is not such a term, or if that is not known.
  std::optional<std::vector<Origin>> Origins(TermId id);

  // Whether no undefined value flows into the term, so that its uses all see the same value.
  bool IsSteady(TermId term) { return !undefined_.any() || NoUndefinedReaches(term); }

 private:
  // A scalar of a value; or, if `block` is set, of the variable `value` at a place in that block.
  struct Request {
    bool IsDense() const { return !block && offset == 0; }
    Question key() const { return {value.index, offset, position}; }

    ValueId value;
    uint32_t offset;
    BlockId block = {};
    Position position = 0;
  };

  // lifter.cc: requests, memory and control flow.
  TermId Run(const Request& request);
  TermId RunAndKeep(const Request& request, TermId& kept);
  TermId Recall(const Request& request) const;
  TermId Get(const Request& request);
  TermId Get(ValueId value, uint32_t offset) { return Get({value, offset}); }
  Request Before(InstId inst, ValueId root, uint32_t offset) const;
  TermId Read(const Request& request);
  TermId Written(InstId write, ValueId root, uint32_t offset);
  TermId Initial(BlockId body, ValueId root, uint32_t offset);
  TermId Load(InstId load, uint32_t offset);
  TermId Joined(BlockId block, ValueId value, uint32_t offset);
  std::optional<Request> Carried(InstId jump, ValueId value, uint32_t offset) const;

  Term Leaf(Term::Kind kind, ValueId value, uint32_t offset, Position position) const;
  TermId Opaque(ValueId value, uint32_t offset);
  TermId Zero(ValueId value, uint32_t offset);
  TermId Uninitialized(ValueId variable, uint32_t offset);
  std::vector<TermId> Dependencies(TermId id);
  bool MayBeUndefined(const Term& leaf);
  bool NoUndefinedReaches(TermId term);

  // lift_calls.cc. These give nothing if the callee cannot be seen through.
  InstId SoleReturn(InstId call) const;
  std::optional<TermId> InCaller(TermId id, InstId call, int depth = 0);
  std::optional<TermId> Returned(InstId call, uint32_t offset);
  std::optional<TermId> LeftBy(InstId call, ValueId root, uint32_t offset);

  // lift_operations.cc: everything else.
  TermId Lift(ValueId value, uint32_t offset);
  TermId LengthOf(ValueId root);
  TermId Constant(ValueId value, uint32_t offset);
  TermId Construct(InstId inst, uint32_t offset);
  TermId Reduce(InstId inst);
  TermId LaneWise(InstId inst, uint32_t offset);
  TermId Convert(const Term& shape);
  TermId Integer(InstId inst, Term term);
  TermId Float(InstId inst, Term term);

  const Module& module_;
  const Outline& outline_;
  const Effects& effects_;
  const AnalysisOptions options_;
  Undefined& undefined_;
  Budget& budget_;
  Terms& terms_;
  SparseTable<ValueId, TermId> at_offset_zero_;
  Memo<Question, TermId> others_;
  SparseTable<TermId, std::array<TermId, 2>> header_inputs_;
  SparseTable<TermId, std::optional<bool>> steady_;
  // Lifting recurses only so far. It then gives up, and comes back when the request is answered.
  uint32_t depth_ = 0;
  std::vector<Request> pending_;
};

}  // namespace loopguard::analysis
