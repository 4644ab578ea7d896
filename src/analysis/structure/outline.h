// The shape of a module, from one walk: where each instruction stands, how loops nest, which jumps
// meet where, and which tests have been met on the way to each place.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"
#include "src/analysis/premises/guarantees.h"
#include "src/analysis/premises/limits.h"
#include "src/support/arena.h"

namespace loopguard::analysis {

// A point in program order. Instructions and both ends of each block have one; constants have 0.
using Position = uint32_t;

using LoopId = Id<struct LoopTag>;
using TestId = Id<struct TestTag>;
using LinkId = Id<struct LinkTag>;
using RootId = Id<struct RootTag>;

// What some code may do besides writing variables.
enum Behaviors : uint8_t {
  kMayReturn = 1 << 0,
  kMayTerminate = 1 << 1,
  kIsConvergent = 1 << 2,
  kHasUnknownOp = 1 << 3,  // It may write any private variable, and cannot be cloned.
  kMayDiscard = 1 << 4,
  kHidesOperands = 1 << 5,  // It may name any variable of its function.
};

// The outcome of a branch: the two arms of `if x < 4` are two tests. Tests form a tree, and a test
// stands for itself and its ancestors.
struct Test {
  TestId parent = {};
  TestId skip = {};  // A far ancestor, which makes finding a common one logarithmic.
  uint32_t depth = 0;
  InstId branch = {};
  ValueId condition = {};
  ValueId equals = {};  // For a switch: the test is `condition == equals`.
  bool holds = false;
};

// An instruction, with the tests that every way to it has met.
struct Site {
  InstId inst = {};
  TestId tests = {};
};

// Sites in program order. Read them through the outline.
struct SiteList {
  LinkId first = {};
  LinkId last = {};
  uint32_t count = 0;
};

struct Link {
  Site site;
  LinkId next = {};
};

class Sites {
 public:
  struct Iterator {
    const Site& operator*() const { return (*links)[at].site; }
    void operator++() { at = (*links)[at].next; }
    bool operator==(const Iterator& other) const { return at == other.at; }
    const Table<LinkId, Link>* links;
    LinkId at;
  };

  Sites(const Table<LinkId, Link>& links, const SiteList& list) : links_(links), list_(list) {}
  Iterator begin() const { return {&links_, list_.first}; }
  Iterator end() const { return {&links_, {}}; }
  // Both have no instruction if the list is empty.
  const Site& front() const { return links_[list_.first].site; }
  const Site& back() const { return links_[list_.last].site; }

 private:
  const Table<LinkId, Link>& links_;
  const SiteList& list_;
};

// Where jumps meet: after a control instruction, or at the top of a continuing block. A `terminate`
// or an `unreachable` that can be reached is an edge too, since it may fall out of its block.
struct Join {
  SiteList edges = {};
  TestId before = {};  // The tests met before the ways parted.
  TestId common = {};  // Those that all edges have met.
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
  // Those that are in no loop under it. The loop none has those that are in no loop at all.
  uint32_t own_positions = 0;
  TestId entry_tests = {};
  Site back_edge = {};  // No instruction if nothing leads back to the body.
  SiteList exits = {};
  uint8_t behaviors = 0;       // Of the instructions in no loop under it, callees left out.
  bool nested_return = false;  // A loop under it has a `ret`.
};

struct FunctionOutline {
  SiteList returns = {};
  SiteList callers = {};
  uint32_t calls = 0;     // That it makes.
  uint8_t behaviors = 0;  // Of its own instructions.
  bool has_unreachable = false;
};

// A variable, or a function's pointer parameter.
struct RootOutline {
  ValueId value = {};
  bool is_own = false;   // It is in the function or the private address space.
  SiteList writes = {};  // If so: the stores into it, after a local's `var`.
  bool escapes = false;  // A pointer into it is used in a way that we do not follow.
};

class Outline {
 public:
  Outline(const Module& module, const Guarantees& guarantees, Arena& arena);

  const Module& module() const { return module_; }
  const BlockOutline& operator[](BlockId block) const { return blocks_[block]; }
  const LoopOutline& operator[](LoopId loop) const { return loops_[loop]; }
  const FunctionOutline& operator[](FunctionId function) const { return functions_[function]; }
  const RootOutline& operator[](RootId root) const { return roots_[root]; }
  const Test& operator[](TestId test) const { return tests_[test]; }
  Sites operator[](const SiteList& list) const { return {links_, list}; }
  IdRange<LoopId> loops() const { return {1, loops_.size()}; }
  uint32_t root_bound() const { return roots_.size(); }
  uint32_t test_bound() const { return tests_.size(); }
  // Whether the module had it when it was outlined.
  bool Knows(InstId inst) const { return values_.contains(inst); }
  bool Knows(BlockId block) const { return blocks_.contains(block); }

  Position position(ValueId value) const { return values_[value].position; }
  // The variable or function parameter that a pointer leads into, or none if that is not known.
  RootId RootOf(ValueId pointer) const { return values_[pointer].root; }
  ValueId root(ValueId pointer) const { return roots_[RootOf(pointer)].value; }
  FunctionId FunctionOf(InstId inst) const { return module_[module_[inst].block].function; }
  // The loop that a `loop` instruction is.
  LoopId LoopOf(InstId loop) const { return blocks_[LoopView(module_, loop).body()].loop; }
  // Each loop after those inside it, and otherwise in program order.
  const List<LoopId>& inner_first() const { return inner_first_; }

 private:
  class Walker;
  struct ValueOutline {
    Position position = 0;
    RootId root = {};
  };

  const Module& module_;
  Table<ValueId, ValueOutline> values_;
  Table<BlockId, BlockOutline> blocks_;
  Table<FunctionId, FunctionOutline> functions_;
  Table<LoopId, LoopOutline> loops_;
  Table<RootId, RootOutline> roots_;
  Table<TestId, Test> tests_;
  Table<LinkId, Link> links_;
  List<LoopId> inner_first_;
};

inline bool IsRelaxed(const Module& module, InstId inst) {
  return (module[inst].flags & kRelaxedPrecision) != 0;
}

inline bool IsWeakened(const Module& module, InstId inst) {
  return (module[inst].flags & kWeakened) != 0;
}

}  // namespace loopguard::analysis
