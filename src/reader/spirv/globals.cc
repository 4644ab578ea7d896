// Types, constants, specialisation constants and module-scope variables.
#include <algorithm>
#include <cmath>
#include <string>

#include "absl/container/inlined_vector.h"
#include "src/ir/types/floats.h"
#include "src/reader/spirv/defined.h"
#include "src/reader/spirv/grammar.h"
#include "src/reader/spirv/lifter.h"
#include "src/reader/spirv/state.h"
#include "src/spirv/carried.h"
#include "src/support/labels.h"

namespace loopguard::spirv {
namespace {

// SPIR-V's own limit on nested structures.
constexpr uint32_t kMaxTypeDepth = 256;  // SPIR-V's 255 levels, and a pointer to them.

// Where a pointer leads, and what it may do there.
struct Memory {
  AddressSpace space;
  Access access = Access::kReadWrite;
};

Memory MemoryOf(uint32_t storage_class) {
  switch (storage_class) {
    case SpvStorageClassFunction: return {AddressSpace::kFunction};
    case SpvStorageClassPrivate: return {AddressSpace::kPrivate};
    case SpvStorageClassWorkgroup: return {AddressSpace::kWorkgroup};
    case SpvStorageClassStorageBuffer: return {AddressSpace::kStorage};
    case SpvStorageClassOutput: return {AddressSpace::kOut};
    case SpvStorageClassUniform: return {AddressSpace::kUniform, Access::kRead};
    case SpvStorageClassUniformConstant: return {AddressSpace::kHandle, Access::kRead};
    case SpvStorageClassPushConstant: return {AddressSpace::kImmediate, Access::kRead};
    case SpvStorageClassInput: return {AddressSpace::kIn, Access::kRead};
    default: return {AddressSpace::kOther};
  }
}

// The builtin inputs for which Vulkan promises what WGSL does.
BuiltinValue BuiltinOf(uint32_t builtin, TypeId type) {
  if (type == kU32 && builtin == SpvBuiltInLocalInvocationIndex) {
    return BuiltinValue::kLocalInvocationIndex;
  }
  if (type == kU32 && builtin == SpvBuiltInSubgroupSize) return BuiltinValue::kSubgroupSize;
  if (type == kU32 && builtin == SpvBuiltInNumSubgroups) return BuiltinValue::kNumSubgroups;
  if (type == kU32 && builtin == SpvBuiltInSubgroupLocalInvocationId) {
    return BuiltinValue::kSubgroupInvocationId;
  }
  if (type != VectorOf(kU32, 3)) return BuiltinValue::kNone;
  switch (builtin) {
    case SpvBuiltInLocalInvocationId: return BuiltinValue::kLocalInvocationId;
    case SpvBuiltInGlobalInvocationId: return BuiltinValue::kGlobalInvocationId;
    case SpvBuiltInWorkgroupId: return BuiltinValue::kWorkgroupId;
    case SpvBuiltInNumWorkgroups: return BuiltinValue::kNumWorkgroups;
    default: return BuiltinValue::kNone;
  }
}

// Whether a builtin input stays the same throughout an invocation unless it is marked Volatile. The
// core's do, but for HelperInvocation. Of an extension's we know that only for those listed.
bool IsSteady(uint32_t builtin) {
  constexpr uint32_t kFirstOfExtensions = 4096;
  switch (builtin) {
    case SpvBuiltInHelperInvocation: return false;
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInViewIndex:
    case SpvBuiltInLaunchIdKHR:
    case SpvBuiltInLaunchSizeKHR: return true;
    default: return builtin < kFirstOfExtensions;
  }
}

std::string Numbered(std::string stem, uint32_t number) { return stem += std::to_string(number); }

class GlobalReader {
 public:
  explicit GlobalReader(ReaderState& state)
      : state_(state), module_(state.module), types_(state.module.types()), lifter_(state) {}

  void Read() {
    for (const Instruction inst : Instructions(state_.binary.section(kCapabilities))) {
      if (inst.opcode() == SpvOpCapability) ReadCapability(inst);
    }
    const Binary& binary = state_.binary;
    for (const Instruction inst :
         Instructions(binary.Between(binary.first_global(), binary.code_offset()))) {
      if (!state_.ok()) return;
      if (inst.opcode() == SpvOpTypeForwardPointer) ReadForwardPointer(inst);
      const Definition& definition = binary.DefinedBy(inst);
      if (definition.is_type) ReadType(inst);
      if (definition.has_type) ReadValue(inst);
    }
  }

 private:
  void ReadCapability(Instruction inst) {
    switch (inst[1]) {
      case SpvCapabilityVariablePointers: variable_workgroup_ = true; [[fallthrough]];
      case SpvCapabilityVariablePointersStorageBuffer: variable_storage_ = true; break;
      case SpvCapabilityKernel:
      case SpvCapabilityAddresses:
        state_.Fail(inst, "this is an OpenCL kernel, and only shaders are read");
        break;
      default: break;
    }
  }

  // --- Types. One that the IR has no form for is opaque.

  void Declare(uint32_t id, TypeId type, uint16_t marks) {
    if (!type) type = types_.Intern({.kind = TypeKind::kOpaque, .identity = id});
    state_[id].type = type;
    state_.type_marks.Set(type, state_.type_marks.Get(type) | marks);
    if (state_.context.type_ids.Get(type) == 0) state_.context.type_ids.Set(type, id);
  }

  void ReadForwardPointer(Instruction inst) {
    if (!state_.binary[inst[1]].is_type) {
      return state_.Fail(inst, "OpTypeForwardPointer names %{}, which is not a type", inst[1]);
    }
    if (!state_[inst[1]].type) Declare(inst[1], {}, 0);
  }

  void ReadType(Instruction inst) {
    if (state_[inst[1]].type || inst.opcode() == SpvOpTypeFunction) return;
    marks_ = state_[inst[1]].marks & kBufferBlock;
    const TypeId type = LiftType(inst);
    if (types_.layout(type).depth > kMaxTypeDepth) {
      return state_.Fail(inst, "types nest deeper than the limit of {}", kMaxTypeDepth);
    }
    Declare(inst[1], type, marks_);
  }

  // The type `id` as a part or a pointee, or none if the IR allows no such part.
  TypeId Part(Instruction whole, uint32_t id) {
    const TypeId type = state_.TypeFor(whole, id);
    marks_ |= state_.type_marks.Get(type) & kInherited;
    return type == kVoid || types_[type].kind == TypeKind::kPointer ? TypeId() : type;
  }

  TypeId LiftType(Instruction inst) {
    const bool is_small = inst[3] >= 2 && inst[3] <= 4;
    switch (inst.opcode()) {
      case SpvOpTypeVoid: return kVoid;
      case SpvOpTypeBool: return kBool;
      case SpvOpTypeInt: return IntType(inst[2], inst[3] != 0);
      case SpvOpTypeFloat:
        if (inst.size() != 3) return {};  // Another encoding than IEEE 754's.
        return inst[2] == 16 ? kF16 : inst[2] == 32 ? kF32 : inst[2] == 64 ? kF64 : TypeId();
      case SpvOpTypeVector: {
        const TypeId lane = Part(inst, inst[2]);
        return IsScalar(lane) && is_small ? VectorOf(lane, inst[3]) : TypeId();
      }
      case SpvOpTypeMatrix: {
        const TypeId column = Part(inst, inst[2]);
        if (!IsVector(column) || types_[ScalarOf(column)].kind != TypeKind::kFloat) return {};
        return is_small ? types_.Matrix(ScalarOf(column), inst[3], LanesOf(column)) : TypeId();
      }
      case SpvOpTypeArray:
      case SpvOpTypeRuntimeArray: return LiftArray(inst);
      case SpvOpTypeStruct: return LiftStruct(inst);
      case SpvOpTypePointer: return LiftPointer(inst);
      case SpvOpTypeImage:
      case SpvOpTypeSampler:
      case SpvOpTypeSampledImage:
      case SpvOpTypeAccelerationStructureKHR: marks_ |= kHandle; return {};
      default: return {};
    }
  }

  TypeId LiftArray(Instruction inst) {
    Type array = {.kind = TypeKind::kArray, .element = Part(inst, inst[2]), .identity = inst[1]};
    marks_ |= state_.type_marks.Get(array.element) & (kBufferBlock | kNonWritable);
    if (inst.opcode() == SpvOpTypeArray) {
      const ValueId length = state_.ValueFor(inst, inst[3]);
      if (module_.type_info(length).kind != TypeKind::kInt) return {};
      if (module_.IsConstant(length)) {
        const int64_t count = module_.int_value(length);
        if (count < 1 || count > INT32_MAX) return {};
        array.count = static_cast<uint32_t>(count);
      } else if (module_[length].block && module_.type_info(length).bits == 32) {
        array.sized_by = length;
      } else {
        return {};
      }
    }
    return array.element ? types_.Intern(array) : TypeId();
  }

  TypeId LiftStruct(Instruction inst) {
    // Leading underscores would mark it as a builtin's result.
    const std::string_view name = state_.NameOf(state_[inst[1]]);
    const size_t start = name.find_first_not_of('_');
    Struct structure = {.name = start == std::string_view::npos ? Numbered("type", inst[1])
                                                                : std::string(name.substr(start)),
                        .spirv_id = inst[1]};
    structure.members.reserve(inst.size() - 2);
    bool liftable = inst.size() > 2;
    uint16_t common = kNonWritable;
    for (uint32_t index = 0; index + 2 < inst.size(); ++index) {
      const MemberInfo member = state_.Member(inst[1], index);
      marks_ |= member.marks & kInherited;
      common &= member.marks;
      const std::string_view given =
          member.name == 0 ? "" : DecodeString(state_.binary.At(member.name).From(3));
      structure.members.push_back({given.empty() ? Numbered("member", index) : std::string(given),
                                   Part(inst, inst[2 + index])});
      liftable &= static_cast<bool>(structure.members.back().type);
    }
    marks_ |= common;
    return liftable ? types_.AddStruct(std::move(structure)) : TypeId();
  }

  // A pointer that may be stored or chosen at run time is opaque, which keeps each of the IR's
  // pointers traceable to its variable. Such pointers reach shared memory only.
  TypeId LiftPointer(Instruction inst) {
    const uint32_t storage_class = inst[2];
    const TypeId pointee = Part(inst, inst[3]);
    marks_ = 0;
    if (!pointee || storage_class == SpvStorageClassPhysicalStorageBuffer ||
        (storage_class == SpvStorageClassStorageBuffer && variable_storage_) ||
        (storage_class == SpvStorageClassWorkgroup && variable_workgroup_)) {
      return {};
    }
    const Memory memory = MemoryOf(storage_class);
    return types_.Pointer(memory.space, pointee, memory.access);
  }

  // --- Values. One that the IR has no form for is a `spirv.pure` without operands.

  void ReadValue(Instruction inst) {
    const TypeId type = state_.TypeFor(inst, inst[1]);
    if (!type || type == kVoid) return;  // Debug information is void.
    IdInfo& info = state_[inst[2]];
    if (const ValueId constant = info.flags == 0 ? LiftConstant(inst, type) : ValueId()) {
      info.value = constant;
      if (module_.origin(constant) == 0) module_.SetOrigin(constant, inst[2]);
      if (inst.opcode() == SpvOpUndef) info.marks |= kMayBeUndefined;
      return;
    }
    if (!IsDefined(inst)) info.marks |= kMayBeUndefined;
    if (inst.opcode() == SpvOpSpecConstantOp && lifter_.LiftSpecConstantOp(inst)) return;
    ValueId value = inst.opcode() == SpvOpVariable ? LiftVariable(inst, type) : ValueId();
    if (!value) value = LiftOverride(inst, type);
    if (!value) {
      value = Carried(inst.opcode()).Emit(state_.builder, Op::kSpirvPure, type);
      info.marks |= kUntraced;
      if ((info.marks & kMayBeUndefined) == 0) module_.SetFlags(value, kDefined);
    }
    state_.Bind(inst, value);
    // GLSL's blocks need no instance name, and then go by their type's in reports.
    const TypeId stored = module_.type_info(value).element;
    if (types_[stored].kind == TypeKind::kStruct && module_.name(value).empty()) {
      module_.SetName(value, ShortName(types_.structure(stored).name));
    }
  }

  // A carried value's parts are not its operands, so the analysis cannot follow them. A literal
  // that is mistaken for an id here only costs trust.
  bool IsDefined(Instruction inst) const {
    const WordSpan arguments = inst.From(3);
    return KeepsValuesDefined(inst.opcode(), arguments) &&
           std::none_of(arguments.begin(), arguments.end(),
                        [&](uint32_t id) { return (state_[id].marks & kMayBeUndefined) != 0; });
  }

  ValueId LiftScalar(Instruction inst, TypeId type) {
    if (!IsScalar(type)) return {};
    if (inst.size() == 3) {
      const uint32_t opcode = inst.opcode();
      if (type != kBool) return {};
      return module_.Bool(opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue);
    }
    if (type == kBool || inst.size() != (types_[type].bits == 64 ? 5U : 4U)) return {};
    const uint64_t bits = uint64_t{inst[4]} << 32 | inst[3];
    if (types_[type].kind == TypeKind::kInt) return module_.Int(type, bits);
    const double number = FloatFromBits(type, bits);
    return std::isfinite(number) ? module_.Float(type, number) : ValueId();
  }

  ValueId LiftConstant(Instruction inst, TypeId type) {
    switch (inst.opcode()) {
      case SpvOpConstantTrue:
      case SpvOpConstantFalse:
      case SpvOpConstant: return LiftScalar(inst, type);
      case SpvOpConstantNull:
        return types_.layout(type).constructible ? module_.Zero(type) : ValueId();
      case SpvOpUndef:
        return types_[type].kind == TypeKind::kPointer ? ValueId() : module_.Undef(type);
      case SpvOpConstantComposite: break;
      default: return {};
    }
    absl::InlinedVector<ValueId, 16> parts;
    for (const uint32_t id : inst.From(3)) {
      const ValueId part = state_.ValueFor(inst, id);
      const TypeId wanted = types_.Part(type, static_cast<uint32_t>(parts.size()));
      if (!module_.IsConstant(part) || module_.type_of(part) != wanted) return {};
      parts.push_back(part);
    }
    if (parts.empty() || parts.size() != types_[type].count) return {};
    return module_.Composite(type, {parts.data(), parts.size()});
  }

  ValueId LiftOverride(Instruction inst, TypeId type) {
    const uint32_t opcode = inst.opcode();
    if (!IsScalar(type) || (opcode != SpvOpSpecConstant && opcode != SpvOpSpecConstantTrue &&
                            opcode != SpvOpSpecConstantFalse)) {
      return {};
    }
    const ValueId value = state_.builder.Override("", type, LiftScalar(inst, type));
    module_.SetAttributes(value, {.id = state_.interfaces[state_[inst[2]].interface].spec_id});
    const InstId use =
        Carried(SpvOpCopyObject).Value(value).Emit(state_.builder, Op::kSpirvPure, type);
    state_.context.overrides.push_back({inst[2], use});
    return value;
  }

  Memory MemoryOfVariable(const IdInfo& info, const Type& pointer) const {
    const uint16_t marks = info.marks | state_.type_marks.Get(pointer.element);
    const std::optional<uint32_t> builtin = state_.interfaces[info.interface].builtin;
    const bool changes = (marks & kVolatile) != 0 || (builtin && !IsSteady(*builtin));
    if (pointer.space == AddressSpace::kStorage ||
        (pointer.space == AddressSpace::kUniform && (marks & kBufferBlock) != 0)) {
      const bool read_only = (marks & kNonWritable) != 0 && !changes;
      return {AddressSpace::kStorage, read_only ? Access::kRead : Access::kReadWrite};
    }
    // What is volatile about an image is its texels.
    if (changes && pointer.access == Access::kRead && (marks & kHandle) == 0) {
      return {AddressSpace::kOther};
    }
    return {pointer.space, pointer.access};
  }

  ValueId LiftVariable(Instruction inst, TypeId type) {
    const Type pointer = types_[type];
    IdInfo& info = state_[inst[2]];
    if (pointer.kind != TypeKind::kPointer) return {};
    if (pointer.space == AddressSpace::kFunction ||
        inst[3] != state_.binary.At(state_.binary[inst[1]].offset)[2]) {
      state_.Fail(inst, "OpVariable has the wrong storage class for its place or its type");
      return {};
    }
    // Another module may write an imported or exported variable.
    if ((info.marks & kLinked) != 0 && pointer.space == AddressSpace::kPrivate) return {};
    const Memory memory = MemoryOfVariable(info, pointer);
    if (memory.space != pointer.space || memory.access != pointer.access) {
      type = types_.Pointer(memory.space, pointer.element, memory.access);
    }
    const ValueId variable = module_.AppendInst(Module::root(), Op::kVar, type, {});
    if (info.interface != 0) {
      const Interface& interface = state_.interfaces[info.interface];
      Attributes attributes = {.group = interface.group, .binding = interface.binding};
      if (interface.builtin && memory.space == AddressSpace::kIn) {
        attributes.builtin = BuiltinOf(*interface.builtin, pointer.element);
      }
      module_.SetAttributes(variable, attributes);
    }
    if (inst.size() > 4 && memory.space == AddressSpace::kPrivate) {
      const ValueId initializer = state_.ValueFor(inst, inst[4]);
      if (module_.IsConstant(initializer) && module_.type_of(initializer) == pointer.element) {
        module_.AddOperand(variable, initializer);
      }
    }
    return variable;
  }

  ReaderState& state_;
  Module& module_;
  Types& types_;
  Lifter lifter_;
  uint16_t marks_ = 0;  // Of the type being read.
  bool variable_storage_ = false;
  bool variable_workgroup_ = false;
};

}  // namespace

void ReadGlobals(ReaderState& state) { GlobalReader(state).Read(); }

}  // namespace loopguard::spirv
