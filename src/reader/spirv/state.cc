#include "src/reader/spirv/state.h"

#include "src/reader/spirv/grammar.h"

namespace loopguard::spirv {

MemberInfo ReaderState::Member(uint32_t structure, uint32_t index) const {
  const auto found = members.find(std::pair(structure, index));
  return found == members.end() ? MemberInfo() : found->second;
}

std::string ReaderState::NameOf(uint32_t id) {
  const uint32_t name = (*this)[id].name;
  return name == 0 ? std::string() : DecodeString(binary.At(name).From(2));
}

TypeId ReaderState::TypeFor(Instruction user, uint32_t id) {
  const TypeId type = (*this)[id].type;
  if (!type) Fail(user, "{} needs a type, and %{} is not one yet", OpcodeName(user.opcode()), id);
  return type;
}

ValueId ReaderState::ValueFor(Instruction user, uint32_t id) {
  const Definition& definition = binary[id];
  const ValueId value = (*this)[id].value;
  if (value && (definition.owner == 0 || definition.owner == owner)) return value;
  Fail(user, "{} uses %{}, which {}", OpcodeName(user.opcode()), id,
       definition.offset == 0 ? "is never defined" : "is not a value at that point");
  return {};
}

void ReaderState::Bind(Instruction inst, ValueId value) {
  const uint32_t id = inst[2];
  IdInfo& info = (*this)[id];
  info.value = value;
  module.SetOrigin(value, id);
  if (info.name != 0) module.SetName(value, NameOf(id));
  const TypeId type = module.type_of(value);
  const bool is_pointer = module.types()[type].kind == TypeKind::kPointer;
  const uint16_t marks = info.marks | (is_pointer ? 0 : type_marks.Get(type));
  const uint8_t flags = info.flags | ((marks & kRelaxed) != 0 ? kRelaxedPrecision : 0);
  if (flags != 0) module.SetFlags(value, module[value].flags | flags);
  if (!is_pointer) return;
  if (context.type_ids.Get(type) == 0) context.type_ids.Set(type, inst[1]);
  if (context.type_ids[type] != inst[1]) context.pointer_types[id] = inst[1];
}

void ReaderState::SetLine(uint32_t file, SourcePosition position) {
  module.SetPosition(position);
  std::vector<FileRun>& files = context.files;
  if (file != (files.empty() ? 0 : files.back().file)) {
    files.push_back({InstId(module.inst_bound()), file});
  }
}

}  // namespace loopguard::spirv
