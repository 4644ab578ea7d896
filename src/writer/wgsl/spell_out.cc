#include "src/writer/wgsl/spell_out.h"

#include <algorithm>
#include <string>
#include <vector>

#include "loopguard/ir/builder.h"
#include "src/ir/fold/fold.h"
#include "src/support/consumers.h"
#include "src/support/status_macros.h"
#include "src/transform/editor.h"
#include "src/transform/hoist_continues.h"
#include "src/transform/runner.h"
#include "src/wgsl/early_operands.h"
#include "src/wgsl/remedies.h"

namespace loopguard::wgsl_writer {
namespace {

using transform::Copy;

ValueId IntegerLike(Module& module, ValueId shape, uint64_t bits) {
  const TypeId type = module.type_of(shape);
  const ValueId lane = module.Int(ScalarOf(type), bits);
  return IsScalar(type) ? lane : module.Splat(type, lane);
}

// Replaces the second operand of `inst` by `op` of it and `bound`.
void BoundOperand(Builder& b, InstId inst, Op op, uint64_t bound) {
  Module& module = b.module();
  const ValueId operand = module.operands(inst)[1];
  const ValueId bounded = b.Apply(op, {operand, IntegerLike(module, operand, bound)});
  if (IsOverrideValue(module, operand)) module.SetFlags(bounded, kOverrideExpression);
  module.SetOperand(inst, 1, bounded);
}

void ComputeUnsigned(Builder& b, InstId inst) {
  Module& module = b.module();
  const TypeId lane = IntType(std::max<uint32_t>(module.type_info(inst).bits, 32), false);
  std::vector<ValueId> operands = Copy(module.operands(inst));
  // WGSL has no `-` of an unsigned number alone.
  const bool negates = module.op(inst) == Op::kNegate;
  if (negates) operands.insert(operands.begin(), module.Zero(module.type_of(inst)));
  for (ValueId& operand : operands) {
    const TypeId type = ShapedLike(lane, module.type_of(operand));
    operand = module.IsConstant(operand) ? Fold(module, Op::kConvert, type, {&operand, 1}).value()
                                         : b.Convert(type, operand);
  }
  const ValueId result = b.Apply(negates ? Op::kSub : module.op(inst), operands);
  module.Replace(inst, Op::kConvert, {&result, 1});
}

void CopyInput(Builder& b, InstId inst) {
  Module& module = b.module();
  for (uint32_t at = 0; at < module.operands(inst).size(); ++at) {
    const ValueId input = module.operands(inst)[at];
    if (!HoldsGroupCount(module, input)) continue;
    std::vector<ValueId> members(module.type_info(input).count);
    for (uint32_t n = 0; n < members.size(); ++n) members[n] = b.Part(input, {b.U32(n)});
    module.SetOperand(inst, at, b.Construct(module.type_of(input), members));
  }
}

void HoldOperand(Builder& b, InstId inst) {
  Module& module = b.module();
  ValueId operand = module.operands(inst)[0];
  // naga panics if a variable starts from an override expression that it cannot fold.
  if (IsOverrideValue(module, operand)) operand = b.Let("", operand);
  module.SetOperand(inst, 0, b.Load(b.Var("held", operand)));
}

void ApplyRemedy(Module& module, InstId inst, Remedy remedy) {
  Builder b(module);
  b.Before(inst);
  const ValueId first = module.operands(inst)[0];
  const uint32_t bits = module.type_info(inst).bits;
  const auto replace = [&](Op op, ValueList operands) {
    module.Replace(inst, op, operands.span());
  };
  switch (remedy) {
    case Remedy::kMaskCount: return BoundOperand(b, inst, Op::kAnd, bits - 1);
    case Remedy::kMaskLane: return BoundOperand(b, inst, Op::kAnd, 1);
    case Remedy::kRaiseDivisor: return BoundOperand(b, inst, Op::kMax, 1);
    case Remedy::kMinOfMax: {
      const ValueId raised = b.Apply(Op::kMax, {first, module.operands(inst)[1]});
      return replace(Op::kMin, {raised, module.operands(inst)[2]});
    }
    case Remedy::kOperand: return replace(Op::kLet, {first});
    case Remedy::kCountZeros: {
      const ValueId zeros = b.Apply(Op::kCountLeadingZeros, {first});
      return replace(Op::kSub, {IntegerLike(module, first, bits - 1), zeros});
    }
    case Remedy::kWidenFirst: {
      const TypeId wide = IntType(bits, module.type_info(first).is_signed);
      return module.SetOperand(inst, 0, b.Convert(ShapedLike(wide, module.type_of(inst)), first));
    }
    case Remedy::kUnsigned: return ComputeUnsigned(b, inst);
    case Remedy::kNameResult:
      return replace(Op::kLet, {b.Apply(module.op(inst), Copy(module.operands(inst)))});
    case Remedy::kCopyInput: return CopyInput(b, inst);
    case Remedy::kHoistContinues:
      return transform::HoistContinues(module, module[b.block()].function);
    case Remedy::kHoldOperand: return HoldOperand(b, inst);
  }
}

// Gives values of a loop's body their likeness in its continuing block.
class Courier {
 public:
  explicit Courier(Module& module) : module_(module), b_(module) {}

  // A pointer or a texture fits in no variable. It is made again, after its operands.
  ValueId Deliver(ValueId wanted) {
    const BlockId body = module_.DefiningBlock(wanted);
    const LoopView loop(module_, module_[body].parent);
    std::vector<ValueId> pending = {wanted};
    while (!pending.empty()) {
      const ValueId value = pending.back();
      const size_t waiting = pending.size();
      const bool fits = module_.types().layout(module_.type_of(value)).constructible;
      if (!fits) {
        for (const ValueId operand : module_.operands(value)) {
          if (IsLate(operand, body) && !likeness_.Get(operand)) pending.push_back(operand);
        }
      }
      if (pending.size() > waiting) continue;
      pending.pop_back();
      if (likeness_.Get(value)) continue;
      likeness_.Set(value, fits ? ThroughVariable(loop, value) : Again(loop, value));
    }
    return likeness_.Get(wanted);
  }

 private:
  bool IsLate(ValueId value, BlockId body) const {
    return module_.DefiningBlock(value) == body && module_.op(value) != Op::kVar;
  }

  ValueId ThroughVariable(const LoopView& loop, ValueId value) {
    b_.Before(module_[loop.initializer()].last);
    const std::string name(module_.name(value));
    const ValueId variable = b_.Var(name.empty() ? name : name + "_kept", module_.type_of(value));
    b_.After(ProducerOf(module_, value));
    b_.Store(variable, value);
    return AtTop(loop, module_.NewInst(Op::kLoad, module_.type_of(value), {&variable, 1}));
  }

  ValueId Again(const LoopView& loop, InstId inst) {
    std::vector<ValueId> operands = Copy(module_.operands(inst));
    for (ValueId& operand : operands) {
      if (IsLate(operand, loop.body())) operand = likeness_.Get(operand);
    }
    return AtTop(loop, module_.NewInst(module_.op(inst), module_.type_of(inst), operands,
                                       module_[inst].aux));
  }

  // Puts `inst` in the continuing block, after the earlier likenesses and before all else.
  InstId AtTop(const LoopView& loop, InstId inst) {
    if (!own_first_.Get(loop.id())) own_first_.Set(loop.id(), module_[loop.continuing()].first);
    b_.Before(own_first_.Get(loop.id()));
    return b_.Insert(inst);
  }

  Module& module_;
  Builder b_;
  IdMap<ValueId, ValueId> likeness_;
  IdMap<InstId, InstId> own_first_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Module>> SpellOutOperations(const Module& module,
                                                           const PassOptions& options) {
  if (!InfoOf(options.analysis.consumer).lapses.edge_cases) return nullptr;
  std::vector<FragileOperation> found = FindFragileOperations(module);
  if (found.empty()) return nullptr;
  auto copy = std::make_unique<Module>(module);
  const auto spell_out = [&](Module& changed) {
    // A remedy may bring in what needs another, or turn an override expression into one that runs.
    for (; !found.empty(); found = FindFragileOperations(changed)) {
      for (const auto& [inst, remedy] : found) ApplyRemedy(changed, inst, remedy);
      UnflagLateExpressions(changed);
    }
    return absl::OkStatus();
  };
  const PassSpec pass = {.name = "spell-out-operations", .run = spell_out};
  LOOPGUARD_RETURN_IF_ERROR(RunPassesOnValid(*copy, {&pass, 1}, options));
  return copy;
}

void HandOverLateUses(Module& module, std::span<const LateUse> uses) {
  Courier courier(module);
  for (const auto& [user, operand] : uses) {
    const ValueId value = module.operands(user)[operand];
    if (module.op(user) == Op::kBreakIf && module.DefiningBlock(value) == module[user].block) {
      Builder b(module);
      b.Before(user);
      module.SetOperand(user, operand, b.Load(b.Var("leaves", value)));
    } else {
      module.SetOperand(user, operand, courier.Deliver(value));
    }
  }
}

}  // namespace loopguard::wgsl_writer
