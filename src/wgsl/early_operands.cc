#include "src/wgsl/early_operands.h"

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"

namespace loopguard {
namespace {

constexpr double kMaxSubgroupSize = 128;

double Lane(const Module& module, ValueId constant, uint32_t lane) {
  const ValueId scalar =
      IsScalar(module.type_of(constant)) ? constant : module.part(constant, lane);
  return module.type_info(scalar).kind == TypeKind::kFloat
             ? module.float_value(scalar)
             : static_cast<double>(module.int_value(scalar));
}

// Whether `a` and `b` are constants, and `holds` for each pair of their lanes.
template <typename Predicate>
bool Always(const Module& module, ValueId a, ValueId b, const Predicate& holds) {
  if (!module.IsConstant(a) || !module.IsConstant(b)) return false;
  for (uint32_t lane = 0; lane < LanesOf(module.type_of(a)); ++lane) {
    if (!holds(Lane(module, a, lane), Lane(module, b, lane))) return false;
  }
  return true;
}

bool IsWithin(const Module& module, ValueId value, double low, double high) {
  return Always(module, value, value, [&](double x, double) { return x >= low && x <= high; });
}

bool IsInBounds(const Module& module, Values operands, uint32_t at) {
  const Types& types = module.types();
  TypeId type = module.type_of(operands[0]);
  if (types[type].kind == TypeKind::kPointer) type = types[type].element;
  for (const ValueId index : operands.subspan(1, at - 1)) {
    type = types.Part(type, module.IsConstant(index) ? module.bits(index) : 0);
  }
  // An override-sized array has at least one element.
  const uint32_t count = types[type].sized_by ? 1 : types[type].count;
  return module.IsConstant(operands[at]) && module.int_value(operands[at]) >= 0 &&
         (count == 0 || module.int_value(operands[at]) < count);
}

// A check on two neighbouring operands is made for the later one.
bool ChecksPair(Op op) {
  return op == Op::kClamp || op == Op::kSmoothstep || op == Op::kExtractBits ||
         op == Op::kInsertBits;
}

// Whether WGSL's check on an early operand is sure to hold. An override may have any value.
bool PassesCheck(const Module& module, InstId inst, uint32_t at) {
  const Values operands = module.operands(inst);
  const ValueId operand = operands[at];
  const auto with_previous = [&](const auto& holds) {
    return !IsEarly(module, operands[at - 1]) || Always(module, operands[at - 1], operand, holds);
  };
  switch (module.op(inst)) {
    case Op::kAccess: return at == 0 || IsInBounds(module, operands, at);
    case Op::kLoadLane:
    case Op::kStoreLane: return at != 1 || IsInBounds(module, operands, at);
    case Op::kDiv:
    case Op::kMod: {
      const TypeId scalar = ScalarOf(module.type_of(inst));
      return at == 0 || (scalar != kI32 && scalar != kU32) ||
             Always(module, operand, operand, [](double x, double) { return x != 0; });
    }
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return at == 0 || IsWithin(module, operand, 0, module.type_info(inst).bits - 1);
    case Op::kClamp:
      return at != 2 || with_previous([](double low, double high) { return low <= high; });
    case Op::kSmoothstep:
      return at != 1 || with_previous([](double a, double b) { return a != b; });
    case Op::kExtractBits:
    case Op::kInsertBits:
      return at + 1 != operands.size() ||
             with_previous([](double offset, double count) { return offset + count <= 32; });
    case Op::kLdexp:
      return at == 0 || IsWithin(module, operand, INT32_MIN,
                                 ScalarOf(module.type_of(inst)) == kF16 ? 16 : 128);
    case Op::kSubgroupShuffle:
    case Op::kSubgroupShuffleDown:
    case Op::kSubgroupShuffleUp:
    case Op::kSubgroupShuffleXor:
      return at == 0 || IsWithin(module, operand, 0, kMaxSubgroupSize - 1);
    // Any other offset or size is checked against alignments, and the buffers of every caller.
    case Op::kBufferView:
    case Op::kBufferArrayView: return at == 1 && IsWithin(module, operand, 0, 0);
    default: return true;
  }
}

// Whether WGSL would evaluate the instruction early. An `if` with a bool may be `&&` or `||`.
bool IsAllEarly(const Module& module, InstId inst) {
  const Op op = module.op(inst);
  const auto all_early = [&](InstId user) {
    const Values operands = module.operands(user);
    return std::all_of(operands.begin(), operands.end(),
                       [&](ValueId operand) { return IsEarly(module, operand); });
  };
  if (op != Op::kIf) return (Has(op, kConst) || op == Op::kAccess) && all_early(inst);
  const IfView branch(module, inst);
  return branch.results().size() == 1 && all_early(inst) &&
         all_early(module[branch.true_block()].last) &&
         all_early(module[branch.false_block()].last);
}

void Flag(Module& module, InstId inst) {
  const Values operands = module.operands(inst);
  const auto is_override = [&](ValueId value) { return IsOverrideValue(module, value); };
  if (std::none_of(operands.begin(), operands.end(), is_override)) return;
  for (uint32_t at = 0; at < operands.size(); ++at) {
    if (!IsEarly(module, operands[at]) || !MustDelay(module, inst, at)) continue;
    return module.SetFlags(inst, IsAllEarly(module, inst) ? kOverrideExpression : kCheckedEarly);
  }
}

// Visits the functions' instructions, each after its blocks, if any can be an override expression.
void AfterOperands(Module& module, absl::FunctionRef<void(InstId)> visit) {
  struct Order : Visitor {
    void Visit(InstId inst) {
      if (!Has(module.op(inst), kControl)) visit(inst);
    }
    void LeaveControl(InstId control) { visit(control); }
    Module& module;
    absl::FunctionRef<void(InstId)> visit;
  } order{{}, module, visit};
  if (!HasOverrides(module)) return;
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, order);
}

}  // namespace

bool MustDelay(const Module& module, InstId inst, uint32_t operand) {
  const Inst& record = module[inst];
  const Values operands = module.operands(inst);
  const auto is_literal = [&](ValueId value) { return IsLiteral(module, value); };
  // One operand is enough to delay the whole. A member's index has to stay a constant.
  if (operand == (record.op == Op::kAccess ? 0 : operands.size() - 1)) {
    // Dawn takes `false && x` for a constant too.
    if (record.op == Op::kIf && is_literal(operands[0])) return module.results(inst).size() == 1;
    if (IsAllEarly(module, inst) && ((record.flags & kOverrideExpression) == 0 ||
                                     std::all_of(operands.begin(), operands.end(), is_literal))) {
      return true;
    }
  }
  if (!ChecksEarly(record.op) || PassesCheck(module, inst, operand)) return false;
  // The author's check on an override stays. A constant may be a pass's work, and must satisfy it.
  const bool checks_override = !is_literal(operands[operand]) ||
                               (ChecksPair(record.op) && !is_literal(operands[operand - 1]));
  return !checks_override || (record.flags & (kOverrideExpression | kCheckedEarly)) == 0;
}

bool HasOverrides(const Module& module) {
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) == Op::kOverride) return true;
  }
  return false;
}

void FlagOverrideExpressions(Module& module) {
  AfterOperands(module, [&](InstId inst) { Flag(module, inst); });
}

void UnflagLateExpressions(Module& module) {
  AfterOperands(module, [&](InstId inst) {
    const bool is_flagged = (module[inst].flags & kOverrideExpression) != 0;
    if (is_flagged && !IsAllEarly(module, inst)) module.SetFlags(inst, 0);
  });
}

}  // namespace loopguard
