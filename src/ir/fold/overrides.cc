#include "src/ir/fold/overrides.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/ir/core/alias_break.h"
#include "src/ir/fold/fold.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"

namespace loopguard {
namespace {

// SPIR-V's declarations may name any value of the root block, so there its instructions and types
// stay, and follow the overrides' new defaults.
class OverrideFixer : public Visitor {
 public:
  OverrideFixer(Module& module, std::span<const FixedOverride> values, UnsetOverrides unset)
      : module_(module), unset_(unset), is_wgsl_(module.dialect() == Dialect::kWgsl) {
    for (const FixedOverride& fixed : values) replacements_.Set(fixed.declaration, fixed.value);
  }

  absl::Status Run() {
    Walk(module_, Module::root(), *this);
    in_root_ = false;
    for (const FunctionId id : module_.functions()) {
      const BlockId body = module_[id].body;
      for (ValueId& size : module_.edit(id).workgroup_size) size = Size(size, "a workgroup size");
      module_.edit(id).subgroup_size = Size(module_[id].subgroup_size, "a subgroup size");
      for (const ValueId param : module_.params(body)) Retype(param);
      Walk(module_, body, *this);
    }
    return status_;
  }

  void Visit(InstId inst) {
    const bool changed = ReplaceOperands(inst);
    const Op op = module_.op(inst);
    if (op == Op::kOverride) return Declare(inst);
    Retype(inst);
    if (!in_root_ || op == Op::kVar) {
      NeedOperands(inst);
    } else if (Has(op, kControl | kTerminator)) {
      return;
    } else if (const uint32_t fault = FaultOfOperands(inst)) {
      faults_.Set(inst, fault);
      module_.Remove(inst);
      return;
    }
    if ((changed || in_root_) && (Has(op, kConst) || op == Op::kAccess)) Evaluate(inst);
  }

  // In the root block an `if` is `&&` or `||`, and only the side that is taken can be an error.
  void LeaveControl(InstId control) {
    if (!in_root_) return;
    const IfView branch(module_, control);
    if (const uint32_t fault = faults_.Get(branch.condition())) {
      for (const ValueId result : branch.results()) faults_.Set(result, fault);
      module_.Remove(control);
    } else if (module_.IsConstant(branch.condition())) {
      Inline(branch, module_.bits(branch.condition()) ? branch.true_block() : branch.false_block());
    } else {
      for (const BlockId block : branch.blocks()) NeedOperands(module_[block].last);
    }
  }

 private:
  bool ReplaceOperands(InstId inst) {
    bool changed = false;
    for (uint32_t at = 0; at < module_.operands(inst).size(); ++at) {
      if (const ValueId value = replacements_.Get(module_.operands(inst)[at])) {
        module_.SetOperand(inst, at, value);
        changed = true;
      }
    }
    return changed;
  }

  void Declare(InstId declaration) {
    const ValueId initializer = VarView(module_, declaration).initializer();
    ValueId value = replacements_.Get(declaration);
    if (!value && unset_ == UnsetOverrides::kStay) return NeedOperands(declaration);
    if (!value && !initializer) {
      return Spoil(declaration,
                   fmt::format("override '{}' needs a value", module_.name(declaration)));
    }
    if (!value && faults_.Get(initializer) != 0) {
      faults_.Set(declaration, faults_.Get(initializer));
      return module_.SetOperands(declaration, {});
    }
    if (!value) value = initializer;
    replacements_.Set(declaration, value);
    module_.SetOperands(declaration, {&value, 1});
  }

  void Evaluate(InstId inst) {
    if (!in_root_ && IsAliasBreak(module_, inst)) return;
    const Values operands = module_.operands(inst);
    const auto is_constant = [&](ValueId operand) { return module_.IsConstant(operand); };
    if (!std::all_of(operands.begin(), operands.end(), is_constant)) return;
    const absl::StatusOr<ValueId> value =
        Fold(module_, module_.op(inst), module_.type_of(inst), operands, module_[inst].aux);
    if (value.ok()) {
      replacements_.Set(inst, *value);
      if (is_wgsl_ || !in_root_) module_.Remove(inst);
    } else if (is_wgsl_ && in_root_) {
      Spoil(inst, fmt::format("with these overrides, {}", MessageOf(value.status())));
      module_.Remove(inst);
    }
  }

  void Inline(const IfView& branch, BlockId taken) {
    const InstId exit = module_[taken].last;
    for (const InstId inst : InstsOf(module_, taken)) {
      if (inst == exit) break;
      module_.Remove(inst);
      module_.Insert(module_[branch.id()].block, branch.id(), inst);
    }
    for (const ValueId result : branch.results()) {
      replacements_.Set(result, JumpView(module_, exit).arguments()[module_.index_of(result)]);
    }
    module_.Remove(branch.id());
  }

  // Only a pointer can name a type that an override sizes.
  void Retype(ValueId value) {
    Types& types = module_.types();
    Type pointer = module_.type_info(value);
    if (!is_wgsl_ || pointer.kind != TypeKind::kPointer) return;
    Type sized = types[pointer.element];
    if (!sized.sized_by) return;
    sized.sized_by = Size(sized.sized_by, "an element count");
    if (module_.IsConstant(sized.sized_by)) {
      sized.count = static_cast<uint32_t>(module_.bits(std::exchange(sized.sized_by, {})));
    }
    pointer.element = types.Intern(sized);
    if (types.layout(pointer.element).size == UINT32_MAX) {
      status_.Update(Error(value, "with these overrides, a variable has 4 GiB or more"));
    }
    module_.SetType(value, types.Intern(pointer));
  }

  ValueId Size(ValueId before, std::string_view what) {
    const ValueId size = replacements_.Get(before) ? replacements_[before] : before;
    Need(size);
    if (size != before && module_.IsConstant(size) && module_.int_value(size) < 1) {
      status_.Update(
          Error(before, fmt::format("with these overrides, {} is {}, and must be at least 1", what,
                                    module_.int_value(size))));
    }
    return size;
  }

  // --- A value that cannot be computed has a fault, which is an error once the value is needed.

  absl::Status Error(InstId inst, std::string_view message) const {
    const SourcePosition position = module_.position(inst);
    return ErrorAt(position.line, position.column, message);
  }

  void Spoil(InstId inst, std::string_view message) {
    faults_.Set(inst, static_cast<uint32_t>(errors_.size()));
    errors_.push_back(Error(inst, message));
  }

  uint32_t FaultOfOperands(InstId inst) const {
    for (const ValueId operand : module_.operands(inst)) {
      if (const uint32_t fault = faults_.Get(operand)) return fault;
    }
    return 0;
  }

  void Need(ValueId value) { status_.Update(errors_[faults_.Get(value)]); }
  void NeedOperands(InstId inst) { status_.Update(errors_[FaultOfOperands(inst)]); }

  Module& module_;
  const UnsetOverrides unset_;
  const bool is_wgsl_;
  bool in_root_ = true;
  IdMap<ValueId, ValueId> replacements_;
  IdMap<ValueId, uint32_t> faults_;  // Indices into errors_.
  std::vector<absl::Status> errors_ = {absl::OkStatus()};
  absl::Status status_;
};

}  // namespace

absl::Status FixOverrides(Module& module, std::span<const FixedOverride> values,
                          UnsetOverrides unset) {
  return OverrideFixer(module, values, unset).Run();
}

}  // namespace loopguard
