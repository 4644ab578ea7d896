// The instructions that become operations of the IR.
#include "src/reader/spirv/lifter.h"

#include <algorithm>
#include <array>

#include "src/ir/type_rules.h"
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

}  // namespace

void Lifter::Read(Instruction inst) {
  const OpcodeInfo* info = FindOpcode(inst.opcode());
  if (info == nullptr) return CarryVerbatim(inst, Op::kSpirvUnknown);
  if (Lift(inst) || !state_.ok()) return;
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

ValueId Lifter::Use(Instruction user, uint32_t id) {
  const ValueId value = state_.ValueFor(user, id);
  const ValueId lane = state_[id].lane;
  if (!value || !lane) return value;
  // The IR has no pointer to a lane, so one that is not just loaded or stored is carried.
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

bool Lifter::Gather(Instruction user, WordSpan ids) {
  operands_.clear();
  for (const uint32_t id : ids) {
    operands_.push_back(state_.ValueFor(user, id));
    if (!operands_.back() || state_[id].lane) return false;
  }
  return true;
}

bool Lifter::Define(Instruction inst, Op op, TypeId type, uint32_t aux) {
  state_.Bind(inst, builder_.Emit(op, type, operands_, aux));
  return true;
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
    default: break;
  }
  const Equivalent* row = FindRow(kRowOfOpcode, opcode);
  return row != nullptr && LiftOperator(inst, *row, arguments);
}

bool Lifter::LiftOperator(Instruction inst, const Equivalent& row, WordSpan arguments) {
  const Types& types = module_.types();
  const TypeId result = ResultType(inst);
  if (arguments.empty() || arguments.size() > 3 || !Gather(inst, arguments)) return false;
  TypeId type = module_.type_of(operands_[0]);
  if (!IsScalarOrVector(type) || !IsScalarOrVector(result)) return false;
  const Domain domain = DomainOf(types, type);
  if (IsInteger(row.domain) ? !IsInteger(domain) : domain != row.domain) return false;

  const bool compares = IsComparison(row.op) || row.op == Op::kAll || row.op == Op::kAny;
  if (row.domain == Domain::kInteger) {
    // Either sign will do. A constant is the cheapest to recast.
    const ValueId leader = operands_[module_.IsConstant(operands_[0]) ? operands_.size() - 1 : 0];
    type = WithSign(types, type, types[compares ? module_.type_of(leader) : result].is_signed);
  } else if (IsInteger(row.domain)) {
    type = WithSign(types, type, row.domain == Domain::kSigned);
  }
  std::array<TypeId, 3> wanted = {type, type, type};
  if (row.op == Op::kShiftLeft || row.op == Op::kShiftRight) wanted[1] = ShapedLike(kU32, type);
  for (size_t at = 0; at < operands_.size(); ++at) {
    if (!SameBits(types, module_.type_of(operands_[at]), wanted[at])) return false;
  }
  const TypeId computed = compares ? result : type;
  if (!SameBits(types, computed, result) ||
      !HasOverload(types, row.op, std::span(wanted).first(operands_.size()), computed) ||
      (row.glsl == GLSLstd450FClamp && !LimitsAreOrdered(module_, operands_[1], operands_[2]))) {
    return false;
  }
  for (size_t at = 0; at < operands_.size(); ++at)
    operands_[at] = Recast(operands_[at], wanted[at]);
  Define(inst, row.op, computed);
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
  if (arguments.size() != 1 || !Gather(inst, arguments)) return false;
  const TypeId source = module_.type_of(operands_[0]);
  if (!IsIntegral(types, source) || !IsScalarOrVector(result)) return false;
  if (opcode == SpvOpBitcast) {
    return SameBits(types, source, result) && Define(inst, Op::kBitcast, result);
  }
  const bool to_float = opcode == SpvOpConvertSToF || opcode == SpvOpConvertUToF;
  const Domain domain = DomainOf(types, result);
  if (LanesOf(source) != LanesOf(result) || SameBits(types, source, result) ||
      (to_float ? domain != Domain::kFloat : !IsInteger(domain))) {
    return false;
  }
  const bool is_signed = opcode == SpvOpSConvert || opcode == SpvOpConvertSToF;
  operands_[0] = Recast(operands_[0], WithSign(types, source, is_signed));
  return Define(inst, Op::kConvert, result);
}

bool Lifter::LiftSelect(Instruction inst, WordSpan arguments) {
  const TypeId result = ResultType(inst);
  if (!IsScalarOrVector(result) || arguments.size() != 3 || !Gather(inst, arguments)) return false;
  std::reverse(operands_.begin(), operands_.end());
  const std::array types = {module_.type_of(operands_[0]), module_.type_of(operands_[1]),
                            module_.type_of(operands_[2])};
  return HasOverload(module_.types(), Op::kSelect, types, result) &&
         Define(inst, Op::kSelect, result);
}

bool Lifter::LiftExtract(Instruction inst, WordSpan arguments) {
  if (arguments.size() < 2 || !Gather(inst, arguments.first(1))) return false;
  TypeId type = module_.type_of(operands_[0]);
  state_[inst[2]].marks |= state_.type_marks.Get(type) & kRelaxed;
  for (const uint32_t index : arguments.subspan(1)) {
    if (module_.types()[type].count == 0) return false;
    operands_.push_back(module_.U32(index));
    type = PartAt(module_, type, operands_.back());
  }
  return type && type == ResultType(inst) && Define(inst, Op::kAccess, type);
}

bool Lifter::LiftShuffle(Instruction inst, WordSpan arguments) {
  const TypeId result = ResultType(inst);
  if (!IsVector(result) || arguments.size() != 2 + LanesOf(result) ||
      !Gather(inst, arguments.first(1))) {
    return false;
  }
  const TypeId source = module_.type_of(operands_[0]);
  if (!IsVector(source) || ScalarOf(source) != ScalarOf(result)) return false;
  Lanes lanes;
  for (uint32_t at = 0; at < LanesOf(result); ++at) {
    if (arguments[2 + at] >= LanesOf(source)) return false;
    lanes.Set(at, arguments[2 + at]);
  }
  return Define(inst, Op::kSwizzle, result, lanes.packed);
}

bool Lifter::LiftConstruct(Instruction inst, WordSpan arguments) {
  const TypeId result = ResultType(inst);
  if (!IsVector(result) || arguments.size() < 2 || !Gather(inst, arguments)) return false;
  uint32_t lanes = 0;
  for (const ValueId part : operands_) {
    if (ScalarOf(module_.type_of(part)) != ScalarOf(result)) return false;
    lanes += LanesOf(module_.type_of(part));
  }
  return lanes == LanesOf(result) && Define(inst, Op::kConstruct, result);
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
  if (inst.size() != 4 || !Gather(inst, inst.From(3))) return false;
  const TypeId type = module_.type_of(operands_[0]);
  const Type& declared = module_.types()[ResultType(inst)];
  if (declared.kind == TypeKind::kPointer) {
    const Type& pointer = module_.types()[type];
    if (pointer.kind != TypeKind::kPointer || pointer.element != declared.element) return false;
    state_[inst[2]].marks |= state_[inst[3]].marks & (kRelaxed | kUntraced);
  } else if (type != ResultType(inst)) {
    return false;
  }
  return Define(inst, Op::kLet, type);
}

// --- Memory and calls.

void Lifter::ReadVariable(Instruction inst) {
  const TypeId type = ResultType(inst);
  const Type pointer = module_.types()[type];
  if (pointer.kind != TypeKind::kPointer || pointer.space != AddressSpace::kFunction ||
      inst[3] != SpvStorageClassFunction || state_.binary[inst[2]].index != 0) {
    return state_.Fail(inst, "OpVariable has the wrong type, storage class or block");
  }
  if (inst.size() > 5 || !Gather(inst, inst.From(4)) ||
      (!operands_.empty() && module_.type_of(operands_[0]) != pointer.element)) {
    return state_.Fail(inst, "the initializer does not have the variable's type");
  }
  Define(inst, Op::kVar, type);
  if ((state_.type_marks.Get(pointer.element) & kRelaxed) != 0) {
    module_.SetFlags(state_[inst[2]].value, kRelaxedPrecision);
  }
}

const IdInfo* Lifter::TracedPointer(Instruction user, uint32_t id) {
  const ValueId value = state_.ValueFor(user, id);
  const IdInfo& info = state_[id];
  const bool is_pointer = module_.type_info(value).kind == TypeKind::kPointer;
  return is_pointer && (info.marks & kUntraced) == 0 ? &info : nullptr;
}

bool Lifter::LiftAccessChain(Instruction inst) {
  const IdInfo* base = TracedPointer(inst, inst[3]);
  if (base == nullptr || inst.size() == 4 || !Gather(inst, inst.From(3))) return false;
  Types& types = module_.types();
  const Type pointer = module_.type_info(base->value);
  IdInfo& info = state_[inst[2]];
  info.marks |= base->marks & kRelaxed;
  TypeId whole;
  TypeId part = pointer.element;
  for (const ValueId index : Values(operands_).subspan(1)) {
    whole = part;
    part = PartAt(module_, whole, index);
    if (!part) return false;
    if (types[whole].kind == TypeKind::kStruct && (state_.type_marks.Get(whole) & kRelaxed) != 0) {
      const auto member = static_cast<uint32_t>(module_.bits(index));
      info.marks |= state_.Member(types.structure(whole).spirv_id, member).marks & kRelaxed;
    }
  }
  const Type& declared = types[ResultType(inst)];
  if (declared.kind != TypeKind::kPointer || declared.element != part) return false;
  if (!IsVector(whole)) {
    return Define(inst, Op::kAccess, types.Pointer(pointer.space, part, pointer.access));
  }
  // The lane goes with each load and store, where no decoration of the chain could follow it.
  if ((info.marks & kDecorated) != 0) return false;
  info.lane = operands_.back();
  operands_.pop_back();
  info.value = operands_.size() == 1
                   ? base->value
                   : builder_.Emit(Op::kAccess, types.Pointer(pointer.space, whole, pointer.access),
                                   operands_);
  return true;
}

bool Lifter::LiftLoad(Instruction inst) {
  const IdInfo* pointer = TracedPointer(inst, inst[3]);
  if (pointer == nullptr || inst.size() != 4) return false;  // Memory operands may say Volatile.
  const TypeId pointee = module_.type_info(pointer->value).element;
  const TypeId type = pointer->lane ? ScalarOf(pointee) : pointee;
  if (type != ResultType(inst) || module_.types().layout(type).runtime_sized) return false;
  state_[inst[2]].marks |= pointer->marks & kRelaxed;
  operands_ = {pointer->value};
  if (pointer->lane) operands_.push_back(pointer->lane);
  return Define(inst, pointer->lane ? Op::kLoadLane : Op::kLoad, type);
}

bool Lifter::LiftStore(Instruction inst) {
  const IdInfo* pointer = TracedPointer(inst, inst[1]);
  if (pointer == nullptr || inst.size() != 3 || !Gather(inst, inst.From(2))) return false;
  const Type target = module_.type_info(pointer->value);
  if (target.access == Access::kRead) {
    state_.Fail(inst, "OpStore writes to read-only memory");
    return false;
  }
  const ValueId value = operands_[0];
  const TypeId type = pointer->lane ? ScalarOf(target.element) : target.element;
  if (module_.type_of(value) != type || module_.types().layout(type).runtime_sized) return false;
  const InstId store = pointer->lane ? builder_.StoreLane(pointer->value, pointer->lane, value)
                                     : builder_.Store(pointer->value, value);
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
  std::vector<ValueId> arguments;
  for (const uint32_t id : inst.From(4)) arguments.push_back(Use(inst, id));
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
  state_.Bind(inst, builder_.Call(callee, arguments));
  if (type == kVoid) state_[inst[2]].value = {};
  return true;
}

}  // namespace loopguard::spirv
