#include "src/writer/wgsl/legalize.h"

#include <algorithm>
#include <string>
#include <utility>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "src/support/status_macros.h"
#include "src/transform/runner.h"
#include "src/wgsl/early_operands.h"
#include "src/wgsl/words.h"
#include "src/writer/wgsl/hidden_builtins.h"
#include "src/writer/wgsl/spell_out.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {
namespace {

bool IsBuiltinStruct(const Types& types, TypeId type) {
  return types[type].kind == TypeKind::kStruct && !types.layout(type).abstract &&
         types.structure(type).name.starts_with("__") &&
         !types.structure(type).name.starts_with(kPredeclaredPrefix);
}

// Finds what has to be rewritten or refused.
class Inspection {
 public:
  Inspection(const Module& module, const Survey& survey) : module_(module), types_(module.types()) {
    FindBuiltinStructs();
    ForEachInst(module, Module::root(), [&](InstId inst) {
      if (Has(module.op(inst), kControl) && !AsShortCircuit(module, inst)) {
        Refuse("a branch in an override expression, other than '&&' and '||'");
      }
    });
    for (const InstId control : survey.controls) VisitControl(control);
    for (const InstId inst : survey.suspects) VisitSuspect(inst);
    for (const auto& [user, operand] : FindLateUses(module, survey.controls)) {
      if (!survey.spells_out) break;
      has_late_uses = true;
      if (has_builtin_structs_) Spell(module.type_of(module.operands(user)[operand]));
    }
    if (has_builtin_structs_) ForEachInst(module, [&](InstId inst) { NoteStructs(inst); });
    std::erase_if(producers, [&](InstId inst) { return !spelled_[module.type_of(inst)]; });
    if (!reductions.empty() && !HiddenBuiltins(module)[static_cast<size_t>(Op::kAll)]) {
      reductions.clear();
    }
  }

  std::vector<TypeId> SpelledBuiltinStructs() const {
    std::vector<TypeId> found;
    for (const TypeId type : IdRange<TypeId>(0, spelled_.size())) {
      if (spelled_[type] && IsBuiltinStruct(types_, type)) found.push_back(type);
    }
    return found;
  }

  bool needs_rewriting() const {
    return has_block_values || has_late_uses || !too_early.empty() || !producers.empty() ||
           !reductions.empty();
  }

  absl::Status status;
  bool has_block_values = false;
  bool has_late_uses = false;
  std::vector<InstId> too_early;
  std::vector<InstId> producers;   // Builtins whose result struct the text has to name.
  std::vector<InstId> reductions;  // Calls of a hidden `all`, which the loop counter's test has.

 private:
  void VisitSuspect(InstId inst) {
    const Op op = module_.op(inst);
    if (HasNoSpelling(op)) return Refuse("'" + std::string(Spelling(op)) + "'");
    if (op == Op::kAll) reductions.push_back(inst);
    if (IsTooEarly(inst)) too_early.push_back(inst);
  }

  bool IsTooEarly(InstId inst) const {
    const Values operands = module_.operands(inst);
    if (operands.empty()) return true;  // `T()` is a constant.
    for (uint32_t at = 0; at < operands.size(); ++at) {
      if (IsEarly(module_, operands[at]) && MustDelay(module_, inst, at)) return true;
    }
    return false;
  }

  void VisitControl(InstId control) {
    const Op op = module_.op(control);
    if (const Values results = module_.results(control); !results.empty()) {
      if (!AsShortCircuit(module_, control)) NoteBlockValues(results);
      if (op == Op::kIf && IsTooEarly(control)) too_early.push_back(control);
    }
    if (op != Op::kLoop) return;
    for (const BlockId block : module_.blocks(control)) NoteBlockValues(module_.params(block));
  }

  void NoteBlockValues(Values values) {
    for (const ValueId value : values) {
      const TypeId type = module_.type_of(value);
      has_block_values = true;
      if (has_builtin_structs_) Spell(type);
      if (!types_.layout(type).constructible) {
        Refuse("a result or block parameter of type '" + types_.Name(type) + "'");
      }
    }
  }

  void FindBuiltinStructs() {
    for (const TypeId type : AddedTypes(types_))
      has_builtin_structs_ |= IsBuiltinStruct(types_, type);
    if (!has_builtin_structs_) return;
    spelled_ = IdMap<TypeId, uint8_t>(types_.bound());
    for (const TypeId type : AddedTypes(types_)) {
      if (types_[type].kind == TypeKind::kArray) Spell(types_[type].element);
      if (types_[type].kind != TypeKind::kStruct) continue;
      for (const Member& member : types_.structure(type).members) Spell(member.type);
    }
    for (const FunctionId function : module_.functions()) {
      Spell(module_[function].return_type);
      for (const ValueId param : module_.params(module_[function].body)) {
        Spell(module_.type_of(param));
      }
    }
  }

  void NoteStructs(InstId inst) {
    const Op op = module_.op(inst);
    const TypeId type = module_.type_of(inst);
    const Values operands = module_.operands(inst);
    if (Has(op, kBuiltin) && op != Op::kWorkgroupUniformLoad && IsBuiltinStruct(types_, type)) {
      producers.push_back(inst);
    }
    const bool needs_type = operands.empty() || module_[inst].block == Module::root();
    if (op == Op::kConstruct || (op == Op::kVar && needs_type)) Spell(type);
    for (const ValueId operand : operands) {
      if (IsLiteral(module_, operand)) Spell(module_.type_of(operand));
    }
  }

  void Spell(TypeId type) {
    spelled_[types_[type].kind == TypeKind::kPointer ? types_[type].element : type] = 1;
  }
  void Refuse(const std::string& what) {
    status.Update(absl::UnimplementedError("WGSL cannot express " + what));
  }

  const Module& module_;
  const Types& types_;
  bool has_builtin_structs_ = false;
  IdMap<TypeId, uint8_t> spelled_;
};

void Delay(Builder& b, InstId inst) {
  Module& module = b.module();
  b.Before(inst);
  if (module.operands(inst).empty()) {
    const ValueId zero = b.Zero(module.type_of(inst));
    return module.Replace(inst, Op::kLet, {&zero, 1});
  }
  for (auto at = static_cast<uint32_t>(module.operands(inst).size()); at-- > 0;) {
    const ValueId operand = module.operands(inst)[at];
    if (IsEarly(module, operand) && MustDelay(module, inst, at)) {
      module.SetOperand(inst, at, b.Let("", operand));
    }
  }
}

// Copies a builtin's result, member by member, into the struct that the text declares for it.
void CopyResult(Builder& b, InstId inst) {
  Module& module = b.module();
  b.Before(inst);
  const Values operands = module.operands(inst);
  std::vector<ValueId> values(operands.begin(), operands.end());
  const ValueId result = b.Emit(module.op(inst), module.type_of(inst), values);
  values.resize(module.type_info(inst).count);
  for (uint32_t at = 0; at < values.size(); ++at) values[at] = b.Part(result, {b.U32(at)});
  module.Replace(inst, Op::kConstruct, values);
}

void ExpandAll(Builder& b, InstId inst) {
  Module& module = b.module();
  b.Before(inst);
  const ValueId vector = UnaryView(module, inst).operand();
  const uint32_t lanes = LanesOf(module.type_of(vector));
  if (lanes == 1) return module.Replace(inst, Op::kLet, {&vector, 1});
  ValueId parts[] = {b.Part(vector, {b.U32(0)}), b.Part(vector, {b.U32(1)})};
  for (uint32_t lane = 2; lane < lanes; ++lane) {
    parts[0] = b.And(parts[0], parts[1]);
    parts[1] = b.Part(vector, {b.U32(lane)});
  }
  module.Replace(inst, Op::kAnd, parts);
}

absl::Status Rewrite(Module& module, const Inspection& found) {
  LOOPGUARD_RETURN_IF_ERROR(found.status);
  Builder b(module);
  for (const InstId inst : found.too_early) {
    module.SetPosition(module.position(inst));  // So that an edit knows whose `let` it is.
    Delay(b, inst);
  }
  module.SetPosition({});
  for (const InstId inst : found.producers) CopyResult(b, inst);
  for (const InstId inst : found.reductions) ExpandAll(b, inst);
  if (found.has_block_values) LowerBlockValues(module);
  if (found.has_late_uses) {  // The steps above have changed which they are.
    HandOverLateUses(module, FindLateUses(module, SurveyModule(module).controls));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Legalize(Module& module) {
  if (module.dialect() != Dialect::kWgsl) {
    return absl::UnimplementedError("WGSL cannot express a module of the SPIR-V dialect");
  }
  return Rewrite(module, Inspection(module, SurveyModule(module)));
}

absl::StatusOr<Legalized> LegalizeIfNeeded(const Module& module, const Survey& survey,
                                           const PassOptions& options) {
  const Inspection found(module, survey);
  LOOPGUARD_RETURN_IF_ERROR(found.status);
  Legalized result = {.builtin_structs = found.SpelledBuiltinStructs()};
  if (!found.needs_rewriting()) return result;
  result.rewritten = std::make_unique<Module>(module);
  const PassSpec pass = {.name = std::string(kLegalizePass.name),
                         .run = [&](Module& copy) { return Rewrite(copy, found); }};
  LOOPGUARD_RETURN_IF_ERROR(RunPassesOnValid(*result.rewritten, {&pass, 1}, options));
  return result;
}

}  // namespace loopguard::wgsl_writer
