// The loops of a module: how they nest, what they count, and whether they end.
// docs/proofs.md states each rule and what it assumes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "loopguard/consumer.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/module.h"

namespace loopguard {

struct AnalysisOptions {
  // False refuses every proof that needs signed arithmetic to wrap.
  bool signed_wrap = true;
  // True trusts no call site: any function may be called with any arguments.
  bool open_module = false;
  // False gives only the forest and the verdicts: no trip counts, induction variables or
  // invariance.
  bool describe = true;
  // True fills in LoopInfo::assumptions, by proving again without each of them.
  bool find_assumptions = false;
  // False leaves exit tests, induction variables and invariance out of `describe`, which keeps the
  // trip counts.
  bool describe_values = true;
  // Who compiles the module after us. The passes and the one-call API read it here too.
  Consumer consumer = Consumer::kAny;
};

// A value that can be computed on entry to a loop, just after its initializer.
struct EntryExpression {
  // Operands are earlier nodes. The last node is the value.
  struct Node {
    // kConstant: `bits`.
    // kLet: what `value` is, or its `lane`. If it lies in the loop it has to be moved out, with
    // what it needs, so that the loop and the expression use one value.
    // kLoad: what the load `value`, or its `lane`, would give if it ran on entry.
    // Any other: that operation on `operands`.
    Op op = Op::kConstant;
    TypeId type = {};
    uint64_t bits = 0;
    ValueId value = {};
    std::optional<uint32_t> lane = {};
    std::vector<uint32_t> operands = {};
  };

  // The bits of its value, zero-extended, if that is constant.
  std::optional<uint64_t> constant() const;

  std::vector<Node> nodes;
};

// Emits `expression` at the end of the loop's initializer, and moves there what it must share with
// the loop. The loop's meaning is kept. Like the passes, it is part of loopguard::transform.
ValueId EmitAtEntry(Module& module, const LoopView& loop, const EntryExpression& expression);

// A scalar that a loop keeps from trip to trip.
struct Counter {
  ValueId variable = {};            // A `var`, a pointer parameter, or a parameter of the body.
  std::vector<uint32_t> path = {};  // The members, elements and lane that lead to the scalar.
  TypeId type = {};
};

// An integer counter to which each trip adds the same amount, with wraparound.
struct InductionVariable {
  // Its value after `trips` trips.
  EntryExpression After(uint64_t trips) const;

  Counter counter;
  EntryExpression start;
  EntryExpression step;
};

// Why a loop ends: kMonotone, kStride, kNeverRepeats and the other rows of rules.inc.
enum class Rule : uint8_t {
#define LOOPGUARD_RULE(Name, number, ...) k##Name = (number),
#include "loopguard/rules.inc"
#undef LOOPGUARD_RULE
};

// Such as "monotone".
std::string_view RuleName(Rule rule);

struct Ranking {
  struct Entry {
    Counter counter;
    bool rises = false;     // For kMonotone and kFloat, and for kStride with a constant step.
    bool may_wrap = false;  // For kMonotone: what falls is its distance from a bound.
  };

  Rule rule = Rule::kNeverRepeats;
  std::vector<Entry> counters = {};  // Most significant first.
  bool skips_first_trip = false;     // For kMonotone: they need move only from the second trip on.
};

// What stood in the way of a proof.
enum class Obstacle : uint8_t {
  kNoExit,          // Nothing leaves the loop.
  kNoCounter,       // No exit test reads a value that the loop keeps and we can follow.
  kSharedMemory,    // The exit test reads memory that another invocation may write.
  kCounterWritten,  // A call, or a store to an unknown part, may change the counter.
  kTestSkipped,     // Some path through the loop meets no exit test.
  kNoProgress,      // On some path the counter may stay, go back or wrap.
  kFloatMayStall,
  kBoundMoves,
  kSecondExit,  // An entry check would do, but another exit may end the loop where the test fails.
  kNeverEnds,
  kUndefined,  // The counter or its test may be an undefined value.
  kBudget,
  kMayWrap,           // The counter may wrap before it fails its test.
  kStepMayStall,      // Its step may be one that does not advance it, such as 0.
  kMidpointWraps,     // A binary search takes `(low + high) / 2`.
  kRelaxedPrecision,  // The counter or its bound may not fit the 16 bits that it is sure to have.
};

// A change to a loop that would give it a proof. If none was found, counting its trips always does.
struct Hint {
  // Limits within which a value is to be kept.
  struct Clamp {
    enum class Part : uint8_t { kStart, kStep, kBound };

    Part part = Part::kBound;
    TypeId type = {};
    std::optional<uint64_t> least = {};  // The bits of a number of `type`.
    std::optional<uint64_t> most = {};
    ValueId value = {};  // If the loop's own code shows it, and it is no constant.
  };

  bool empty() const { return test == Op::kNone && clamps.empty() && !upper_end.variable; }

  Op test = Op::kNone;  // kLess or kGreater, if the counter is to be compared so instead.
  std::vector<Clamp> clamps = {};
  Counter upper_end = {};  // For kMidpointWraps, whose counter is the lower end.
};

// A trip is an entry to the continuing block.
struct Finite {
  Ranking ranking;
  std::optional<uint64_t> trips = {};  // On every execution that enters the loop.
  std::optional<uint64_t> max_trips = {};
};
struct Conditional {
  Ranking ranking;
  EntryExpression test;  // True exactly when the loop ends.
  Hint hint = {};
  // If it ends: how often it may come to the back edge, unless that needs more than 32 bits.
  std::optional<uint64_t> max_repeats = {};
};
struct Unknown {
  Obstacle obstacle = Obstacle::kNoCounter;
  InstId culprit = {};
  Counter counter = {};  // If there is one.
  Hint hint = {};
};
using Verdict = std::variant<Unknown, Finite, Conditional>;

// "finite", "conditional" or "unknown".
std::string_view VerdictName(const Verdict& verdict);

// What a verdict needs beyond the rules of the language.
struct Assumptions {
  bool signed_wrap = false;
  bool call_sites = false;
};

// The one condition on which a loop with one exit leaves, and which each trip tests.
struct ExitTest {
  InstId branch = {};  // An `if` or a `break_if`.
  ValueId condition = {};
  bool exits_when = false;
};

struct LoopInfo {
  bool IsFinite() const { return std::holds_alternative<Finite>(verdict); }
  std::optional<uint64_t> trip_count() const;
  std::optional<uint64_t> max_trip_count() const;

  // Code that is to run once before the first trip goes before `loop.id()`, or, if it needs the
  // counters' starts, before the terminator of `loop.initializer()`.
  LoopView loop;
  FunctionId function = {};
  // A loop in another's initializer runs once, and so is not its child.
  const LoopInfo* parent = nullptr;
  std::vector<const LoopInfo*> children = {};
  uint32_t depth = 1;

  // The `exit_loop`s and the `break_if` that target it, and each `ret` that is in no loop under it.
  std::vector<InstId> exits = {};
  std::optional<ExitTest> exit_test = {};
  std::vector<InductionVariable> induction_variables = {};

  bool can_repeat = true;
  // These four count nested loops, and the last three callees too.
  bool may_return = false;
  bool may_terminate = false;  // It may end the invocation.
  bool convergent = false;     // It has a barrier, a derivative or a subgroup operation.
  bool safe_to_clone = true;

  Verdict verdict = {};
  Assumptions assumptions = {};
};

// Analyses a module that validates. It describes the module as it was then: once a loop has been
// added, removed or moved, each query is a failed check. So decide first, and change afterwards.
class LoopAnalysis {
 public:
  explicit LoopAnalysis(const Module& module, const AnalysisOptions& options = {});
  LoopAnalysis(LoopAnalysis&&) noexcept;
  LoopAnalysis& operator=(LoopAnalysis&&) noexcept;
  ~LoopAnalysis();

  bool stale() const;

  // In program order, so each loop comes before those inside it.
  const std::vector<LoopInfo>& loops() const&;
  std::vector<LoopInfo> loops() &&;
  // Each loop after those inside it.
  std::vector<const LoopInfo*> InnerFirst() const;

  // The description of a `loop` instruction.
  const LoopInfo& Find(InstId loop) const;
  // The innermost loop whose body or continuing block holds `inst`, or null.
  const LoopInfo* InnermostLoop(InstId inst) const;
  // Whether the loop's body or continuing block holds `inst`, at any depth. Constant time.
  bool IsInside(InstId inst, const LoopInfo& loop) const;

  // Whether `value`, which the loop can see or defines, is the same on every trip.
  bool IsInvariant(ValueId value, const LoopInfo& loop) const;
  // Whether `inst` may run at the end of the loop's initializer instead, even if the loop would not
  // have reached it. If so, the same holds for each of its operands that lies inside the loop.
  bool CanHoist(InstId inst, const LoopInfo& loop) const;

 private:
  struct State;
  const State& state() const;

  std::unique_ptr<State> state_;
};

struct UnprovenLoop {
  LoopView loop;
  std::optional<EntryExpression> test;  // If it is conditional: true exactly when it ends.
};

// The loops that are not finite, in program order. This is all that hardening needs of a
// LoopAnalysis, without the cost of its forest, evidence and obstacles.
std::vector<UnprovenLoop> FindUnprovenLoops(const Module& module,
                                            const AnalysisOptions& options = {});

// The verdict's reason, as a sentence that the shader's author can act on. `name_line` gives the
// words for a line of the input, by default "line N".
std::string Explain(const Module& module, const LoopInfo& loop,
                    const std::function<std::string(uint32_t)>& name_line = {});

// For people who work on proofs: each loop's terms, facts and ranges, and the rule that proves it.
// The layout may change.
std::string DumpProofs(const Module& module, const AnalysisOptions& options = {});

}  // namespace loopguard
