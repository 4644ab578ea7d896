#include "src/transform/counted_test.h"

namespace loopguard::transform {
namespace {

Op Opposite(Op comparison) {
  switch (comparison) {
    case Op::kEqual: return Op::kNotEqual;
    case Op::kNotEqual: return Op::kEqual;
    case Op::kLess: return Op::kGreaterEqual;
    case Op::kLessEqual: return Op::kGreater;
    case Op::kGreater: return Op::kLessEqual;
    default: return Op::kLess;
  }
}

// The comparison that says the same with its operands swapped.
Op Mirrored(Op comparison) {
  switch (comparison) {
    case Op::kLess: return Op::kGreater;
    case Op::kLessEqual: return Op::kGreaterEqual;
    case Op::kGreater: return Op::kLess;
    case Op::kGreaterEqual: return Op::kLessEqual;
    default: return comparison;
  }
}

// The parameter or the pointer that gives `value`, if nothing in the trip can have changed it yet.
ValueId ReadAtTop(const Module& module, const LoopView& loop, ValueId value) {
  if (module.DefiningBlock(value) != loop.body()) return {};
  if (module.op(value) != Op::kLoad) return value;
  for (InstId inst = module[value].prev; inst; inst = module[inst].prev) {
    if (Has(module.op(inst), kWrites | kControl)) return {};
  }
  return MemoryView(module, value).pointer();
}

std::optional<CountedTest> MatchCounter(const Module& module, const LoopAnalysis& analysis,
                                        const LoopInfo& info, ValueId value, CountedTest test) {
  while (module.op(value) == Op::kLet) value = UnaryView(module, value).operand();
  test.counter = ReadAtTop(module, info.loop, value);
  if (!test.counter) return std::nullopt;
  const Op bound = module.op(test.bound);
  if (bound == Op::kUndef) return std::nullopt;
  if (bound != Op::kConstant && analysis.IsInside(test.bound, info) &&
      (Has(bound, kDetached) || !analysis.CanHoist(test.bound, info))) {
    return std::nullopt;
  }
  // A pointer that the loop computes is not there yet on entry.
  if (module.op(value) == Op::kLoad && analysis.IsInside(test.counter, info)) return std::nullopt;
  for (const InductionVariable& variable : info.induction_variables) {
    if (variable.counter.variable != test.counter || !variable.counter.path.empty()) continue;
    const uint64_t step = variable.step.constant().value_or(0);
    const uint64_t mask = UINT64_MAX >> (64 - module.type_info(value).bits);
    test.rises = step <= mask / 2;
    test.step = test.rises ? step : (0 - step) & mask;
    const Op rising = test.rises ? test.stays : Mirrored(test.stays);
    const bool towards = rising == Op::kLess || rising == Op::kLessEqual ||
                         (rising == Op::kNotEqual && test.step == 1);
    if (step != 0 && towards) return test;
  }
  return std::nullopt;
}

}  // namespace

std::optional<CountedTest> FindCountedTest(const Module& module, const LoopAnalysis& analysis,
                                           const LoopInfo& info, const IfView& branch,
                                           BlockId exit_arm) {
  bool stays_if = exit_arm == branch.false_block();
  ValueId condition = branch.condition();
  while (module.DefiningBlock(condition) == info.loop.body() &&
         (module.op(condition) == Op::kNot || module.op(condition) == Op::kLet)) {
    stays_if ^= module.op(condition) == Op::kNot;
    condition = UnaryView(module, condition).operand();
  }
  if (!IsComparison(module.op(condition))) return {};
  const BinaryView test(module, condition);
  if (module.type_info(test.lhs()).kind != TypeKind::kInt) return {};
  const Op stays = stays_if ? test.op() : Opposite(test.op());
  const std::optional<CountedTest> left =
      MatchCounter(module, analysis, info, test.lhs(), {.bound = test.rhs(), .stays = stays});
  if (left) return left;
  return MatchCounter(module, analysis, info, test.rhs(),
                      {.bound = test.lhs(), .stays = Mirrored(stays)});
}

ValueId EmitBound(Module& module, const LoopView& loop, const CountedTest& test) {
  const TypeId type = module.type_of(test.bound);
  return EmitAtEntry(module, loop, {{{.op = Op::kLet, .type = type, .value = test.bound}}});
}

ValueId EmitTripCount(Builder& b, const CountedTest& test, ValueId start, ValueId bound) {
  Module& module = b.module();
  const TypeId type = module.type_of(bound);
  const TypeId count_type = IntType(module.types()[type].bits, false);
  const auto as_count = [&](ValueId value) {
    if (type == count_type) return value;
    return module.IsConstant(value) ? module.Int(count_type, module.bits(value))
                                    : b.Convert(count_type, value);
  };
  const bool in_memory = module.type_info(start).kind == TypeKind::kPointer;
  const auto first = [&] { return in_memory ? b.Load(start) : start; };
  const ValueId from = as_count(first());
  const ValueId to = as_count(bound);
  ValueId count = test.rises ? b.Sub(to, from) : b.Sub(from, to);
  if (!test.IsExact()) {
    const ValueId one = module.Int(count_type, 1);
    if (test.stays == Op::kLess || test.stays == Op::kGreater) count = b.Sub(count, one);
    if (test.step != 1) count = b.Div(count, module.Int(count_type, test.step));
    count = b.Add(count, one);
  }
  const ValueId enters = b.Apply(test.stays, {first(), bound});
  return b.Select(module.Zero(count_type), count, enters);
}

}  // namespace loopguard::transform
