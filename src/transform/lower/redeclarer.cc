#include "src/transform/lower/redeclarer.h"

#include <utility>

#include "loopguard/ir/views.h"
#include "src/transform/lower/annotator.h"

namespace loopguard::spirv {
namespace {

std::shared_ptr<SpirvContext> UnpackedCopy(const Module& module) {
  auto context =
      std::make_shared<SpirvContext>(module.spirv() != nullptr ? *module.spirv() : SpirvContext());
  context->Unpack();
  return context;
}

}  // namespace

std::vector<Instruction> SectionOf(const Module& module, Section section) {
  std::vector<Instruction> all;
  if (module.spirv() == nullptr) return all;
  const SpirvContext& context = *module.spirv();
  for (const WordSpan words : {context.Packed(section), WordSpan(context.sections[section])}) {
    for (const Instruction inst : Instructions(words)) all.push_back(inst);
  }
  return all;
}

bool DeclaresValue(Instruction inst) {
  return inst.opcode() == SpvOpVariable || inst.opcode() == SpvOpUndef ||
         (inst.opcode() >= SpvOpConstantTrue && inst.opcode() <= SpvOpSpecConstantOp);
}

Redeclarer::Redeclarer(Module& module)
    : module_(module),
      context_(UnpackedCopy(module)),
      declarations_(module, *context_),
      old_globals_(context_->sections[kGlobals].size()) {}

ValueId Redeclarer::Declare(ValueId var) {
  if (module_.origin(var) == 0) {
    module_.SetOrigin(var, added_.emplace_back(context_->NewId()));
    Annotator(*context_).Name(added_.back(), module_.name(var));
  }
  Drop(module_.origin(var));
  const VarView view(module_, var);
  Words operands = {StorageClassOf(view.space())};
  if (view.initializer()) operands.push_back(declarations_.Constant(view.initializer()));
  const uint32_t type = declarations_.Type(module_.type_of(var));
  Append(context_->sections[kGlobals], SpvOpVariable, {type, module_.origin(var)}, operands);
  return var;
}

// From SPIR-V 1.4 on, an entry point lists all the variables that it uses.
void Redeclarer::AddToInterfaces() {
  Words& section = context_->sections[kEntryPoints];
  const Words old = std::exchange(section, {});
  for (const Instruction inst : Instructions(old)) {
    Words operands(inst.From(1).begin(), inst.From(1).end());
    if (inst.opcode() == SpvOpEntryPoint)
      operands.insert(operands.end(), added_.begin(), added_.end());
    Append(section, inst.opcode(), {}, operands);
  }
}

void Redeclarer::Commit() {
  if (module_.spirv() == nullptr) return;
  if (context_->version >= Version(1, 4)) AddToInterfaces();
  Words& globals = context_->sections[kGlobals];
  const Words all = std::exchange(globals, {});
  for (const Instruction inst : Instructions(WordSpan(all).first(old_globals_))) {
    if (DeclaresValue(inst) && dropped_.contains(inst[2])) continue;
    globals.insert(globals.end(), inst.words().begin(), inst.words().end());
  }
  globals.insert(globals.end(), all.begin() + static_cast<ptrdiff_t>(old_globals_), all.end());
  module_.set_spirv(std::move(context_));
}

}  // namespace loopguard::spirv
