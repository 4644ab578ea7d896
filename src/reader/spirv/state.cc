#include "src/reader/spirv/state.h"

#include "src/reader/spirv/grammar.h"

namespace loopguard::spirv {

ReaderState::ReaderState(const Source& source)
    : binary(source), module(Dialect::kSpirv, binary.words().size() / 4), ids(binary.slot_count()) {
  // A declaration of a type takes three words or so.
  const size_t types = module.types().bound() + (binary.section(kGlobals).size() / 3);
  type_marks = IdMap<TypeId, uint16_t>(types);
  context.type_ids = IdMap<TypeId, uint32_t>(types);
}

MemberInfo ReaderState::Member(uint32_t structure, uint32_t index) const {
  const uint32_t first = ids[binary.SlotOf(structure)].first_member;
  return first == 0 ? MemberInfo() : members[first + index];
}

std::string_view ReaderState::NameOf(const IdInfo& info) const {
  return info.name == 0 ? std::string_view() : DecodeString(binary.At(info.name).From(2));
}

[[gnu::cold]] void ReaderState::FailType(Instruction user, uint32_t id) {
  Fail(user, "{} needs a type, and %{} is not one yet", OpcodeName(user.opcode()), id);
}

[[gnu::cold]] void ReaderState::FailValue(Instruction user, uint32_t id) {
  Fail(user, "{} uses %{}, which {}", OpcodeName(user.opcode()), id,
       binary[id].offset == 0 ? "is never defined" : "is not a value at that point");
}

void ReaderState::Annotate(Instruction inst, const IdInfo& info) {
  const ValueId value = info.value;
  if (info.name != 0) module.SetName(value, NameOf(info));
  const TypeId type = module.type_of(value);
  const bool is_pointer = module.types()[type].kind == TypeKind::kPointer;
  const uint16_t marks = info.marks | (is_pointer ? 0 : type_marks.Get(type));
  const uint8_t flags = info.flags | ((marks & kRelaxed) != 0 ? kRelaxedPrecision : 0);
  if (flags != 0) module.SetFlags(value, module[value].flags | flags);
  if (!is_pointer) return;
  if (context.type_ids.Get(type) == 0) context.type_ids.Set(type, inst[1]);
  if (context.type_ids[type] != inst[1]) context.pointer_types[inst[2]] = inst[1];
}

void ReaderState::SetLine(uint32_t file, SourcePosition position) {
  module.SetPosition(position);
  std::vector<FileRun>& files = context.files;
  if (file != (files.empty() ? 0 : files.back().file)) {
    files.push_back({InstId(module.inst_bound()), file});
  }
}

}  // namespace loopguard::spirv
