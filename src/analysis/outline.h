// The shape of a module, from one walk: where each instruction stands, how loops nest, which jumps
// meet where, and which tests have been passed on the way to each place.
#pragma once

#include <cstdint>
#include <vector>

#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"

namespace loopguard::analysis {

// A place in program order. Instructions and both ends of each block have one; constants have 0.
using Position = uint32_t;

using LoopId = Id<struct LoopTag>;
using TestId = Id<struct TestTag>;
using EdgeId = Id<struct EdgeTag>;

// What some code may do besides writing variables.
enum Behaviors : uint8_t {
  kMayReturn = 1 << 0,
  kMayTerminate = 1 << 1,
  kIsConvergent = 1 << 2,
  kHasUnknownOp = 1 << 3,
};

// The outcome of a branch. Tests form a tree, and a test stands for itself and its ancestors.
struct Test {
  TestId parent = {};
  TestId skip = {};  // A far ancestor, which makes finding a common one logarithmic.
  uint32_t depth = 0;
  InstId branch = {};
  ValueId condition = {};
  ValueId equals = {};  // For a switch: the test is `condition == equals`.
  bool holds = false;
};

// An instruction, with the tests that every way to it has passed.
struct Site {
  InstId inst = {};
  TestId tests = {};
};

struct Edge {
  Site site;
  EdgeId previous;
};

// Where jumps meet: after a control instruction, or at the top of a continuing block. A `terminate`
// or an `unreachable` that can be reached is an edge too, as if it fell through, so that nothing is
// learned from its not coming back.
struct Join {
  EdgeId last = {};
  uint32_t count = 0;
  TestId before = {};  // The tests passed before the ways parted.
  TestId common = {};  // Those that all edges have passed.
};

struct BlockOutline {
  Position begin = 0;
  Position end = 0;
  LoopId loop = {};  // The innermost one whose body or continuing block this is in.
  // In a control instruction's first block, its exits. In a continuing block, the `continue`s.
  Join join = {};
};

struct LoopOutline {
  InstId inst = {};
  LoopId parent = {};
  BlockId body = {};
  Position begin = 0;  // Of the body.
  Position end = 0;    // Of the continuing block.
  TestId entry_tests = {};
  Site back_edge = {};  // No instruction if nothing leads back to the body.
  std::vector<Site> exits = {};
  uint8_t behaviors = 0;       // Of the instructions in no loop under it, callees left out.
  bool nested_return = false;  // A loop under it has a `ret`.
};

struct FunctionOutline {
  std::vector<Site> returns;
  std::vector<Site> callers;
  uint8_t behaviors = 0;  // Of its own instructions.
  bool has_unreachable = false;
};

class Outline {
 public:
  explicit Outline(const Module& module);

  const Module& module() const { return module_; }
  const BlockOutline& operator[](BlockId block) const { return blocks_[block]; }
  const LoopOutline& operator[](LoopId loop) const { return loops_[loop]; }
  const FunctionOutline& operator[](FunctionId function) const { return functions_[function]; }
  const Test& operator[](TestId test) const { return tests_[test]; }
  const Edge& operator[](EdgeId edge) const { return edges_[edge]; }
  IdRange<LoopId> loops() const { return {1, loops_.size()}; }
  uint32_t test_bound() const { return tests_.size(); }
  // Whether the module had it when it was outlined.
  bool Knows(InstId inst) const { return values_.contains(inst); }
  bool Knows(BlockId block) const { return blocks_.contains(block); }

  Position position(ValueId value) const { return values_[value].position; }
  // The variable or function parameter that a pointer leads into, or none if that is not known.
  ValueId root(ValueId pointer) const { return values_[pointer].root; }
  FunctionId FunctionOf(InstId inst) const { return module_[module_[inst].block].function; }
  // The loop that a `loop` instruction is.
  LoopId LoopOf(InstId loop) const { return blocks_[LoopView(module_, loop).body()].loop; }
  // Each loop after those inside it, and otherwise in program order.
  const std::vector<LoopId>& inner_first() const { return inner_first_; }

  // In program order: each function variable, and each store into a function or private one.
  const std::vector<InstId>& writes() const { return writes_; }
  const std::vector<InstId>& calls() const { return calls_; }
  // Roots whose pointers are used in ways that we do not follow.
  const std::vector<ValueId>& escapes() const { return escapes_; }

 private:
  class Walker;
  struct ValueOutline {
    Position position = 0;
    ValueId root = {};
  };

  const Module& module_;
  IdMap<ValueId, ValueOutline> values_;
  IdMap<BlockId, BlockOutline> blocks_;
  IdMap<FunctionId, FunctionOutline> functions_;
  IdMap<LoopId, LoopOutline> loops_{1};
  IdMap<TestId, Test> tests_{1};
  IdMap<EdgeId, Edge> edges_{1};
  std::vector<LoopId> inner_first_;
  std::vector<InstId> writes_;
  std::vector<InstId> calls_;
  std::vector<ValueId> escapes_;
};

inline bool IsWeakened(const Module& module, InstId inst) {
  return (module[inst].flags & kWeakened) != 0;
}

// The instructions of a loop's body and continuing block in program order, leaving out what the
// loops among them hold.
std::vector<InstId> OwnInstructions(const Module& module, const LoopView& loop);

}  // namespace loopguard::analysis
