// FXC treats `a = b` in an inner loop as making `a` another name for `b`, and then miscompiles the
// outer loop. `a = b + 0` is the same value, but a new one to FXC.
#include <vector>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/ir/core/alias_break.h"

namespace loopguard {
namespace {

// For floats it is -0.0, because -0.0 + 0.0 is +0.0. None for a type that is not numeric.
ValueId AdditiveIdentity(Module& module, TypeId type) {
  const bool is_matrix = module.types()[type].kind == TypeKind::kMatrix;
  const TypeId column = is_matrix ? module.types()[type].element : type;
  if (!IsScalarOrVector(column) || ScalarOf(column) == kBool) return {};
  const Type lane = module.types()[ScalarOf(column)];
  // A SPIR-V module may be allowed to store narrow types and not to compute with them.
  if (module.dialect() == Dialect::kSpirv && lane.bits < 32) return {};
  if (lane.kind == TypeKind::kInt) return module.Zero(type);
  ValueId zero = module.Float(ScalarOf(column), -0.0);
  if (IsVector(column)) zero = module.Splat(column, zero);
  return is_matrix ? module.Splat(type, zero) : zero;
}

class AliasBreaker : public Visitor {
 public:
  explicit AliasBreaker(Module& module) : module_(module), b_(module) {}

  void EnterBlock(BlockId block) { depth_ += Repeats(block) ? 1 : 0; }
  void LeaveBlock(BlockId block) { depth_ -= Repeats(block) ? 1 : 0; }

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    if (depth_ < 2 || (op != Op::kStore && op != Op::kStoreLane)) return;
    const ValueId value = MemoryView(module_, inst).stored();
    const bool by_columns =
        module_.dialect() == Dialect::kSpirv && module_.type_info(value).kind == TypeKind::kMatrix;
    // SPIR-V adds no matrices. One that is made from its columns is a new value already.
    if (by_columns ? module_.op(value) == Op::kConstruct : IsAliasBreak(module_, value)) return;
    const ValueId zero = AdditiveIdentity(module_, module_.type_of(value));
    if (!zero) return;
    module_.SetPosition(module_.position(inst));
    b_.Before(inst);
    const ValueId sum = by_columns ? AddColumns(value, module_.part(zero, 0))
                                   : b_.Emit(Op::kAdd, module_.type_of(value), {value, zero});
    module_.SetOperand(inst, module_.operands(inst).size() - 1, sum);
  }

 private:
  ValueId AddColumns(ValueId matrix, ValueId zero) {
    std::vector<ValueId> columns(module_.type_info(matrix).count);
    for (uint32_t at = 0; at < columns.size(); ++at) {
      columns[at] = b_.Add(b_.Part(matrix, {b_.U32(at)}), zero);
    }
    return b_.Construct(module_.type_of(matrix), columns);
  }

  bool Repeats(BlockId block) const {
    const std::optional<LoopView> loop = As<LoopView>(module_, module_[block].parent);
    return loop && block != loop->initializer();
  }

  Module& module_;
  Builder b_;
  uint32_t depth_ = 0;
};

}  // namespace

void BreakAliasing(Module& module, const PassOptions& /*options*/) {
  AliasBreaker breaker(module);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, breaker);
}

}  // namespace loopguard
