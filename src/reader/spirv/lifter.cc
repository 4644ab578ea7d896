// The instructions that become operations of the IR.
#include "src/reader/spirv/lifter.h"

#include <algorithm>
#include <array>

#include "src/ir/types/type_rules.h"
#include "src/spirv/carried.h"

namespace loopguard::spirv {
namespace {

// By opcode, or by number in GLSL.std.450: 1 + the place in kEquivalents, or 0.
constexpr std::array<uint8_t, 256> IndexEquivalents(bool extended) {
  std::array<uint8_t, 256> rows = {};
  uint8_t number = 0;
  for (const Equivalent& row : kEquivalents) {
    ++number;
    if (extended == (row.opcode == SpvOpExtInst)) rows[extended ? row.glsl : row.opcode] = number;
  }
  return rows;
}

constexpr auto kRowOfOpcode = IndexEquivalents(false);
constexpr auto kRowOfGlsl = IndexEquivalents(true);

const Equivalent* FindRow(const std::array<uint8_t, 256>& rows, uint32_t key) {
  return key < rows.size() && rows[key] != 0 ? &kEquivalents[rows[key] - 1] : nullptr;
}

bool IsIntegral(const Types& types, TypeId type) {
  return IsScalarOrVector(type) && IsInteger(DomainOf(types, type));
}

// Whether the types are the same, or differ in signedness alone.
bool SameBits(const Types& types, TypeId a, TypeId b) {
  return a == b || (IsIntegral(types, a) && IsIntegral(types, b) && LanesOf(a) == LanesOf(b) &&
                    types[a].bits == types[b].bits);
}

TypeId WithSign(const Types& types, TypeId type, bool is_signed) {
  return ShapedLike(IntType(types[type].bits, is_signed), type);
}

// SPIR-V leaves a clamp undefined if its limits cross. The analysis allows for that in integers.
bool LimitsAreOrdered(const Module& module, ValueId low, ValueId high) {
  if (!module.IsConstant(low) || !module.IsConstant(high)) return false;
  const TypeId type = module.type_of(low);
  for (uint32_t lane = 0; lane < LanesOf(type); ++lane) {
    const auto at = [&](ValueId limit) {
      return module.float_value(IsVector(type) ? module.part(limit, lane) : limit);
    };
    if (at(low) > at(high)) return false;
  }
  return true;
}

// The part of `whole` that `index` picks, or none if the IR could not say so.
TypeId PartAt(const Module& module, TypeId whole, ValueId index) {
  const Type& type = module.types()[whole];
  if (module.type_of(index) != kU32 && module.type_of(index) != kI32) return {};
  if (!module.IsConstant(index)) {
    return type.kind == TypeKind::kStruct ? TypeId() : module.types().Part(whole, 0);
  }
  const int64_t at = module.int_value(index);
  if (at < 0 || (type.count != 0 && at >= type.count)) return {};
  return module.types().Part(whole, static_cast<uint32_t>(at));
}

// Whether a type is a struct of a few scalars, vectors and such structs, as an iterator or a Rust
// `Option` is.
bool IsRecord(const Types& types, TypeId type, uint32_t depth = 3) {
  constexpr uint32_t kMaxMembers = 8;
  if (types[type].kind != TypeKind::kStruct || depth == 0) return false;
  const std::vector<Member>& members = types.structure(type).members;
  return !members.empty() && members.size() <= kMaxMembers &&
         std::ranges::all_of(members, [&](const Member& member) {
           return IsScalarOrVector(member.type) || IsRecord(types, member.type, depth - 1);
         });
}

}  // namespace

void Lifter::Read(Instruction inst) {
  if (!Lift(inst) && state_.ok()) ReadOther(inst);
}

void Lifter::ReadOther(Instruction inst) {
  const OpcodeInfo* info = FindOpcode(inst.opcode());
  if (info == nullptr) return CarryVerbatim(inst, Op::kSpirvUnknown);
  const uint32_t opcode = inst.opcode();
  if (info->category == Category::kType || opcode == SpvOpFunction || opcode == SpvOpPhi ||
      opcode == SpvOpFunctionParameter ||
      (info->category == Category::kDeclaration && opcode != SpvOpExtInst)) {
    return state_.Fail(inst, "{} is out of place", info->name);
  }
  Carry(inst, EffectOf(inst, *info));
}

bool Lifter::Lift(Instruction inst) {
  switch (inst.opcode()) {
    case SpvOpNop: return true;
    case SpvOpNoLine:
    case SpvOpLine: ReadLine(inst); return true;
    case SpvOpVariable: ReadVariable(inst); return true;
    case SpvOpUndef: {
      const TypeId type = ResultType(inst);
      if (!type || type == kVoid || module_.types()[type].kind == TypeKind::kPointer) return false;
      state_[inst[2]].value = module_.Undef(type);
      return true;
    }
    case SpvOpDemoteToHelperInvocation: Emit(Op::kDiscard, kVoid, {}); return true;
    case SpvOpCopyObject: return LiftCopy(inst);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return LiftAccessChain(inst);
    case SpvOpLoad: return LiftLoad(inst);
    case SpvOpStore: return LiftStore(inst);
    case SpvOpFunctionCall: return LiftCall(inst);
    case SpvOpExtInst: return LiftExtended(inst);
    default: return LiftComputation(inst, inst.opcode(), inst.From(3));
  }
}

bool Lifter::LiftSpecConstantOp(Instruction inst) {
  return LiftComputation(inst, inst[3], inst.From(4));
}

// The IR has no pointer to a lane, so one that is not just loaded or stored is carried.
ValueId Lifter::PointToLane(uint32_t id) {
  const ValueId value = state_[id].value;
  const ValueId lane = state_[id].lane;
  const Type vector = module_.type_info(value);
  const TypeId type =
      module_.types().Pointer(vector.space, ScalarOf(vector.element), vector.access);
  const InstId pointer =
      Carried(SpvOpAccessChain).Value(value).Value(lane).Emit(builder_, Op::kSpirvPure, type);
  state_.Bind(state_.binary.At(state_.binary[id].offset), pointer);
  state_[id].value = value;
  state_[id].name = 0;  // A long name is not worth storing for each use.
  return pointer;
}

std::span<ValueId> Lifter::Operands(size_t count) {
  if (count <= few_operands_.size()) return std::span(few_operands_).first(count);
  many_operands_.resize(count);
  return many_operands_;
}

std::span<ValueId> Lifter::Gather(Instruction user, WordSpan ids) {
  const std::span<ValueId> values = Operands(ids.size());
  for (size_t at = 0; at < ids.size(); ++at) {
    values[at] = Plain(user, ids[at]);
    if (!values[at]) return {};
  }
  return values;
}

// The reader only ever appends to a block.
[[gnu::always_inline]] inline InstId Lifter::Emit(Op op, TypeId type, ValueList operands,
                                                  uint32_t aux) {
  return module_.AppendInst(builder_.block(), op, type, operands.span(), aux);
}

[[gnu::always_inline]] inline bool Lifter::Define(Instruction inst, Op op, TypeId type,
                                                  ValueList operands, uint32_t aux) {
  state_.Bind(inst, Emit(op, type, operands, aux));
  return true;
}

ValueId Lifter::Index(uint32_t index) {
  if (index >= lane_indices_.size()) return module_.U32(index);
  if (!lane_indices_[index]) lane_indices_[index] = module_.U32(index);
  return lane_indices_[index];
}

ValueId Lifter::Recast(ValueId value, TypeId type) {
  if (module_.type_of(value) == type) return value;
  if (module_.IsConstant(value)) {
    if (IsScalar(type)) return module_.Int(type, module_.bits(value));
    std::array<ValueId, 4> lanes;
    for (uint32_t lane = 0; lane < LanesOf(type); ++lane) {
      lanes[lane] = module_.Int(ScalarOf(type), module_.bits(module_.part(value, lane)));
    }
    return module_.Composite(type, Values(lanes).first(LanesOf(type)));
  }
  const ValueId cast = builder_.Bitcast(type, value);
  module_.SetOrigin(cast, kImpliedCast);
  return cast;
}

// --- Computations.

bool Lifter::LiftComputation(Instruction inst, uint32_t opcode, WordSpan arguments) {
  switch (opcode) {
    case SpvOpSConvert:
    case SpvOpUConvert:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpBitcast: return LiftConvert(inst, opcode, arguments);
    case SpvOpSelect: return LiftSelect(inst, arguments);
    case SpvOpCompositeExtract: return LiftExtract(inst, arguments);
    case SpvOpVectorShuffle: return LiftShuffle(inst, arguments);
    case SpvOpCompositeConstruct: return LiftConstruct(inst, arguments);
    case SpvOpCompositeInsert: return LiftInsert(inst, arguments);
    default: break;
  }
  const Equivalent* row = FindRow(kRowOfOpcode, opcode);
  return row != nullptr && LiftOperator(inst, *row, arguments);
}

bool Lifter::LiftOperator(Instruction inst, const Equivalent& row, WordSpan arguments) {
  const Types& types = module_.types();
  const TypeId result = ResultType(inst);
  if (arguments.size() > 3) return false;
  const std::span<ValueId> operands = Gather(inst, arguments);
  if (operands.empty()) return false;
  TypeId type = module_.type_of(operands[0]);
  if (!IsScalarOrVector(type) || !IsScalarOrVector(result)) return false;
  const Domain domain = DomainOf(types, type);
  if (IsInteger(row.domain) ? !IsInteger(domain) : domain != row.domain) return false;

  const bool compares = IsComparison(row.op) || row.op == Op::kAll || row.op == Op::kAny;
  if (row.domain == Domain::kInteger) {
    // Either sign will do. A constant is the cheapest to recast.
    const ValueId leader = operands[module_.IsConstant(operands[0]) ? operands.size() - 1 : 0];
    type = WithSign(types, type, types[compares ? module_.type_of(leader) : result].is_signed);
  } else if (IsInteger(row.domain)) {
    type = WithSign(types, type, row.domain == Domain::kSigned);
  }
  std::array<TypeId, 3> wanted = {type, type, type};
  if (row.op == Op::kShiftLeft || row.op == Op::kShiftRight) wanted[1] = ShapedLike(kU32, type);
  for (size_t at = 0; at < operands.size(); ++at) {
    if (!SameBits(types, module_.type_of(operands[at]), wanted[at])) return false;
  }
  const TypeId computed = compares ? result : type;
  if (!SameBits(types, computed, result) ||
      !HasOverload(types, row.op, std::span(wanted).first(operands.size()), computed) ||
      (row.glsl == GLSLstd450FClamp && !LimitsAreOrdered(module_, operands[1], operands[2]))) {
    return false;
  }
  for (size_t at = 0; at < operands.size(); ++at) {
    if (module_.type_of(operands[at]) != wanted[at])
      operands[at] = Recast(operands[at], wanted[at]);
  }
  Define(inst, row.op, computed, operands);
  if (computed != result) {
    const ValueId cast = builder_.Bitcast(result, state_[inst[2]].value);
    state_[inst[2]].value = cast;
    if (builder_.block() == Module::root()) module_.SetOrigin(cast, inst[2]);
  }
  return true;
}

bool Lifter::LiftConvert(Instruction inst, uint32_t opcode, WordSpan arguments) {
  const Types& types = module_.types();
  const TypeId result = ResultType(inst);
  const ValueId value = arguments.size() == 1 ? Plain(inst, arguments[0]) : ValueId();
  const TypeId source = module_.type_of(value);
  if (!IsIntegral(types, source) || !IsScalarOrVector(result)) return false;
  if (opcode == SpvOpBitcast) {
    return SameBits(types, source, result) && Define(inst, Op::kBitcast, result, {value});
  }
  const bool to_float = opcode == SpvOpConvertSToF || opcode == SpvOpConvertUToF;
  const Domain domain = DomainOf(types, result);
  if (LanesOf(source) != LanesOf(result) || SameBits(types, source, result) ||
      (to_float ? domain != Domain::kFloat : !IsInteger(domain))) {
    return false;
  }
  const bool is_signed = opcode == SpvOpSConvert || opcode == SpvOpConvertSToF;
  return Define(inst, Op::kConvert, result, {Recast(value, WithSign(types, source, is_signed))});
}

bool Lifter::LiftSelect(Instruction inst, WordSpan arguments) {
  const TypeId result = ResultType(inst);
  if (!IsScalarOrVector(result) || arguments.size() != 3) return false;
  const std::span<ValueId> operands = Gather(inst, arguments);
  if (operands.empty()) return false;
  std::reverse(operands.begin(), operands.end());
  const std::array types = {module_.type_of(operands[0]), module_.type_of(operands[1]),
                            module_.type_of(operands[2])};
  return HasOverload(module_.types(), Op::kSelect, types, result) &&
         Define(inst, Op::kSelect, result, operands);
}

bool Lifter::LiftExtract(Instruction inst, WordSpan arguments) {
  const ValueId whole = arguments.size() >= 2 ? Plain(inst, arguments[0]) : ValueId();
  if (!whole) return false;
  const Types& types = module_.types();
  TypeId type = module_.type_of(whole);
  if ((state_.type_marks.Get(type) & kRelaxed) != 0) state_[inst[2]].marks |= kRelaxed;
  const std::span<ValueId> operands = Operands(arguments.size());
  operands[0] = whole;
  for (size_t at = 1; at < arguments.size(); ++at) {
    const uint32_t count = types[type].count;
    if (count == 0) return false;
    operands[at] = Index(arguments[at]);
    type = arguments[at] < count ? types.Part(type, arguments[at]) : TypeId();
  }
  return type && type == ResultType(inst) && Define(inst, Op::kAccess, type, operands);
}

bool Lifter::LiftShuffle(Instruction inst, WordSpan arguments) {
  const TypeId result = ResultType(inst);
  if (!IsVector(result) || arguments.size() != 2 + LanesOf(result)) return false;
  const ValueId vector = Plain(inst, arguments[0]);
  const TypeId source = module_.type_of(vector);
  if (!IsVector(source) || ScalarOf(source) != ScalarOf(result)) return false;
  Lanes lanes;
  for (uint32_t at = 0; at < LanesOf(result); ++at) {
    if (arguments[2 + at] >= LanesOf(source)) return false;
    lanes.Set(at, arguments[2 + at]);
  }
  return Define(inst, Op::kSwizzle, result, {vector}, lanes.packed);
}

bool Lifter::LiftConstruct(Instruction inst, WordSpan arguments) {
  const TypeId result = ResultType(inst);
  const Types& types = module_.types();
  if (IsRecord(types, result) && arguments.size() == types[result].count) {
    const std::span<ValueId> members = Gather(inst, arguments);
    for (uint32_t at = 0; at < members.size(); ++at) {
      if (module_.type_of(members[at]) != types.Part(result, at)) return false;
    }
    return !members.empty() && Define(inst, Op::kConstruct, result, members);
  }
  if (!IsVector(result) || arguments.size() < 2) return false;
  const std::span<ValueId> operands = Gather(inst, arguments);
  uint32_t lanes = 0;
  for (const ValueId part : operands) {
    if (ScalarOf(module_.type_of(part)) != ScalarOf(result)) return false;
    lanes += LanesOf(module_.type_of(part));
  }
  return lanes == LanesOf(result) && Define(inst, Op::kConstruct, result, operands);
}

// The IR cannot insert, so the whole is put together again. That is worth it only for what may hold
// a counter.
bool Lifter::LiftInsert(Instruction inst, WordSpan arguments) {
  const Types& types = module_.types();
  const TypeId result = ResultType(inst);
  if (arguments.size() < 3 || builder_.block() == Module::root() ||
      !(IsRecord(types, result) || IsIntegral(types, result))) {
    return false;
  }
  const ValueId part = Plain(inst, arguments[0]);
  const ValueId whole = Plain(inst, arguments[1]);
  TypeId type = result;
  for (const uint32_t index : arguments.subspan(2)) {
    if (IsScalar(type) || index >= types[type].count) return false;
    type = types.Part(type, index);
  }
  if (module_.type_of(part) != type || module_.type_of(whole) != result) return false;
  state_.Bind(inst, WithPart(whole, arguments.subspan(2), part));
  return true;
}

ValueId Lifter::WithPart(ValueId whole, WordSpan path, ValueId part) {
  if (path.empty()) return part;
  const TypeId type = module_.type_of(whole);
  std::vector<ValueId> parts(module_.types()[type].count);
  for (uint32_t at = 0; at < parts.size(); ++at) {
    if (at != path[0] || path.size() > 1) {
      parts[at] = Emit(Op::kAccess, module_.types().Part(type, at), {whole, Index(at)});
    }
    if (at == path[0]) parts[at] = WithPart(parts[at], path.subspan(1), part);
  }
  return Emit(Op::kConstruct, type, std::span(parts));
}

bool Lifter::LiftExtended(Instruction inst) {
  const InstructionSet set = state_[inst[3]].set;
  if (set == InstructionSet::kShaderDebugInfo || set == InstructionSet::kOtherDebugInfo) {
    CarryDebugInfo(inst);
    return true;
  }
  const Equivalent* row = set == InstructionSet::kGlsl ? FindRow(kRowOfGlsl, inst[4]) : nullptr;
  return row != nullptr && LiftOperator(inst, *row, inst.From(5));
}

bool Lifter::LiftCopy(Instruction inst) {
  const ValueId value = inst.size() == 4 ? Plain(inst, inst[3]) : ValueId();
  if (!value) return false;
  const TypeId type = module_.type_of(value);
  const Type& declared = module_.types()[ResultType(inst)];
  if (declared.kind == TypeKind::kPointer) {
    const Type& pointer = module_.types()[type];
    if (pointer.kind != TypeKind::kPointer || pointer.element != declared.element) return false;
    state_[inst[2]].marks |= state_[inst[3]].marks & (kRelaxed | kUntraced);
  } else if (type != ResultType(inst)) {
    return false;
  }
  return Define(inst, Op::kLet, type, {value});
}

// --- Memory and calls.

void Lifter::ReadVariable(Instruction inst) {
  const TypeId type = ResultType(inst);
  const Type pointer = module_.types()[type];
  if (pointer.kind != TypeKind::kPointer || pointer.space != AddressSpace::kFunction ||
      inst[3] != SpvStorageClassFunction || state_.binary[inst[2]].index != 0) {
    return state_.Fail(inst, "OpVariable has the wrong type, storage class or block");
  }
  const ValueId initializer = inst.size() == 5 ? Plain(inst, inst[4]) : ValueId();
  if (inst.size() > 4 && module_.type_of(initializer) != pointer.element) {
    return state_.Fail(inst, "the initializer does not have the variable's type");
  }
  Define(inst, Op::kVar, type, Values(&initializer, initializer ? 1 : 0));
  if ((state_.type_marks.Get(pointer.element) & kRelaxed) != 0) {
    module_.SetFlags(state_[inst[2]].value, kRelaxedPrecision);
  }
}

const IdInfo* Lifter::TracedPointer(Instruction user, uint32_t id) {
  const IdInfo& info = state_.OperandFor(user, id);
  const bool is_pointer = module_.type_info(info.value).kind == TypeKind::kPointer;
  return is_pointer && (info.marks & kUntraced) == 0 ? &info : nullptr;
}

bool Lifter::LiftAccessChain(Instruction inst) {
  const IdInfo* base = TracedPointer(inst, inst[3]);
  if (base == nullptr || inst.size() == 4) return false;
  const std::span<ValueId> operands = Gather(inst, inst.From(3));
  if (operands.empty()) return false;
  Types& types = module_.types();
  const Type pointer = module_.type_info(base->value);
  IdInfo& info = state_[inst[2]];
  info.marks |= base->marks & kRelaxed;
  TypeId whole;
  TypeId part = pointer.element;
  for (const ValueId index : operands.subspan(1)) {
    whole = part;
    part = PartAt(module_, whole, index);
    if (!part) return false;
    if (types[whole].kind == TypeKind::kStruct && (state_.type_marks.Get(whole) & kRelaxed) != 0) {
      const auto member = static_cast<uint32_t>(module_.bits(index));
      info.marks |= state_.Member(types.structure(whole).spirv_id, member).marks & kRelaxed;
    }
  }
  const TypeId result = ResultType(inst);
  const Type& declared = types[result];
  if (declared.kind != TypeKind::kPointer || declared.element != part) return false;
  if (!IsVector(whole)) {
    // The decorations of a variable may have put it elsewhere than its storage class says.
    const bool as_declared = declared.space == pointer.space && declared.access == pointer.access;
    const TypeId type = as_declared ? result : types.Pointer(pointer.space, part, pointer.access);
    return Define(inst, Op::kAccess, type, operands);
  }
  // The lane goes with each load and store, where no decoration of the chain could follow it.
  if ((info.marks & kDecorated) != 0) return false;
  info.lane = operands.back();
  info.value = operands.size() == 2
                   ? base->value
                   : Emit(Op::kAccess, types.Pointer(pointer.space, whole, pointer.access),
                          operands.first(operands.size() - 1));
  return true;
}

bool Lifter::LiftLoad(Instruction inst) {
  const IdInfo* pointer = TracedPointer(inst, inst[3]);
  if (pointer == nullptr || inst.size() != 4) return false;  // Memory operands may say Volatile.
  const TypeId pointee = module_.type_info(pointer->value).element;
  const TypeId type = pointer->lane ? ScalarOf(pointee) : pointee;
  if (type != ResultType(inst) || module_.types().layout(type).runtime_sized) return false;
  if ((pointer->marks & kRelaxed) != 0) state_[inst[2]].marks |= kRelaxed;
  return pointer->lane ? Define(inst, Op::kLoadLane, type, {pointer->value, pointer->lane})
                       : Define(inst, Op::kLoad, type, {pointer->value});
}

bool Lifter::LiftStore(Instruction inst) {
  const IdInfo* pointer = TracedPointer(inst, inst[1]);
  if (pointer == nullptr || inst.size() != 3) return false;
  const ValueId value = Plain(inst, inst[2]);
  if (!value) return false;
  const Type& target = module_.type_info(pointer->value);
  if (target.access == Access::kRead) {
    state_.Fail(inst, "OpStore writes to read-only memory");
    return false;
  }
  const TypeId type = pointer->lane ? ScalarOf(target.element) : target.element;
  if (module_.type_of(value) != type || module_.types().layout(type).runtime_sized) return false;
  const InstId store = pointer->lane
                           ? Emit(Op::kStoreLane, kVoid, {pointer->value, pointer->lane, value})
                           : Emit(Op::kStore, kVoid, {pointer->value, value});
  if ((pointer->marks & kRelaxed) != 0) module_.SetFlags(store, kRelaxedPrecision);
  return true;
}

bool Lifter::LiftCall(Instruction inst) {
  const FunctionId callee = state_[inst[3]].function;
  if (!callee) {
    if (state_.binary.OpcodeOf(inst[3]) != SpvOpFunction) {
      state_.Fail(inst, "OpFunctionCall calls %{}, which is not a function", inst[3]);
    }
    return false;
  }
  const std::span<ValueId> arguments = Operands(inst.size() - 4);
  for (size_t at = 0; at < arguments.size(); ++at) arguments[at] = Use(inst, inst[4 + at]);
  const Values params = module_.params(module_[callee].body);
  const TypeId type = ResultType(inst);
  const auto same_type = [&](ValueId a, ValueId b) {
    return module_.type_of(a) == module_.type_of(b);
  };
  if (type != module_[callee].return_type ||
      !std::equal(params.begin(), params.end(), arguments.begin(), arguments.end(), same_type)) {
    state_.Fail(inst, "OpFunctionCall does not fit the signature of %{}", inst[3]);
  } else if (module_[callee].stage != Stage::kNone) {
    state_.Fail(inst, "OpFunctionCall calls the entry point %{}", inst[3]);
  }
  if (!state_.ok()) return false;
  state_[inst[2]].marks |= state_[inst[3]].marks & kRelaxed;
  state_.calls.push_back(builder_.Call(callee, arguments));
  state_.Bind(inst, state_.calls.back());
  if (type == kVoid) state_[inst[2]].value = {};
  return true;
}

}  // namespace loopguard::spirv
