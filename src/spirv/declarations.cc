#include "src/spirv/declarations.h"

#include <algorithm>

#include "src/ir/types/floats.h"

namespace loopguard::spirv {
namespace {

Words KeyOf(uint32_t opcode, uint32_t type, WordSpan operands) {
  Words key = {opcode, type};
  key.insert(key.end(), operands.begin(), operands.end());
  return key;
}

// Calls `declare` on `top` and on all below it that is not `done`, parts first. It does not
// recurse.
template <typename Key, typename Done, typename Parts, typename Declare>
void DeclareBottomUp(Key top, const Done& done, const Parts& parts, const Declare& declare) {
  std::vector<std::pair<Key, bool>> pending = {{top, false}};
  while (!pending.empty()) {
    const auto [key, expanded] = pending.back();
    pending.pop_back();
    if (done(key)) continue;
    if (expanded) {
      if (declare(key) == 0) return;
    } else {
      pending.emplace_back(key, true);
      parts(key, [&](Key part) { pending.emplace_back(part, false); });
    }
  }
}

}  // namespace

uint32_t StorageClassOf(AddressSpace space) {
  switch (space) {
    case AddressSpace::kFunction: return SpvStorageClassFunction;
    case AddressSpace::kPrivate: return SpvStorageClassPrivate;
    case AddressSpace::kWorkgroup: return SpvStorageClassWorkgroup;
    case AddressSpace::kUniform: return SpvStorageClassUniform;
    case AddressSpace::kStorage: return SpvStorageClassStorageBuffer;
    case AddressSpace::kHandle: return SpvStorageClassUniformConstant;
    case AddressSpace::kImmediate: return SpvStorageClassPushConstant;
    case AddressSpace::kIn: return SpvStorageClassInput;
    case AddressSpace::kOut: return SpvStorageClassOutput;
    case AddressSpace::kPushConstant:
    case AddressSpace::kTaskPayload:
    case AddressSpace::kRayPayload:
    case AddressSpace::kIncomingRayPayload:
    case AddressSpace::kOther: break;
  }
  return SpvStorageClassGeneric;
}

uint64_t EncodeNumber(const Module& module, ValueId constant) {
  return module.type_info(constant).kind == TypeKind::kFloat
             ? FloatToBits(module.type_of(constant), module.float_value(constant))
             : static_cast<uint64_t>(module.int_value(constant));
}

Words Literal(const Type& type, uint64_t bits) {
  Words words = {static_cast<uint32_t>(bits)};
  if (type.bits == 64) words.push_back(static_cast<uint32_t>(bits >> 32));
  return words;
}

Declarations::Declarations(const Module& module, SpirvContext& context)
    : module_(module), context_(context) {
  for (const Instruction inst : Instructions(context.sections[kGlobals])) {
    const uint32_t opcode = inst.opcode();
    if (opcode == SpvOpTypePointer) storage_classes_.emplace(inst[1], inst[2]);
    if (opcode == SpvOpTypePointer || opcode == SpvOpTypeFunction) {
      interned_.emplace(KeyOf(opcode, 0, inst.From(2)), inst[1]);
    } else if (opcode == SpvOpConstant || opcode == SpvOpUndef) {
      interned_.emplace(KeyOf(opcode, inst[1], inst.From(3)), inst[2]);
    }
  }
}

uint32_t Declarations::Intern(uint32_t opcode, uint32_t type, WordSpan operands) {
  uint32_t& id = interned_[KeyOf(opcode, type, operands)];
  if (id != 0) return id;
  id = context_.NewId();
  if (type == 0) {
    Append(context_.sections[kGlobals], opcode, {id}, operands);
  } else {
    Append(context_.sections[kGlobals], opcode, {type, id}, operands);
  }
  return id;
}

uint32_t Declarations::Type(TypeId type) {
  const auto known = [&](TypeId some) { return context_.type_ids.Get(some); };
  if (const uint32_t id = known(type)) return id;
  const Types& types = module_.types();
  const auto parts = [&](TypeId whole, const auto& add) {
    if (types[whole].element) add(types[whole].element);
    if (types[whole].kind != TypeKind::kStruct) return;
    for (const Member& member : types.structure(whole).members) add(member.type);
  };
  DeclareBottomUp(type, known, parts, [&](TypeId some) {
    context_.type_ids.Set(some, DeclareType(some));
    return known(some);
  });
  return known(type);
}

uint32_t Declarations::DeclareType(TypeId type) {
  const loopguard::Type info = module_.types()[type];
  const uint32_t element = context_.type_ids.Get(info.element);
  const auto declare = [&](uint32_t opcode, const Words& operands) {
    const uint32_t id = context_.NewId();
    Append(context_.sections[kGlobals], opcode, {id}, operands);
    return id;
  };
  switch (info.kind) {
    case TypeKind::kVoid: return declare(SpvOpTypeVoid, {});
    case TypeKind::kBool: return declare(SpvOpTypeBool, {});
    case TypeKind::kInt: return declare(SpvOpTypeInt, {info.bits, info.is_signed ? 1U : 0U});
    case TypeKind::kFloat: return declare(SpvOpTypeFloat, {info.bits});
    case TypeKind::kVector: return declare(SpvOpTypeVector, {element, info.count});
    case TypeKind::kMatrix: return declare(SpvOpTypeMatrix, {element, info.count});
    case TypeKind::kAtomic: return element;
    case TypeKind::kPointer: return Pointer(StorageClassOf(info.space), element);
    case TypeKind::kArray:
      if (info.count != 0) return declare(SpvOpTypeArray, {element, U32(info.count)});
      return info.sized_by ? 0 : declare(SpvOpTypeRuntimeArray, {element});
    case TypeKind::kStruct: {
      Words members;
      for (const Member& member : module_.types().structure(type).members) {
        members.push_back(context_.type_ids[member.type]);
      }
      return declare(SpvOpTypeStruct, members);
    }
    default: return 0;
  }
}

uint32_t Declarations::Pointer(uint32_t storage_class, uint32_t pointee) {
  const uint32_t id = Intern(SpvOpTypePointer, 0, std::array{storage_class, pointee});
  storage_classes_.emplace(id, storage_class);
  return id;
}

uint32_t Declarations::StorageClass(uint32_t pointer_type) const {
  const auto found = storage_classes_.find(pointer_type);
  return found == storage_classes_.end() ? uint32_t{SpvStorageClassGeneric} : found->second;
}

uint32_t Declarations::FunctionType(WordSpan signature) {
  return Intern(SpvOpTypeFunction, 0, signature);
}

uint32_t Declarations::KnownConstant(ValueId value) const {
  const uint32_t origin = module_.origin(value);
  return origin != 0 ? origin : constant_ids_.Get(value);
}

uint32_t Declarations::Constant(ValueId value) {
  const auto known = [&](ValueId some) { return KnownConstant(some); };
  if (const uint32_t id = known(value)) return id;
  const auto parts = [&](ValueId whole, const auto& add) {
    for (const ValueId part : module_.operands(whole)) add(part);
  };
  // A part that was declared before is visited too, since the whole may be null.
  const auto visited = [&](ValueId some) { return constant_ids_.Get(some); };
  DeclareBottomUp(value, visited, parts, [&](ValueId some) {
    const Values own = module_.operands(some);
    const bool null = own.empty() ? module_.IsConstant(some) && module_.bits(some) == 0
                                  : std::all_of(own.begin(), own.end(),
                                                [&](ValueId part) { return is_null_.Get(part); });
    is_null_.Set(some, null ? 1 : 0);
    constant_ids_.Set(some, known(some) != 0 ? known(some) : DeclareConstant(some));
    return known(some);
  });
  return known(value);
}

uint32_t Declarations::DeclareConstant(ValueId value) {
  const TypeId type = module_.type_of(value);
  const loopguard::Type info = module_.types()[type];
  if (module_.op(value) == Op::kUndef) return Undef(type);
  if (type == kBool) {
    return Intern(module_.bits(value) != 0 ? SpvOpConstantTrue : SpvOpConstantFalse, Type(type),
                  {});
  }
  if (IsScalar(type)) return Scalar(type, EncodeNumber(module_, value));
  if (is_null_[value] != 0) {
    // Not every opaque type has a null. A guard asks for one only to fill a result.
    const bool nullable = module_.types().layout(type).constructible;
    return nullable ? Null(type) : Undef(type);
  }
  // One part too many is enough to have the instruction refused.
  Words parts(std::min(info.count, kMaxInstructionWords));
  for (uint32_t at = 0; at < parts.size(); ++at) parts[at] = KnownConstant(module_.part(value, at));
  return Intern(SpvOpConstantComposite, Type(type), parts);
}

uint32_t Declarations::Scalar(TypeId type, uint64_t bits) {
  return Intern(SpvOpConstant, Type(type), Literal(module_.types()[type], bits));
}

uint32_t Declarations::Null(TypeId type) { return Intern(SpvOpConstantNull, Type(type), {}); }

uint32_t Declarations::Undef(TypeId type) { return Intern(SpvOpUndef, Type(type), {}); }

uint32_t Declarations::Import(std::string_view name) {
  const Words encoded = EncodeString(name);
  uint32_t& id = interned_[KeyOf(SpvOpExtInstImport, 0, encoded)];
  if (id != 0) return id;
  for (const Instruction inst : Instructions(context_.sections[kImports])) {
    if (inst.opcode() == SpvOpExtInstImport && DecodeString(inst.From(2)) == name) {
      return id = inst[1];
    }
  }
  id = context_.NewId();
  Append(context_.sections[kImports], SpvOpExtInstImport, {id}, encoded);
  return id;
}

}  // namespace loopguard::spirv
