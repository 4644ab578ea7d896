// The operations that move, convert or repack constants. Arithmetic is in the other fold files.
#include "src/ir/fold/fold.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/str_join.h"
#include "src/ir/fold/fold_lanes.h"
#include "src/ir/types/floats.h"
#include "src/ir/types/symbols.h"
#include "src/support/status_macros.h"

namespace loopguard {
namespace fold {
namespace {

using Parts = absl::InlinedVector<ValueId, 4>;
using FourLanes = std::array<ValueId, 4>;

std::string ShowScalar(const Module& module, ValueId value) {
  const TypeId type = module.type_of(value);
  if (type == kBool) return module.bits(value) != 0 ? "true" : "false";
  if (type == kF32) return fmt::format("{}", static_cast<float>(module.float_value(value)));
  if (IsFloat(type)) return fmt::format("{}", module.float_value(value));
  return module.type_info(value).is_signed ? std::to_string(module.int_value(value))
                                           : std::to_string(module.bits(value));
}

std::string Show(const Module& module, ValueId value) {
  const TypeId type = module.type_of(value);
  if (IsScalar(type)) return ShowScalar(module, value);
  if (!IsVector(type)) return module.types().Name(type);
  std::vector<std::string> lanes(LanesOf(type));
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    lanes[lane] = ShowScalar(module, module.part(value, lane));
  }
  return fmt::format("vec{}({})", lanes.size(), absl::StrJoin(lanes, ", "));
}

// Truncates, and clamps to the range of `to` at a value that `from` also holds.
uint64_t FloatToInt(double value, TypeId from, const Type& to) {
  const int magnitude = to.bits - (to.is_signed ? 1 : 0);
  const double limit = std::ldexp(1, magnitude);
  const double highest =
      from == kF32 ? std::nextafter(static_cast<float>(limit), 0.0F) : std::nextafter(limit, 0.0);
  if (std::isnan(value)) return 0;
  value = std::clamp(value, to.is_signed ? -limit : 0, highest);
  return to.is_signed ? static_cast<uint64_t>(static_cast<int64_t>(value))
                      : static_cast<uint64_t>(value);
}

// None if `to` cannot hold the value.
ValueId ConvertScalar(Module& module, ValueId value, TypeId to) {
  const TypeId from = module.type_of(value);
  if (from == to) return value;
  if (IsFloat(to)) {
    double real = module.float_value(value);
    if (!IsFloat(from)) {
      real = module.type_info(value).is_signed ? static_cast<double>(module.int_value(value))
                                               : static_cast<double>(module.bits(value));
    }
    const std::optional<double> rounded = RoundToFloat(to, real);
    return rounded ? module.Float(to, *rounded) : ValueId();
  }
  if (IsFloat(from)) {
    const double real = module.float_value(value);
    return to == kBool ? module.Bool(real != 0)
                       : module.Int(to, FloatToInt(real, from, module.types()[to]));
  }
  const int64_t integer = module.int_value(value);
  if (to == kBool) return module.Bool(integer != 0);
  const ValueId result = module.Int(to, static_cast<uint64_t>(integer));
  const bool kept = module.int_value(result) == integer;
  return from != kAbstractInt || (kept && (integer >= 0 || to != kU64)) ? result : ValueId();
}

absl::StatusOr<ValueId> ConvertLanes(const Call& call, ValueId value, TypeId to) {
  Module& module = call.module;
  FourLanes lanes;
  for (uint32_t lane = 0; lane < LanesOf(to); ++lane) {
    const ValueId scalar = IsScalar(to) ? value : module.part(value, lane);
    lanes[lane] = ConvertScalar(module, scalar, ScalarOf(to));
    if (!lanes[lane]) {
      return absl::InvalidArgumentError(fmt::format("value {} cannot be represented as '{}'",
                                                    Show(module, scalar),
                                                    module.types().Name(ScalarOf(to))));
    }
  }
  return call.Gather(to, lanes);
}

// Converts parts before wholes, without recursion, and a part that is shared only once.
absl::StatusOr<ValueId> ConvertComposite(const Call& call) {
  struct Frame {
    ValueId value;
    TypeId to;
    size_t first_part;
  };
  Module& module = call.module;
  absl::flat_hash_map<ValueId, ValueId> converted;
  std::vector<Frame> frames = {{call.operands[0], call.type, 0}};
  std::vector<ValueId> parts;
  while (!frames.empty()) {
    const Frame top = frames.back();
    const auto done = static_cast<uint32_t>(parts.size() - top.first_part);
    if (done == module.operands(top.value).size()) {
      const ValueId whole = module.Composite(top.to, Values(parts).subspan(top.first_part));
      parts.resize(top.first_part);
      parts.push_back(converted[top.value] = whole);
      frames.pop_back();
      continue;
    }
    const ValueId part = module.part(top.value, done);
    const TypeId to = module.types().Part(top.to, done);
    if (IsScalarOrVector(to)) {
      LOOPGUARD_ASSIGN_OR_RETURN(const ValueId lanes, ConvertLanes(call, part, to));
      parts.push_back(lanes);
    } else if (const auto known = converted.find(part); known != converted.end()) {
      parts.push_back(known->second);
    } else {
      frames.push_back({part, to, parts.size()});
    }
  }
  return parts[0];
}

absl::StatusOr<ValueId> Convert(const Call& call) {
  const ValueId value = call.operands[0];
  if (call.module.type_of(value) == call.type) return value;
  return IsScalarOrVector(call.type) ? ConvertLanes(call, value, call.type)
                                     : ConvertComposite(call);
}

ValueId Construct(const Call& call) {
  Module& module = call.module;
  if (call.operands.empty()) return module.Zero(call.type);
  const TypeId first = module.type_of(call.operands[0]);
  if (first == call.type) return call.operands[0];
  const Type type = module.types()[call.type];
  Parts parts;
  if (type.kind == TypeKind::kVector) {
    for (size_t at = 0; at < call.operands.size(); ++at) {
      const uint32_t lanes = LanesOf(module.type_of(call.operands[at]));
      for (uint32_t lane = 0; lane < lanes; ++lane) parts.push_back(call.Lane(at, lane));
    }
  } else if (type.kind == TypeKind::kMatrix && IsScalar(first)) {
    const size_t rows = LanesOf(type.element);
    for (uint32_t column = 0; column < type.count; ++column) {
      parts.push_back(module.Composite(type.element, call.operands.subspan(column * rows, rows)));
    }
  } else {
    return module.Composite(call.type, call.operands);
  }
  return module.Composite(call.type, parts);
}

absl::StatusOr<ValueId> Extract(const Call& call) {
  const Module& module = call.module;
  ValueId value = call.operands[0];
  for (const ValueId operand : call.operands.subspan(1)) {
    const int64_t index = module.int_value(operand);
    const int64_t count = module.type_info(value).count;
    if (index < 0 || index >= count) {
      return absl::InvalidArgumentError(
          fmt::format("index {} is out of bounds [0..{}]", index, count - 1));
    }
    value = module.part(value, static_cast<uint32_t>(index));
  }
  return value;
}

ValueId Swizzle(const Call& call, Lanes picked) {
  FourLanes lanes;
  for (uint32_t at = 0; at < LanesOf(call.type); ++at) lanes[at] = call.Lane(0, picked[at]);
  return call.Gather(call.type, lanes);
}

ValueId Select(const Call& call) {
  const Module& module = call.module;
  const ValueId condition = call.operands[2];
  if (module.type_of(condition) == kBool) return call.operands[module.bits(condition)];
  FourLanes lanes;
  for (uint32_t at = 0; at < LanesOf(call.type); ++at) {
    lanes[at] = call.Lane(module.bits(call.Lane(2, at)), at);
  }
  return call.Gather(call.type, lanes);
}

absl::StatusOr<ValueId> Bitcast(const Call& call) {
  Module& module = call.module;
  ValueId source = call.operands[0];
  if (const TypeId type = module.type_of(source); module.types().layout(type).abstract) {
    TypeId scalar = ScalarOf(type) == kAbstractInt ? kI32 : kF32;
    // Both `bitcast<u32>(-1)` and `bitcast<u32>(0xffffffff)` are valid.
    for (uint32_t lane = 0; lane < LanesOf(type) && ScalarOf(call.type) == kU32; ++lane) {
      if (scalar == kI32 && module.int_value(call.Lane(0, lane)) > INT32_MAX) scalar = kU32;
    }
    LOOPGUARD_ASSIGN_OR_RETURN(source, ConvertLanes(call, source, ShapedLike(scalar, type)));
  }
  const TypeId from = module.type_of(source);
  std::array<uint8_t, 32> bytes = {};
  const uint32_t from_size = module.types()[from].bits / 8;
  for (uint32_t lane = 0; lane < LanesOf(from); ++lane) {
    const ValueId value = IsScalar(from) ? source : module.part(source, lane);
    const uint64_t bits = IsFloat(ScalarOf(from))
                              ? FloatToBits(ScalarOf(from), module.float_value(value))
                              : module.bits(value);
    for (uint32_t at = 0; at < from_size; ++at) {
      bytes[(lane * from_size) + at] = static_cast<uint8_t>(bits >> (8 * at));
    }
  }
  const TypeId to = ScalarOf(call.type);
  const uint32_t size = module.types()[to].bits / 8;
  FourLanes lanes;
  for (uint32_t lane = 0; lane < LanesOf(call.type); ++lane) {
    uint64_t bits = 0;
    for (uint32_t at = 0; at < size; ++at) bits |= uint64_t{bytes[(lane * size) + at]} << (8 * at);
    if (IsFloat(to) && !std::isfinite(FloatFromBits(to, bits))) return call.Unrepresentable(to);
    lanes[lane] = IsFloat(to) ? module.Float(to, FloatFromBits(to, bits)) : module.Int(to, bits);
  }
  return call.Gather(call.type, lanes);
}

// How a pack or unpack builtin stores one lane in its share of a u32.
enum class Packing : uint8_t { kHalf, kSnorm, kUnorm, kWrapped, kClamped };

std::optional<Packing> PackingOf(Op op) {
  switch (op) {
    case Op::kPack2x16float:
    case Op::kUnpack2x16float: return Packing::kHalf;
    case Op::kPack2x16snorm:
    case Op::kPack4x8snorm:
    case Op::kUnpack2x16snorm:
    case Op::kUnpack4x8snorm: return Packing::kSnorm;
    case Op::kPack2x16unorm:
    case Op::kPack4x8unorm:
    case Op::kUnpack2x16unorm:
    case Op::kUnpack4x8unorm: return Packing::kUnorm;
    case Op::kPack4xI8:
    case Op::kPack4xU8:
    case Op::kUnpack4xI8:
    case Op::kUnpack4xU8: return Packing::kWrapped;
    case Op::kPack4xI8Clamp:
    case Op::kPack4xU8Clamp: return Packing::kClamped;
    default: return std::nullopt;
  }
}

// One lane's share of a u32.
struct Field {
  Field(TypeId vector, Packing packing)
      : bits(32 / LanesOf(vector)),
        is_signed(packing == Packing::kSnorm || ScalarOf(vector) == kI32),
        mask((int64_t{1} << bits) - 1),
        max(is_signed ? mask / 2 : mask) {}

  uint32_t bits;
  bool is_signed;
  int64_t mask;
  int64_t max;
};

absl::StatusOr<ValueId> Pack(const Call& call, Packing packing) {
  Module& module = call.module;
  const TypeId vector = module.type_of(call.operands[0]);
  const Field field(vector, packing);
  uint64_t word = 0;
  for (uint32_t lane = 0; lane < LanesOf(vector); ++lane) {
    const double real = module.float_value(call.Lane(0, lane));
    int64_t stored = module.int_value(call.Lane(0, lane));
    if (ScalarOf(vector) == kF32 && std::isnan(real)) return call.Unrepresentable(kU32);
    if (packing == Packing::kHalf) {
      if (!RoundToFloat(kF16, real)) return call.Unrepresentable(kF16);
      stored = static_cast<int64_t>(FloatToBits(kF16, real));
    } else if (packing == Packing::kClamped) {
      stored = std::clamp(stored, field.max - field.mask, field.max);
    } else if (packing != Packing::kWrapped) {
      const double unit = std::clamp(real, field.is_signed ? -1.0 : 0.0, 1.0);
      const auto scaled = static_cast<float>(unit * static_cast<double>(field.max));
      stored = static_cast<int64_t>(std::floor(0.5F + scaled));
    }
    word |= static_cast<uint64_t>(stored & field.mask) << (lane * field.bits);
  }
  return module.Int(kU32, word);
}

absl::StatusOr<ValueId> Unpack(const Call& call, Packing packing) {
  Module& module = call.module;
  const Field field(call.type, packing);
  FourLanes lanes;
  for (uint32_t lane = 0; lane < LanesOf(call.type); ++lane) {
    const uint64_t bits = (module.bits(call.operands[0]) >> (lane * field.bits)) & field.mask;
    auto stored = static_cast<int64_t>(bits);
    if (stored > field.max) stored -= field.mask + 1;
    if (packing == Packing::kWrapped) {
      lanes[lane] = module.Int(ScalarOf(call.type), static_cast<uint64_t>(stored));
      continue;
    }
    const double unit = static_cast<double>(stored) / static_cast<double>(field.max);
    const double real = packing == Packing::kHalf ? FloatFromBits(kF16, bits) : std::max(unit, -1.);
    if (!std::isfinite(real)) return call.Unrepresentable(kF32);
    lanes[lane] = module.F32(static_cast<float>(real));
  }
  return call.Gather(call.type, lanes);
}

// SPIR-V's null pointers and the like are constants with neither bits nor parts.
bool HasValue(const Module& module, ValueId value) {
  return module.IsConstant(value) &&
         (IsScalar(module.type_of(value)) || !module.operands(value).empty());
}

}  // namespace

absl::Status Call::Error(std::string_view problem) const {
  const std::string_view symbol = SymbolOf(op);
  const std::string separator = symbol.empty() ? ", " : fmt::format(" {} ", symbol);
  std::string text = absl::StrJoin(operands, separator, [&](std::string* out, ValueId operand) {
    *out += Show(module, operand);
  });
  if (symbol.empty()) text = fmt::format("{}({})", Spelling(op), text);
  return absl::InvalidArgumentError(fmt::format("'{}' {}", text, problem));
}

absl::Status Call::Unrepresentable(TypeId scalar) const {
  return Error(fmt::format("cannot be represented as '{}'", module.types().Name(scalar)));
}

}  // namespace fold

absl::StatusOr<ValueId> Fold(Module& module, Op op, TypeId type, Values operands, uint32_t aux) {
  LOOPGUARD_CHECK(Has(op, kConst) || op == Op::kAccess || op == Op::kLet);
  // The operands may lie in the module, which moves as it gains constants.
  const fold::Parts copy(operands.begin(), operands.end());
  const fold::Call call = {module, op, type, copy};
  for (const ValueId operand : copy) {
    if (!fold::HasValue(module, operand)) {
      return absl::InvalidArgumentError("an operand is not a constant with a known value");
    }
  }
  switch (op) {
    case Op::kLet: return copy[0];
    case Op::kAccess: return fold::Extract(call);
    case Op::kSwizzle: return fold::Swizzle(call, {aux});
    case Op::kConstruct: return fold::Construct(call);
    case Op::kConvert: return fold::Convert(call);
    case Op::kBitcast: return fold::Bitcast(call);
    case Op::kSelect: return fold::Select(call);
    default: break;
  }
  if (const std::optional<fold::Packing> packing = fold::PackingOf(op)) {
    return type == kU32 ? fold::Pack(call, *packing) : fold::Unpack(call, *packing);
  }
  TypeId first = module.type_of(copy[0]);
  if (!IsScalarOrVector(first)) first = module.types()[first].element;
  return fold::IsFloat(ScalarOf(first)) ? fold::FoldFloats(call, ScalarOf(first))
                                        : fold::FoldIntegers(call);
}

}  // namespace loopguard
