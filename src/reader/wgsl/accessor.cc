#include "src/reader/wgsl/accessor.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "src/reader/wgsl/calls.h"
#include "src/reader/wgsl/values.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {
namespace {

using Kind = Operand::Kind;

// The lanes that `letters` picks from a vector of `size`.
std::optional<Lanes> ParseSwizzle(std::string_view letters, uint32_t size) {
  if (letters.size() > 4) return std::nullopt;
  const std::string_view names = letters[0] < 'w' ? "rgba" : "xyzw";
  Lanes lanes;
  for (uint32_t at = 0; at < letters.size(); ++at) {
    uint32_t lane = 0;
    while (lane < size && names[lane] != letters[at]) ++lane;
    if (lane == size) return std::nullopt;
    lanes.Set(at, lane);
  }
  return lanes;
}

// The type that a reference's pointer points to.
TypeId PointeeOf(const Operand& reference) {
  return reference.vector_size == 0 ? reference.type
                                    : VectorOf(ScalarOf(reference.type), reference.vector_size);
}

}  // namespace

LOOPGUARD_INLINE bool Accessor::OpenBase(Operand& base) {
  if (base.kind == Kind::kReference) return true;
  if (base.kind != Kind::kValue) return ToValue(base);
  return c_.types[base.type].kind != TypeKind::kPointer || Dereference(base);
}

// `base` already has the phase of the result.
LOOPGUARD_INLINE void Accessor::Step(Operand& base, ValueId index, TypeId part) {
  base.type = part;
  if (base.is_constant()) {
    base.value = c_.module.part(base.value, static_cast<uint32_t>(c_.module.bits(index)));
    return;
  }
  if (base.pending == 0) {
    pending_.push_back(base.value);
    ++base.pending;
  }
  pending_.push_back(index);
  ++base.pending;
}

LOOPGUARD_INLINE bool Accessor::StructMember(Operand& base, Name name) {
  const Struct& structure = c_.types.structure(base.type);
  uint32_t index = 0;
  if (const auto found = c_.members.find({base.type, name.symbol}); found != c_.members.end()) {
    index = found->second;
  } else {
    // The results of builtin functions are not in the table.
    while (index < structure.members.size() && structure.members[index].name != c_.Text(name)) {
      ++index;
    }
    if (index == structure.members.size()) return false;
  }
  Step(base, c_.Int32(kU32, index), structure.members[index].type);
  return true;
}

LOOPGUARD_INLINE bool Accessor::Swizzle(Operand& base, Name name) {
  const std::string_view letters = c_.Text(name);
  const std::optional<Lanes> lanes = ParseSwizzle(letters, LanesOf(base.type));
  if (!lanes) {
    return c_.Fail(name.offset, "{} has no component '{}'", TypeText(c_, base.type), letters);
  }
  const auto count = static_cast<uint32_t>(letters.size());
  const TypeId type = VectorOf(ScalarOf(base.type), count);
  if (base.kind == Kind::kValue) {
    if (count == 1) {
      Step(base, c_.Int32(kU32, (*lanes)[0]), type);
      return true;
    }
    Flush(base);
    return Apply(c_, {Op::kSwizzle, type, name.offset, lanes->packed}, {&base, 1}, base);
  }
  Lanes picked = *lanes;
  if (base.vector_size != 0) {
    for (uint32_t at = 0; at < count; ++at) picked.Set(at, Lanes{base.swizzle}[picked[at]]);
  } else {
    base.vector_size = static_cast<uint8_t>(LanesOf(base.type));
  }
  base.type = type;
  base.swizzle = static_cast<uint8_t>(picked.packed);
  if (count == 1) base.lane = c_.Int32(kU32, picked[0]);
  return true;
}

bool Accessor::Member(Operand& base, Name name) {
  if (!OpenBase(base)) return false;
  if (IsVector(base.type)) return Swizzle(base, name);
  if (c_.types[base.type].kind == TypeKind::kStruct && StructMember(base, name)) return true;
  return c_.Fail(name.offset, "{} has no member '{}'", TypeText(c_, base.type), c_.Text(name));
}

bool Accessor::Index(Operand& base, Operand& index) {
  if (!OpenBase(base)) return false;
  const Type whole = c_.types[base.type];
  if (whole.kind != TypeKind::kVector && whole.kind != TypeKind::kMatrix &&
      whole.kind != TypeKind::kArray && !(IsUnknown(whole.kind) && whole.element)) {
    return c_.Fail(base.offset, "{} cannot be indexed", TypeText(c_, base.type));
  }
  if (!IsAnyInteger(index.type)) {
    return c_.Fail(index.offset, "an index must be an integer, not {}", TypeText(c_, index.type));
  }
  if (!Concretize(c_, index) || (!index.is_constant() && !Concretize(c_, base))) return false;
  if (index.is_constant()) {
    if (c_.unevaluated) index = Operand::Value(kU32, c_.Int32(kU32, 0), Phase::kConstant);
    const int64_t at = c_.module.int_value(index.value);
    if (at < 0 || (whole.count != 0 && at >= whole.count)) {
      return c_.Fail(index.offset, "index {} is out of bounds for {}", at, TypeText(c_, base.type));
    }
  }
  if (base.kind == Kind::kReference && IsVector(base.type)) {
    SelectLane(base, index);
  } else {
    base.phase = std::max(base.phase, index.phase);
    Step(base, index.value, c_.types[base.type].element);
  }
  return true;
}

void Accessor::SelectLane(Operand& reference, const Operand& index) {
  const uint32_t size = LanesOf(reference.type);
  const Lanes lanes{reference.swizzle};
  reference.type = ScalarOf(reference.type);
  if (reference.vector_size == 0) {
    reference.vector_size = static_cast<uint8_t>(size);
    reference.lane = index.value;
  } else if (index.is_constant()) {
    reference.lane = c_.Int32(kU32, lanes[static_cast<uint32_t>(c_.module.bits(index.value))]);
  } else {
    std::array<ValueId, 4> choices;
    for (uint32_t at = 0; at < size; ++at) choices[at] = c_.Int32(kU32, lanes[at]);
    const ValueId table = c_.module.Composite(VectorOf(kU32, size), {choices.data(), size});
    reference.lane = c_.code.Emit(Op::kAccess, kU32, {table, index.value});
  }
}

// Inlined into ToValue, where most chains end.
LOOPGUARD_INLINE void Accessor::EndChain(Operand& operand) {
  const TypeId type = operand.kind == Kind::kReference
                          ? c_.PointerTo(operand.space, PointeeOf(operand), operand.access)
                          : operand.type;
  operand.value =
      c_.code.Emit(Op::kAccess, type, Values(pending_.end() - operand.pending, operand.pending));
  for (uint32_t left = operand.pending; left != 0; --left) pending_.pop_back();
  operand.pending = 0;
}

void Accessor::EmitAccess(Operand& operand) { EndChain(operand); }

bool Accessor::AddressOf(Operand& reference) {
  if (reference.kind != Kind::kReference) {
    return c_.Fail(reference.offset, "cannot take the address of {}", Describe(c_, reference));
  }
  if (reference.vector_size != 0 || reference.space == AddressSpace::kHandle) {
    return c_.Fail(reference.offset, "cannot take the address of {}",
                   reference.vector_size != 0 ? "a vector's component" : "a texture or a sampler");
  }
  Flush(reference);
  const TypeId type = c_.PointerTo(reference.space, reference.type, reference.access);
  reference = Operand::Value(type, reference.value, Phase::kRuntime, reference.offset);
  return true;
}

bool Accessor::Dereference(Operand& pointer) {
  const Type& type = c_.types[pointer.type];
  const uint32_t offset = pointer.offset;
  if (type.kind != TypeKind::kPointer) {
    return c_.Fail(offset, "expected a pointer, found {}", TypeText(c_, pointer.type));
  }
  pointer = Operand::Reference(type.space, type.element, type.access, pointer.value);
  pointer.offset = offset;
  return true;
}

bool Accessor::ToValue(Operand& operand) {
  if (operand.pending != 0) EndChain(operand);
  if (operand.kind == Kind::kValue) return true;
  if (operand.kind != Kind::kReference) {
    return c_.Fail(operand.offset, "expected a value, found {}", Describe(c_, operand));
  }
  const TypeId type = operand.type;
  if (!c_.types.layout(type).constructible && operand.space != AddressSpace::kHandle) {
    if (IsBareAtomic(c_, type)) return Atomically(Op::kAtomicLoad, operand, {}, operand);
    return c_.Fail(operand.offset, "{} cannot be read as a whole", TypeText(c_, type));
  }
  ValueId value;
  if (operand.vector_size != 0 && IsScalar(type)) {
    value = c_.code.Emit(Op::kLoadLane, type, {operand.value, operand.lane});
  } else {
    value = c_.code.Emit(Op::kLoad, PointeeOf(operand), {operand.value});
    if (operand.vector_size != 0)
      value = c_.code.Emit(Op::kSwizzle, type, {value}, operand.swizzle);
  }
  operand = Operand::Value(type, value, Phase::kRuntime, operand.offset);
  return true;
}

bool Accessor::Atomically(Op op, Operand reference, std::optional<Operand> value, Operand& result) {
  if (!AddressOf(reference)) return false;
  std::array<Operand, 2> arguments = {reference, value.value_or(Operand())};
  result = {.kind = Kind::kBuiltin, .id = static_cast<uint32_t>(op), .offset = reference.offset};
  return Call(c_, result, {arguments.data(), value ? 2U : 1U});
}

bool Accessor::Store(const Operand& reference, ValueId value) {
  if (reference.vector_size == 0) {
    c_.code.Emit(Op::kStore, kVoid, {reference.value, value});
    return true;
  }
  if (IsScalar(reference.type)) {
    c_.code.Emit(Op::kStoreLane, kVoid, {reference.value, reference.lane, value});
    return true;
  }
  const Lanes targets{reference.swizzle};
  const uint32_t count = LanesOf(reference.type);
  Lanes sources;
  uint32_t written = 0;
  for (uint32_t at = 0; at < count; ++at) {
    written |= 1U << targets[at];
    sources.Set(targets[at], at);
  }
  if (static_cast<uint32_t>(std::popcount(written)) != count) {
    return c_.Fail(reference.offset, "cannot assign to a swizzle that repeats a component");
  }
  // One store of the whole keeps nothing of the old value, so the result is as uniform as the new.
  if (count == reference.vector_size) {
    const ValueId whole = c_.code.Emit(Op::kSwizzle, reference.type, {value}, sources.packed);
    c_.code.Emit(Op::kStore, kVoid, {reference.value, whole});
    return true;
  }
  for (uint32_t at = 0; at < count; ++at) {
    const ValueId part =
        c_.module.IsConstant(value)
            ? c_.module.part(value, at)
            : c_.code.Emit(Op::kAccess, ScalarOf(reference.type), {value, c_.Int32(kU32, at)});
    c_.code.Emit(Op::kStoreLane, kVoid, {reference.value, c_.Int32(kU32, targets[at]), part});
  }
  return true;
}

}  // namespace loopguard::wgsl
