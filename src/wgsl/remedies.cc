#include "src/wgsl/remedies.h"

#include <algorithm>
#include <optional>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/wgsl/early_operands.h"

namespace loopguard {
namespace {

// Whether `value` is a constant, and `holds` for the bits of each lane.
template <typename Predicate>
bool EachLane(const Module& module, ValueId value, const Predicate& holds) {
  if (!module.IsConstant(value)) return false;
  if (IsScalar(module.type_of(value))) return holds(module.bits(value));
  for (const ValueId lane : module.operands(value)) {
    if (!holds(module.bits(lane))) return false;
  }
  return true;
}

// The same, or `value` is `op` of such a constant and anything.
template <typename Predicate>
bool IsBounded(const Module& module, ValueId value, Op op, const Predicate& holds) {
  if (module.op(value) != op) return EachLane(module, value, holds);
  const BinaryView bounding(module, value);
  return EachLane(module, bounding.lhs(), holds) || EachLane(module, bounding.rhs(), holds);
}

bool AreInOrder(const Module& module, ValueId low, ValueId high) {
  const Type& type = module.type_info(low);
  // With this bit flipped, signed numbers are ordered as unsigned ones are.
  const uint64_t sign = type.is_signed ? uint64_t{1} << (type.bits - 1) : 0;
  const uint64_t highest = UINT64_MAX >> (64 - type.bits);
  const auto is_below_high = [&](uint64_t a) {
    return a == sign ||
           EachLane(module, high, [&](uint64_t b) { return (a ^ sign) <= (b ^ sign); });
  };
  return EachLane(module, low, is_below_high) ||
         EachLane(module, high, [&](uint64_t b) { return (b ^ sign) == highest; });
}

std::optional<Remedy> Unless(bool is_safe, Remedy remedy) {
  return is_safe ? std::nullopt : std::optional(remedy);
}

std::optional<Remedy> RemedyForLaneStore(const Module& module, const MemoryView& store) {
  const auto is_in_bounds = [](uint64_t lane) { return lane < 2; };
  const bool may_be_column = LanesOf(module.type_info(store.pointer()).element) == 2 &&
                             module.type_info(store.stored()).kind == TypeKind::kFloat;
  return Unless(!may_be_column || IsBounded(module, store.lane(), Op::kAnd, is_in_bounds),
                Remedy::kMaskLane);
}

// For an instruction that gives integers of the type `lane`.
std::optional<Remedy> RemedyForIntegers(const Module& module, InstId inst, const Type& lane) {
  const Op op = module.op(inst);
  const Values operands = module.operands(inst);
  const auto is_narrow = [&](uint64_t count) { return count < lane.bits; };
  const auto is_positive = [](uint64_t divisor) { return divisor != 0; };
  // C++ computes what is shorter than an `int` in one.
  const bool is_unsigned_in_cxx = !lane.is_signed && lane.bits >= 32;
  switch (op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kNegate: return Unless(is_unsigned_in_cxx || lane.bits == 32, Remedy::kUnsigned);
    case Op::kDot: return Unless(is_unsigned_in_cxx, Remedy::kUnsigned);
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return Unless(IsBounded(module, operands[1], Op::kAnd, is_narrow), Remedy::kMaskCount);
    case Op::kDiv:
    case Op::kMod:
      return Unless(lane.is_signed || IsBounded(module, operands[1], Op::kMax, is_positive),
                    Remedy::kRaiseDivisor);
    case Op::kClamp: return Unless(AreInOrder(module, operands[1], operands[2]), Remedy::kMinOfMax);
    case Op::kAbs: return Unless(lane.is_signed, Remedy::kOperand);
    case Op::kConvert: {
      const Type& from = module.types()[ScalarOf(module.type_of(operands[0]))];
      return Unless(
          from.kind != TypeKind::kInt || from.bits >= lane.bits || from.is_signed == lane.is_signed,
          Remedy::kWidenFirst);
    }
    case Op::kBitcast:
    case Op::kMax:
    case Op::kMin:
    case Op::kSelect: return {};
    case Op::kFirstLeadingBit:
      if (!lane.is_signed) return Remedy::kCountZeros;
      break;
    default: break;
  }
  // No other function is trusted in place.
  if (!Has(op, kBuiltin) || !Has(op, kConst)) return {};
  const InstId next = module[inst].next;
  return Unless(module.op(next) == Op::kLet && UnaryView(module, next).operand() == inst,
                Remedy::kNameResult);
}

// The inner `switch`, if a `continue` leaves two or more. Otherwise none.
InstId InnerOfSwitchesLeft(const Module& module, const JumpView& jump) {
  InstId inner;
  for (InstId at = module.Parent(jump.id()); at != jump.target(); at = module.Parent(at)) {
    if (module.op(at) != Op::kSwitch) continue;
    if (inner) return inner;
    inner = at;
  }
  return {};
}

std::optional<Remedy> RemedyForEdgeCase(const Module& module, InstId inst) {
  if (module.op(inst) == Op::kStoreLane) return RemedyForLaneStore(module, {module, inst});
  const TypeId type = module.type_of(inst);
  if (!Has(module.op(inst), kConst) || !IsScalarOrVector(type)) return {};
  const Type& lane = module.types()[ScalarOf(type)];
  return lane.kind == TypeKind::kInt ? RemedyForIntegers(module, inst, lane) : std::nullopt;
}

// Follows what naga takes for a constant after it has read the text, which it does through `let`s
// too. In a module with overrides that is all that is made of constants and overrides, and in any
// other only what constructors make.
class Folding {
 public:
  explicit Folding(const Module& module)
      : module_(module), has_overrides_(HasOverrides(module)), folds_(module.inst_bound()) {}

  // Whether naga would take `inst` for a constant, and get it wrong. Ask in program order.
  bool IsMisfolded(InstId inst) {
    const Op op = module_.op(inst);
    const bool computes = op == Op::kIf || op == Op::kAccess || Has(op, kConst);
    if (op != Op::kLet && op != Op::kConstruct && !(computes && has_overrides_)) return false;
    const Values all = module_.operands(inst);
    const Values operands = op == Op::kAccess ? all.first(std::min<size_t>(all.size(), 2)) : all;
    if (!std::ranges::all_of(operands, [&](ValueId value) { return Folds(value); })) return false;
    const TypeId type = module_.type_of(inst);
    const bool picks = op == Op::kSelect || op == Op::kAll || op == Op::kAny;
    const bool joins_vectors = op == Op::kConstruct && IsVector(type) && operands.size() > 1 &&
                               operands.size() < LanesOf(type);
    // An override expression is no exception, since the writer may yet put its parts in `let`s.
    if (op == Op::kAccess || picks || joins_vectors) return true;
    folds_[inst] = 1;
    return false;
  }

 private:
  bool Folds(ValueId value) const {
    return folds_[ProducerOf(module_, value)] != 0 || IsEarly(module_, value);
  }

  const Module& module_;
  const bool has_overrides_;
  IdMap<InstId, uint8_t> folds_;
};

}  // namespace

bool HoldsGroupCount(const Module& module, ValueId value) {
  if (module.op(value) != Op::kParam || module.type_info(value).kind != TypeKind::kStruct) {
    return false;
  }
  return std::ranges::any_of(
      module.types().structure(module.type_of(value)).members,
      [](const Member& one) { return one.attributes.builtin == BuiltinValue::kNumWorkgroups; });
}

std::vector<FragileOperation> FindFragileOperations(const Module& module) {
  std::vector<FragileOperation> found;
  bool has_loop = false;
  bool may_be_ours = false;
  Folding folding(module);
  const auto is_input = [&](ValueId value) { return HoldsGroupCount(module, value); };
  for (const FunctionId function : module.functions()) {
    const BlockId body = module[function].body;
    const bool has_input = module[function].stage != Stage::kNone &&
                           std::ranges::any_of(module.params(body), is_input);
    InstId inner_switch;
    ForEachInst(module, body, [&](InstId inst) {
      const Op op = module.op(inst);
      if (op == Op::kContinue && !inner_switch) {
        inner_switch = InnerOfSwitchesLeft(module, {module, inst});
      }
      has_loop |= op == Op::kLoop;
      if (const auto remedy = RemedyForEdgeCase(module, inst)) found.push_back({inst, *remedy});
      if (has_input && op != Op::kAccess && std::ranges::any_of(module.operands(inst), is_input)) {
        found.push_back({inst, Remedy::kCopyInput});
      }
      if (folding.IsMisfolded(inst)) {
        found.push_back({inst, Remedy::kHoldOperand});
        may_be_ours |= op == Op::kAccess || !IsEarly(module, inst);
      }
    });
    if (inner_switch) found.push_back({inner_switch, Remedy::kHoistContinues});
  }
  if (!has_loop && !may_be_ours) found.clear();
  return found;
}

}  // namespace loopguard
