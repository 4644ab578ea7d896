#include "src/transform/lower/rewriter.h"

#include <algorithm>
#include <cmath>

#include "src/spirv/carried.h"

namespace loopguard::spirv {

void Rewriter::Substitute(ValueId old, ValueId value) {
  substitutes_.Set(old, value);
  const bool can_be_named = !module().IsConstant(value) && op(value) != Op::kUndef;
  if (can_be_named && module().name(value).empty() && !module().name(old).empty()) {
    module().SetName(value, module().name(old));
  }
}

void Rewriter::UpdateOperands(InstId inst) {
  const Values values = module().operands(inst);
  for (uint32_t index = 0; index < values.size(); ++index) {
    if (const ValueId value = substitutes_.Get(values[index])) {
      module().SetOperand(inst, index, value);
    }
  }
}

ValueVector Rewriter::operands(InstId inst) const {
  const Values values = module().operands(inst);
  return {values.begin(), values.end()};
}

bool Rewriter::IsFloat(TypeId type) const {
  return IsScalarOrVector(type) && info(ScalarOf(type)).kind == TypeKind::kFloat;
}

bool Rewriter::IsInt(TypeId type) const {
  return IsScalarOrVector(type) && info(ScalarOf(type)).kind == TypeKind::kInt;
}

AccessPath Rewriter::PathOf(ValueId pointer) const {
  AccessPath path = {.root = pointer};
  while (op(path.root) == Op::kAccess) {
    const AccessView access(module(), path.root);
    path.indices.insert(path.indices.end(), access.indices().rbegin(), access.indices().rend());
    path.root = access.base();
  }
  Charge(path.indices.size());  // A long path may have many uses.
  std::reverse(path.indices.begin(), path.indices.end());
  return path;
}

ValueVector Rewriter::ConstantLanes(ValueId value) const {
  if (!module().IsConstant(value) || !IsScalarOrVector(type_of(value))) return {};
  if (IsScalar(type_of(value))) return {value};
  ValueVector lanes;
  for (uint32_t lane = 0; lane < LanesOf(type_of(value)); ++lane) {
    lanes.push_back(module().part(value, lane));
  }
  return lanes;
}

ValueId Rewriter::Number(TypeId type, double number) {
  const TypeId scalar = ScalarOf(type);
  if (IsFloat(type)) return Spread(module().Float(scalar, number), type);
  return Spread(module().Int(scalar, static_cast<uint64_t>(static_cast<int64_t>(number))), type);
}

ValueId Rewriter::VectorConstant(TypeId type, const ValueVector& lanes) {
  return IsScalar(type) ? lanes[0] : module().Composite(type, lanes);
}

ValueId Rewriter::Spread(ValueId value, TypeId shape) {
  if (!IsScalar(type_of(value)) || IsScalar(shape)) return value;
  const TypeId type = ShapedLike(type_of(value), shape);
  if (module().IsConstant(value)) return module().Splat(type, value);
  return Construct(type, ValueVector(LanesOf(type), value));
}

ValueId Rewriter::As(TypeId type, ValueId value) {
  const TypeId from = type_of(value);
  if (from == type) return value;
  ValueVector lanes = ConstantLanes(value);
  if (lanes.size() != LanesOf(type) || !IsInt(type) || !IsInt(from)) return Bitcast(type, value);
  for (ValueId& lane : lanes) lane = module().Int(ScalarOf(type), module().bits(lane));
  return VectorConstant(type, lanes);
}

ValueId Rewriter::Extract(ValueId composite, uint32_t index) {
  if (module().IsConstant(composite)) return module().part(composite, index);
  return Part(composite, {U32(index)});
}

InstId Rewriter::MoveOut(InstId inst, TypeId type) {
  Before(inst);
  const InstId moved = Emit(op(inst), type, operands(inst), module()[inst].aux);
  module().SetOrigin(moved, module().origin(inst));
  module().SetOrigin(inst, 0);
  return moved;
}

std::pair<ValueId, ValueId> Rewriter::ConvertibleRange(TypeId from, TypeId to) {
  constexpr double kLargestF16 = 65504;
  const TypeId scalar = ScalarOf(from);
  const int precision = scalar == kF16 ? 11 : scalar == kF32 ? 24 : 53;
  const int width = info(to).bits - (info(to).is_signed ? 1 : 0);
  const double end = std::ldexp(1.0, width);
  const double last = end - std::ldexp(1.0, std::max(width - precision, 0));
  const double most = scalar == kF16 ? kLargestF16 : end;
  const ValueId low = Number(from, info(to).is_signed ? -std::min(end, most) : 0);
  return {low, Number(from, std::min(last, most))};
}

ValueId Rewriter::Follow(const AccessPath& path) {
  return path.indices.empty() ? path.root : Part(path.root, path.indices);
}

void Rewriter::Increase(ValueId counter, uint32_t step) {
  const ValueId old = Load(counter);
  Store(counter, Add(old, U32(step)));
}

ValueId Rewriter::Carry(Op op, SpvOp opcode, TypeId type, const WordVector& words) {
  Carried carried(opcode);
  for (const Word& word : words)
    word.value ? carried.Value(word.value) : carried.Word(word.literal);
  return carried.Emit(*this, op, type);
}

ValueId Rewriter::Pure(SpvOp opcode, TypeId type, const WordVector& words) {
  return Carry(Op::kSpirvPure, opcode, type, words);
}

ValueId Rewriter::Effect(SpvOp opcode, TypeId type, const WordVector& words) {
  return Carry(Op::kSpirvEffect, opcode, type, words);
}

ValueId Rewriter::Glsl(GLSLstd450 number, TypeId type, ValueList arguments) {
  WordVector words = {glsl_import_, static_cast<uint32_t>(number)};
  words.insert(words.end(), arguments.span().begin(), arguments.span().end());
  return Pure(SpvOpExtInst, type, words);
}

ValueId Rewriter::Barrier(SpvMemorySemanticsMask memory) {
  const ValueId scope = U32(SpvScopeWorkgroup);
  const ValueId semantics = U32(memory | SpvMemorySemanticsAcquireReleaseMask);
  return Effect(SpvOpControlBarrier, kVoid, {scope, scope, semantics});
}

std::vector<FunctionId> LiveFunctions(const Module& module) {
  IdMap<FunctionId, uint8_t> seen(module.function_bound());
  std::vector<FunctionId> live;
  const auto reach = [&](FunctionId function) {
    if (seen[function] == 0) live.push_back(function);
    seen[function] = 1;
  };
  for (const FunctionId function : module.functions()) {
    if (module[function].stage != Stage::kNone) reach(function);
  }
  for (size_t next = 0; next < live.size(); ++next) {
    ForEachInst(module, module[live[next]].body, [&](InstId inst) {
      if (module.op(inst) == Op::kCall) reach(CallView(module, inst).callee());
    });
  }
  std::sort(live.begin(), live.end());
  return live;
}

}  // namespace loopguard::spirv
