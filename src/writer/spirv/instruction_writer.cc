#include "src/writer/spirv/instruction_writer.h"

#include <fmt/format.h>

#include <array>

#include "loopguard/ir/walker.h"
#include "src/ir/types/floats.h"
#include "src/spirv/carried.h"

namespace loopguard::spirv {
namespace {

constexpr size_t kDomainCount = static_cast<size_t>(Domain::kInteger);

// For each operation and domain, 1 + its place in kEquivalents, or 0.
constexpr auto kRowOfOperation = [] {
  std::array<std::array<uint8_t, kDomainCount>, kOpCount> rows = {};
  uint8_t number = 0;
  for (const Equivalent& row : kEquivalents) {
    auto& of_op = rows[static_cast<size_t>(row.op)];
    ++number;
    if (row.domain == Domain::kInteger) {
      of_op[static_cast<size_t>(Domain::kSigned)] = number;
      of_op[static_cast<size_t>(Domain::kUnsigned)] = number;
    } else {
      of_op[static_cast<size_t>(row.domain)] = number;
    }
  }
  return rows;
}();

const Equivalent* FindEquivalent(const Module& module, InstId inst) {
  const Values operands = module.operands(inst);
  if (operands.empty()) return nullptr;
  const TypeId first = module.type_of(operands[0]);
  for (const ValueId operand : operands) {
    const TypeId type = module.type_of(operand);
    if (!IsScalarOrVector(type) || LanesOf(type) != LanesOf(first)) return nullptr;
  }
  const auto domain = static_cast<size_t>(DomainOf(module.types(), first));
  const uint8_t row = kRowOfOperation[static_cast<size_t>(module.op(inst))][domain];
  return row == 0 ? nullptr : &kEquivalents[row - 1];
}

// Between numbers of different widths or kinds.
uint32_t ConversionOpcode(Domain from, Domain to) {
  if (from == Domain::kFloat) {
    if (to == Domain::kFloat) return SpvOpFConvert;
    return to == Domain::kSigned ? SpvOpConvertFToS : SpvOpConvertFToU;
  }
  if (to == Domain::kFloat) return from == Domain::kSigned ? SpvOpConvertSToF : SpvOpConvertUToF;
  return from == Domain::kSigned ? SpvOpSConvert : SpvOpUConvert;
}

bool IsCarried(Op op) { return Has(op, kForeign) || op == Op::kTerminate; }

}  // namespace

InstructionWriter::InstructionWriter(const Module& module, SpirvContext& context,
                                     Declarations& declarations, IdTable& ids)
    : module_(module),
      context_(context),
      declarations_(declarations),
      ids_(ids),
      function_ids_(module.function_bound()),
      pointer_types_(module.inst_bound()),
      sign_matters_(module.inst_bound()) {}

void InstructionWriter::Refuse(std::string_view message) {
  if (status_.ok()) status_ = absl::UnimplementedError(std::string(message));
}

void InstructionWriter::Start(FunctionId function) {
  code_.clear();
  variables_.clear();
  progress_ = 0;
  ForEachInst(module_, module_[function].body, [&](InstId inst) { LookAhead(inst); });
}

void InstructionWriter::LookAhead(InstId inst) {
  if (IsCarried(module_.op(inst)) && module_[inst].aux != 0 &&
      CarriedView(module_, inst).Is(kVerbatim)) {
    PinOperands(inst);
  }
  for (const ValueId operand : module_.operands(inst)) {
    if (IsImpliedCast(operand) && !IgnoresSignedness(inst)) sign_matters_[operand] = 1;
  }
}

void InstructionWriter::PinOperands(InstId inst) {
  const CarriedView carried(module_, inst);
  for (size_t at = 0; at < carried.operands().size(); ++at) {
    const ValueId value = carried.operands()[at];
    const uint32_t id = carried.arguments()[carried.places()[at]];
    if (module_[value].block == Module::root() && module_.origin(value) == id) continue;
    const auto [found, added] = pins_.try_emplace(id, Pin{.value = value});
    Pin& pin = found->second;
    if (added) {
      const BlockId block = module_.DefiningBlock(value);
      pin.needs_copy = !block || block == Module::root() || !ids_.Reserve(id, value);
      ids_.Withhold(id);
    }
    // One id has one definition, and a copy made for one user need not dominate the next.
    if (pin.value != value || (pin.needs_copy && !added)) {
      Refuse(fmt::format(
          "cannot change this function: opcode {} is unknown here, and may use %{}, which would "
          "need a new id",
          carried.opcode(), id));
    }
  }
}

bool InstructionWriter::IsImpliedCast(ValueId value) const {
  return module_.op(value) == Op::kBitcast && module_.origin(value) == kImpliedCast;
}

bool InstructionWriter::IgnoresSignedness(InstId inst) const {
  if (module_.op(inst) == Op::kConvert) return ScalarOf(module_.type_of(inst)) != kBool;
  const Equivalent* row = FindEquivalent(module_, inst);
  return row != nullptr && row->opcode != SpvOpUDiv && row->opcode != SpvOpUMod;
}

uint32_t InstructionWriter::Use(ValueId value) {
  const uint32_t id = ids_.Of(value);
  if (id == 0) Refuse(fmt::format("a `{}` has no SPIR-V declaration", Spelling(module_.op(value))));
  return id;
}

uint32_t InstructionWriter::UseEitherSign(ValueId value) {
  return Use(IsImpliedCast(value) ? UnaryView(module_, value).operand() : value);
}

const Words& InstructionWriter::UseAll(Values values) {
  scratch_.clear();
  for (const ValueId value : values) scratch_.push_back(Use(value));
  return scratch_;
}

uint32_t InstructionWriter::TypeOf(ValueId value) {
  if (module_.type_info(value).kind == TypeKind::kPointer) {
    if (pointer_types_[value] != 0) return pointer_types_[value];
    const auto found = context_.pointer_types.find(module_.origin(value));
    if (found != context_.pointer_types.end()) return found->second;
  }
  const uint32_t id = declarations_.Type(module_.type_of(value));
  if (id == 0) {
    Refuse(fmt::format("the type {} has no SPIR-V declaration",
                       module_.types().Name(module_.type_of(value))));
  }
  return id;
}

uint32_t InstructionWriter::FunctionIdOf(FunctionId function) {
  uint32_t& id = function_ids_[function];
  if (id == 0) id = module_[function].spirv_id;
  if (id == 0) {
    id = context_.NewId();
    ids_.Name(id, module_[function].name);
  }
  return id;
}

void InstructionWriter::Define(InstId inst, uint32_t opcode, std::initializer_list<uint32_t> head,
                               WordSpan tail) {
  absl::InlinedVector<uint32_t, 16> operands(head);
  operands.insert(operands.end(), tail.begin(), tail.end());
  const uint32_t type = TypeOf(inst);
  Append(code_, opcode, {type, ids_.Define(inst)}, {operands.data(), operands.size()});
}

uint32_t InstructionWriter::Temporary(uint32_t opcode, uint32_t type, WordSpan operands) {
  const uint32_t id = context_.NewId();
  Append(code_, opcode, {type, id}, operands);
  return id;
}

void InstructionWriter::Write(InstId inst) {
  const Op op = module_.op(inst);
  if (IsCarried(op)) return WriteCarried(inst);
  switch (op) {
    case Op::kPhony: return;
    case Op::kDiscard: return Append(code_, SpvOpDemoteToHelperInvocation, {});
    case Op::kVar: return WriteVar({module_, inst});
    case Op::kLet: return WriteLet(inst);
    case Op::kAccess: return WriteAccess({module_, inst});
    case Op::kSwizzle: return WriteSwizzle({module_, inst});
    case Op::kLoad:
    case Op::kStore:
    case Op::kLoadLane:
    case Op::kStoreLane: return WriteMemory({module_, inst});
    case Op::kForwardProgress: return WriteForwardProgress();
    case Op::kConstruct: return WriteConstruct(inst);
    case Op::kConvert: return WriteConvert(inst);
    case Op::kSelect: return WriteSelect(inst);
    case Op::kCall: {
      const CallView call(module_, inst);
      const uint32_t callee = FunctionIdOf(call.callee());
      return Define(inst, SpvOpFunctionCall, {callee}, UseAll(call.arguments()));
    }
    case Op::kBitcast: {
      const ValueId operand = UnaryView(module_, inst).operand();
      if (IsImpliedCast(inst) && sign_matters_[inst] == 0) return;
      if (module_.type_of(operand) == module_.type_of(inst)) return WriteLet(inst);
      return Define(inst, SpvOpBitcast, {Use(operand)});
    }
    default: return WriteOperator(inst);
  }
}

void InstructionWriter::WriteOperator(InstId inst) {
  const Op op = module_.op(inst);
  const Equivalent* row = FindEquivalent(module_, inst);
  const bool reduces = op == Op::kAll || op == Op::kAny;
  if ((reduces && module_.type_of(module_.operands(inst)[0]) == kBool) ||
      (op == Op::kAbs && row == nullptr)) {
    return WriteLet(inst);  // Of one bool, or of an unsigned number.
  }
  if (row == nullptr) {
    return Refuse(fmt::format("this `{}` has not been lowered to SPIR-V", Spelling(op)));
  }
  const bool either_sign = IgnoresSignedness(inst);
  scratch_.clear();
  for (const ValueId operand : module_.operands(inst)) {
    scratch_.push_back(either_sign ? UseEitherSign(operand) : Use(operand));
  }
  if (row->opcode != SpvOpExtInst) return Define(inst, row->opcode, {}, scratch_);
  if (glsl_ == 0) glsl_ = declarations_.Import("GLSL.std.450");
  Define(inst, SpvOpExtInst, {glsl_, row->glsl}, scratch_);
}

void InstructionWriter::WriteSelect(InstId inst) {
  const Values operands = module_.operands(inst);
  const TypeId type = module_.type_of(inst);
  uint32_t condition = Use(operands[2]);
  if (IsVector(type) && module_.type_of(operands[2]) == kBool && context_.version < Version(1, 4)) {
    condition = Temporary(SpvOpCompositeConstruct, declarations_.Type(ShapedLike(kBool, type)),
                          Words(LanesOf(type), condition));
  }
  Define(inst, SpvOpSelect, {condition, Use(operands[1]), Use(operands[0])});
}

void InstructionWriter::WriteConvert(InstId inst) {
  const ValueId operand = UnaryView(module_, inst).operand();
  const TypeId source = module_.type_of(operand);
  const TypeId target = module_.type_of(inst);
  if (!IsScalarOrVector(target)) return Refuse("this `convert` has not been lowered to SPIR-V");
  const Types& types = module_.types();
  const Domain from = DomainOf(types, source);
  const Domain to = DomainOf(types, target);
  const auto splat = [&](TypeId type, uint64_t bits) {
    const uint32_t lane = declarations_.Scalar(ScalarOf(type), bits);
    if (IsScalar(type)) return lane;
    return Temporary(SpvOpCompositeConstruct, declarations_.Type(type), Words(LanesOf(type), lane));
  };
  if (source == target) return Define(inst, SpvOpCopyObject, {Use(operand)});
  if (to == Domain::kBool) {
    const uint32_t opcode = from == Domain::kFloat ? SpvOpFUnordNotEqual : SpvOpINotEqual;
    return Define(inst, opcode, {Use(operand), splat(source, 0)});
  }
  if (from == Domain::kBool) {
    const uint64_t one = to == Domain::kFloat ? FloatToBits(ScalarOf(target), 1) : 1;
    return Define(inst, SpvOpSelect, {Use(operand), splat(target, one), splat(target, 0)});
  }
  const uint32_t value = UseEitherSign(operand);
  const uint32_t opcode = ConversionOpcode(from, to);
  if (IsInteger(from) && IsInteger(to) && types[source].bits == types[target].bits) {
    Define(inst, SpvOpBitcast, {value});
  } else if (opcode == SpvOpUConvert && to == Domain::kSigned) {  // Its result must be unsigned.
    const TypeId wide = ShapedLike(IntType(types[target].bits, false), target);
    Define(inst, SpvOpBitcast, {Temporary(opcode, declarations_.Type(wide), {&value, 1})});
  } else {
    Define(inst, opcode, {value});
  }
}

void InstructionWriter::WriteConstruct(InstId inst) {
  const Values parts = module_.operands(inst);
  const TypeId type = module_.type_of(inst);
  if (parts.empty()) return Define(inst, SpvOpCopyObject, {declarations_.Null(type)});
  if (module_.type_of(parts[0]) == type) return WriteLet(inst);
  UseAll(parts);
  if (IsVector(type) && parts.size() == 1) scratch_.resize(LanesOf(type), Use(parts[0]));
  Define(inst, SpvOpCompositeConstruct, {}, scratch_);
}

void InstructionWriter::WriteSwizzle(SwizzleView swizzle) {
  const uint32_t vector = Use(swizzle.vector());
  const uint32_t count = LanesOf(module_.type_of(swizzle.id()));
  if (count == 1) return Define(swizzle.id(), SpvOpCompositeExtract, {vector, swizzle.lanes()[0]});
  scratch_.clear();
  for (uint32_t at = 0; at < count; ++at) scratch_.push_back(swizzle.lanes()[at]);
  Define(swizzle.id(), SpvOpVectorShuffle, {vector, vector}, scratch_);
}

void InstructionWriter::WriteAccess(AccessView access) {
  const InstId inst = access.id();
  uint32_t base = Use(access.base());
  if (module_.type_info(inst).kind == TypeKind::kPointer) {
    // Storage buffers are in either of two storage classes, so the base decides.
    const uint32_t storage_class = declarations_.StorageClass(TypeOf(access.base()));
    if (context_.type_ids.Get(module_.type_of(inst)) == 0 ||
        declarations_.StorageClass(TypeOf(inst)) != storage_class) {
      const uint32_t pointee = declarations_.Type(module_.type_info(inst).element);
      pointer_types_[inst] = declarations_.Pointer(storage_class, pointee);
    }
    return Define(inst, SpvOpAccessChain, {base}, UseAll(access.indices()));
  }
  scratch_.clear();
  TypeId part = module_.type_of(access.base());
  for (const ValueId index : access.indices()) {
    if (!module_.IsConstant(index)) break;
    scratch_.push_back(static_cast<uint32_t>(module_.bits(index)));
    part = module_.types().Part(part, scratch_.back());
  }
  if (scratch_.size() == access.indices().size()) {
    return Define(inst, SpvOpCompositeExtract, {base}, scratch_);
  }
  if (!IsVector(part)) return Refuse("this `access` has not been lowered to SPIR-V");
  if (!scratch_.empty()) {
    scratch_.insert(scratch_.begin(), base);
    base = Temporary(SpvOpCompositeExtract, declarations_.Type(part), scratch_);
  }
  Define(inst, SpvOpVectorExtractDynamic, {base, Use(access.indices().back())});
}

void InstructionWriter::WriteMemory(MemoryView memory) {
  const bool loads = Has(memory.op(), kReads);
  uint32_t pointer = Use(memory.pointer());
  if (memory.lane()) {
    const uint32_t storage_class = declarations_.StorageClass(TypeOf(memory.pointer()));
    const uint32_t lane_type = TypeOf(loads ? memory.id() : memory.stored());
    const std::array operands = {pointer, Use(memory.lane())};
    pointer =
        Temporary(SpvOpAccessChain, declarations_.Pointer(storage_class, lane_type), operands);
  }
  if (loads) return Define(memory.id(), SpvOpLoad, {pointer});
  Append(code_, SpvOpStore, {pointer, Use(memory.stored())});
}

void InstructionWriter::WriteVar(VarView var) {
  const uint32_t type = TypeOf(var.id());
  const uint32_t id = ids_.Define(var.id());
  const ValueId initializer = var.initializer();
  // An OpVariable's own initializer runs once for each call, and must be a constant.
  const bool runs_once = !module_.Parent(var.id());
  if (initializer && runs_once && module_.IsConstant(initializer) &&
      module_.origin(initializer) != 0) {
    return Append(variables_, SpvOpVariable, {type, id, SpvStorageClassFunction, Use(initializer)});
  }
  Append(variables_, SpvOpVariable, {type, id, SpvStorageClassFunction});
  if (initializer) Append(code_, SpvOpStore, {id, Use(initializer)});
}

void InstructionWriter::WriteLet(InstId inst) {
  const ValueId operand = module_.operands(inst)[0];
  if (module_.type_info(inst).kind == TypeKind::kPointer) pointer_types_[inst] = TypeOf(operand);
  if (ids_.NeedsOwnId(inst)) return Define(inst, SpvOpCopyObject, {Use(operand)});
  ids_.Alias(inst, Use(operand));
}

void InstructionWriter::WriteForwardProgress() {
  if (progress_ == 0) {
    progress_ = context_.NewId();
    const uint32_t type = declarations_.Pointer(SpvStorageClassFunction, declarations_.Type(kU32));
    Append(variables_, SpvOpVariable, {type, progress_, SpvStorageClassFunction});
    ids_.Name(progress_, "forward_progress");
  }
  Append(code_, SpvOpStore, {progress_, declarations_.U32(1), SpvMemoryAccessVolatileMask});
}

void InstructionWriter::WriteCarried(InstId inst) {
  if (module_[inst].aux == 0) return Append(code_, SpvOpKill);  // A plain `terminate_invocation`.
  const CarriedView carried(module_, inst);
  Words arguments(carried.arguments().begin(), carried.arguments().end());
  if (carried.Is(kDebug)) {
    // After the set and the number of the instruction, all are ids. An operand's place holds 0.
    for (size_t at = 2; at < arguments.size(); ++at) {
      if (arguments[at] == 0) continue;
      arguments[at] = ids_.VariableFor(arguments[at]);
      if (arguments[at] == 0) return;
    }
  }
  for (size_t at = 0; at < carried.operands().size(); ++at) {
    const ValueId value = carried.operands()[at];
    uint32_t& argument = arguments[carried.places()[at]];
    if (!carried.Is(kVerbatim)) {
      argument = Use(value);
    } else if (const auto pin = pins_.find(argument);
               pin != pins_.end() && pin->second.needs_copy) {
      Append(code_, SpvOpCopyObject, {TypeOf(value), argument, Use(value)});
    }
  }
  if (carried.has_result()) return Define(inst, carried.opcode(), {}, arguments);
  Append(code_, carried.opcode(), {}, arguments);
}

}  // namespace loopguard::spirv
