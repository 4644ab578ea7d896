// The checks that WGSL makes on constant and override operands. An override may have any value.
#include <algorithm>

#include "loopguard/ir/views.h"
#include "src/writer/wgsl/legalize.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {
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

// Whether WGSL's check on an early operand is sure to pass while some other operand is not early.
// A check on a pair is made for the later of the two.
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
    case Op::kShiftRight: return at == 0 || IsWithin(module, operand, 0, 31);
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

}  // namespace

bool MustDelay(const Module& module, InstId inst, uint32_t operand) {
  const Op op = module.op(inst);
  if (op == Op::kIf) {
    // Dawn takes `false && x` for a constant.
    const ShortCircuit logical = AsShortCircuit(module, inst);
    return logical && (IsLiteral(module, logical.left) || IsEarly(module, logical.right));
  }
  // One operand is enough to delay the whole. A member's index has to stay a constant.
  const Values operands = module.operands(inst);
  const bool stands_for_all =
      op == Op::kAccess ? operand == 0 : Has(op, kConst) && operand + 1 == operands.size();
  const auto is_early = [&](ValueId other) { return IsEarly(module, other); };
  return (stands_for_all && std::all_of(operands.begin(), operands.end(), is_early)) ||
         !PassesCheck(module, inst, operand);
}

}  // namespace loopguard::wgsl_writer
