// Literals and constant composites.
#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "src/writer/wgsl/expressions.h"

namespace loopguard::wgsl_writer {
namespace {

// Past these, a composite is declared once and then named.
constexpr uint32_t kMaxRepeatedSize = 8;
constexpr uint32_t kMaxInlineSize = 64;
constexpr uint32_t kMaxInlineDepth = 8;
// A larger zero is always `T()`.
constexpr uint32_t kMaxSpelledZeroBytes = 256;

bool HoldsVector(const Types& types, TypeId type, uint32_t depth = kMaxInlineDepth) {
  if (IsScalarOrVector(type) || depth == 0) return IsVector(type);
  const uint32_t kinds = types[type].kind == TypeKind::kStruct ? types[type].count : 1;
  for (uint32_t at = 0; at < kinds; ++at) {
    if (HoldsVector(types, types.Part(type, at), depth - 1)) return true;
  }
  return false;
}

}  // namespace

bool ExpressionWriter::IsZero(ValueId constant) const {
  if (IsScalar(module_.type_of(constant))) return module_.bits(constant) == 0;
  if (MayDeclare(module_.type_of(constant))) return constants_.at(constant).is_zero;
  const Values parts = module_.operands(constant);
  return parts.size() == 1 && IsZero(parts[0]);
}

// The parts of an array or struct, unless it is plain from its type that none is such itself.
Values ExpressionWriter::AggregateParts(ValueId constant) const {
  const Type& type = module_.type_info(constant);
  const bool is_flat = type.kind == TypeKind::kArray && !MayDeclare(type.element);
  return is_flat ? Values() : module_.operands(constant);
}

// The arrays and structs in use, with those among their parts, in the order of their ids.
std::vector<ValueId> ExpressionWriter::FindAggregates() {
  std::vector<ValueId> found(plan_.aggregates().begin(), plan_.aggregates().end());
  for (const ValueId value : IdRange<ValueId>(0, out_.terse() ? module_.inst_bound() : 0)) {
    if (!module_.IsConstant(value) || plan_.uses(value) == 0) continue;
    if (MayDeclare(module_.type_of(value)) && !IsAggregate(module_.type_info(value)))
      found.push_back(value);
  }
  constants_.reserve(found.size());
  for (const ValueId constant : found)
    constants_[constant].uses = std::min(plan_.uses(constant), 2U);
  for (size_t at = 0; at < found.size(); ++at) {
    for (const ValueId part : AggregateParts(found[at])) {
      if (MayDeclare(module_.type_of(part)) && constants_.try_emplace(part).second) {
        found.push_back(part);
      }
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

// A constant's parts have smaller ids than it has, so neither direction needs recursion.
void ExpressionWriter::DeclareConstants() {
  const std::vector<ValueId> composites = FindAggregates();
  for (size_t at = composites.size(); at-- > 0;) CountUsesOfParts(composites[at]);
  for (const ValueId constant : composites) {
    Measure(constant);
    if (constants_[constant].is_declared) names_.NameConstant(constant);
  }
  for (const ValueId constant : composites) {
    if (!constants_[constant].is_declared) continue;
    out_ << "const " << names_.Use(constant) << " = ";
    Composite(constant);
    out_ << ";\n\n";
  }
}

void ExpressionWriter::CountUsesOfParts(ValueId constant) {
  const Values parts = AggregateParts(constant);
  const uint32_t uses = parts.size() < module_.type_info(constant).count ? 2 : 1;
  for (const ValueId part : parts) {
    if (!MayDeclare(module_.type_of(part))) continue;
    ConstantNotes& notes = constants_.at(part);
    notes.uses = std::min(notes.uses + uses, 2U);
  }
}

void ExpressionWriter::Measure(ValueId constant) {
  const Values parts = module_.operands(constant);
  ConstantNotes& notes = constants_.at(constant);
  notes.is_zero = std::all_of(parts.begin(), parts.end(), [&](ValueId p) { return IsZero(p); });
  if (notes.is_zero) return;
  uint64_t size = parts.size();
  notes.depth = AggregateParts(constant).empty() ? 1 : 0;
  for (const ValueId part : AggregateParts(constant)) {
    const ConstantNotes inner =
        MayDeclare(module_.type_of(part)) ? constants_.at(part) : ConstantNotes();
    if (inner.is_declared) continue;
    size += std::max<uint32_t>(inner.size, 1) - 1;
    notes.depth = std::max<uint8_t>(notes.depth, inner.depth + 1);
  }
  if (parts.size() == 1) size *= module_.type_info(constant).count;
  notes.size = std::min<uint64_t>(size, UINT8_MAX);
  notes.is_declared = size > (notes.uses > 1 ? kMaxRepeatedSize : kMaxInlineSize) ||
                      notes.depth > kMaxInlineDepth || !module_.name(constant).empty() ||
                      (out_.terse() && notes.uses > 1);
}

void ExpressionWriter::Constant(ValueId constant, Suffix suffix) {
  const TypeId type = module_.type_of(constant);
  IsScalar(type) ? Scalar(type, module_.bits(constant), suffix) : NonScalar(constant);
}

[[gnu::noinline]] void ExpressionWriter::NonScalar(ValueId constant) {
  if (IsZero(constant)) return Zero(module_.type_of(constant), Suffix::kOmitted, has_overrides_);
  if (MayDeclare(module_.type_of(constant)) && constants_.at(constant).is_declared) {
    out_ << names_.Use(constant);
  } else {
    Composite(constant);
  }
}

void ExpressionWriter::Composite(ValueId constant) {
  const TypeId type = module_.type_of(constant);
  const Suffix suffix = Constructor(type);
  const bool is_splat = IsVector(type) && module_.operands(constant).size() == 1;
  const uint32_t count = is_splat ? 1 : types_[type].count;
  out_ << '(';
  const Values parts = module_.operands(constant);
  const size_t stride = parts.size() == 1 ? 0 : 1;
  if (types_[type].element == kF32 && stride == 1 && suffix == Suffix::kOmitted) {
    Floats(parts);
  } else {
    for (uint32_t index = 0; index < count && out_.ok(); ++index) {
      if (index != 0) out_ << ", ";
      Constant(parts[index * stride], suffix);
    }
  }
  out_ << ')';
}

// Tables of weights and coordinates can be most of a shader.
[[gnu::noinline, gnu::flatten]] void ExpressionWriter::Floats(Values constants) {
  out_.Float(kF32, module_.float_value(constants[0]));
  for (const ValueId constant : constants.subspan(1)) {
    (out_ << ", ").Float(kF32, module_.float_value(constant));
  }
}

// A vector always has an argument: inside another constructor, naga takes `vec3f()` for one lane.
void ExpressionWriter::Zero(TypeId type, Suffix suffix, bool may_be_folded) {
  if (IsScalar(type)) return Scalar(type, 0, suffix);
  const Suffix inner = Constructor(type);
  const bool has_parts = inner == Suffix::kWritten ||
                         (may_be_folded && types_.layout(type).size <= kMaxSpelledZeroBytes &&
                          HoldsVector(types_, type));
  const uint32_t count = IsVector(type) ? 1 : has_parts ? types_[type].count : 0;
  out_ << '(';
  for (uint32_t index = 0; index < count && out_.ok(); ++index) {
    if (index != 0) out_ << ", ";
    Zero(types_.Part(type, index), inner, may_be_folded);
  }
  out_ << ')';
}

void ExpressionWriter::Scalar(TypeId type, uint64_t bits, Suffix suffix) {
  if (type == kF32) {
    out_.Float(kF32, std::bit_cast<double>(bits));
    if (suffix == Suffix::kWritten) out_ << 'f';
  } else if (type == kU32) {
    out_.Number(static_cast<int64_t>(bits)) << 'u';
  } else if (type == kI32 && suffix == Suffix::kOmitted) {
    out_.Number(static_cast<int32_t>(bits));
  } else {
    RareScalar(type, bits);
  }
}

[[gnu::noinline]] void ExpressionWriter::RareScalar(TypeId type, uint64_t bits) {
  if (type == kBool) {
    bits != 0 ? out_ << "true" : out_ << "false";
  } else if (type == kI32) {
    const auto value = static_cast<int32_t>(bits);
    // The minus is no part of a literal.
    value == INT32_MIN ? out_ << "(-2147483647i - 1i)" : out_.Number(value) << 'i';
  } else if (type == kF16) {
    out_.Require(Extension::kHalfFloats);
    out_.Float(kF16, std::bit_cast<double>(bits)) << 'h';
  } else if (!out_.is_wgpu_wgsl()) {
    FailType(type);
  } else if (type == kF64) {
    out_.Float(kF64, std::bit_cast<double>(bits)) << "lf";
  } else if (type == kU64) {
    out_ << std::to_string(bits) << "lu";
  } else if (type == kI64) {
    const auto value = static_cast<int64_t>(bits);
    value == INT64_MIN ? out_ << "i64(-9223372036854775807 - 1)" : out_.Number(value) << "li";
  } else {  // 16 bits have no suffix.
    TypeName(type);
    (out_ << '(').Number(type == kI16 ? static_cast<int16_t>(bits) : static_cast<int64_t>(bits))
        << ')';
  }
}

}  // namespace loopguard::wgsl_writer
