// What the stages of the SPIR-V reader share, and the stages themselves.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/module.h"
#include "src/reader/spirv/binary.h"
#include "src/spirv/context.h"

namespace loopguard::spirv {

// What is known of an id, a member or a type. A type has those of its parts that kInherited lists.
enum Marks : uint16_t {
  kRelaxed = 1 << 0,  // Of a pointer: what it points to has RelaxedPrecision.
  kVolatile = 1 << 1,
  kHandle = 1 << 2,  // An image or its kin, which no phi may hold.
  kInherited = kRelaxed | kVolatile | kHandle,
  kNonWritable = 1 << 3,
  kBufferBlock = 1 << 4,
  kLinked = 1 << 5,
  kDecorated = 1 << 6,  // It has a decoration that the IR does not model.
  // A pointer that a carried instruction made. We do not know what it points into, so whatever goes
  // through it is carried too.
  kUntraced = 1 << 7,
  kMayBeUndefined = 1 << 8,  // Of a module-scope value, or any part of it.
};

enum class InstructionSet : uint8_t {
  kUnknown,
  kGlsl,
  kShaderDebugInfo,
  kOtherDebugInfo,
  kIdsOnly,  // We know no more than that all operands are ids.
};

// The decorations that tie an id to the pipeline, which few ids have.
struct Interface {
  uint32_t id = 0;
  std::optional<uint32_t> builtin = {}, spec_id = {}, group = {}, binding = {};
};

struct IdInfo {
  TypeId type;  // If the id names a type.
  ValueId value;
  ValueId lane;  // If set, the id points to this lane of the vector that `value` points to.
  FunctionId function;
  uint32_t name = 0;          // The offset of its OpName.
  uint32_t interface = 0;     // Its place in `interfaces`, where the first is empty.
  uint32_t first_member = 0;  // Its place in `members`, if anything is said of a member.
  uint16_t marks = 0;
  uint8_t flags = 0;
  InstructionSet set = InstructionSet::kUnknown;
};

struct MemberInfo {
  uint32_t name = 0;
  uint16_t marks = 0;
};

struct ReaderState {
  explicit ReaderState(const Source& source);

  bool ok() const { return binary.ok(); }
  template <typename... Args>
  void Fail(Instruction at, fmt::format_string<const Args&...> format, const Args&... args) {
    binary.Fail(at, format, args...);
  }

  // An undefined id has an empty record, which must stay so.
  IdInfo& operator[](uint32_t id) { return ids[binary.SlotOf(id)]; }
  MemberInfo Member(uint32_t structure, uint32_t index) const;
  std::string_view NameOf(const IdInfo& info) const;

  // These two fail, and give none, if `id` is not yet such a thing.
  TypeId TypeFor(Instruction user, uint32_t id) {
    const TypeId type = (*this)[id].type;
    if (!type) FailType(user, id);
    return type;
  }
  ValueId ValueFor(Instruction user, uint32_t id) { return OperandFor(user, id).value; }
  // The record of a value. After a failure it is an empty one.
  const IdInfo& OperandFor(Instruction user, uint32_t id) {
    const uint32_t slot = binary.SlotOf(id);
    const uint32_t its_owner = binary.InSlot(slot).owner;
    if (ids[slot].value && (its_owner == owner || its_owner == 0)) return ids[slot];
    FailValue(user, id);
    return ids[0];
  }
  void FailType(Instruction user, uint32_t id);
  void FailValue(Instruction user, uint32_t id);

  // Makes `value` the meaning of the id that `inst` defines, with its name and decorations.
  void Bind(Instruction inst, ValueId value) {
    const uint32_t id = inst[2];
    IdInfo& info = (*this)[id];
    info.value = value;
    const TypeId type = module.type_of(value);
    module.SetOrigin(value, id);
    // Most values are scalars or vectors, whose types hand on no flag, and have no name.
    if (!IsScalarOrVector(type) || (info.name | info.flags | (info.marks & kRelaxed)) != 0) {
      Annotate(inst, info);
    }
  }
  void Annotate(Instruction inst, const IdInfo& info);
  // Follows OpLine and OpNoLine.
  void SetLine(uint32_t file, SourcePosition position);

  Binary binary;
  Module module;
  Builder builder{module};
  SpirvContext context;
  std::vector<IdInfo> ids;
  std::vector<Interface> interfaces;
  std::vector<MemberInfo> members;
  IdMap<TypeId, uint16_t> type_marks;
  std::vector<InstId> calls;
  uint32_t owner = 0;  // Definition::owner of the function being read.
};

// The stages that come before the bodies of functions, in order.
void ReadAnnotations(ReaderState& state);
void ReadGlobals(ReaderState& state);
void ReadSignatures(ReaderState& state);
void ReadEntryPoints(ReaderState& state);

}  // namespace loopguard::spirv
