// Literals and constant composites.
#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <vector>

#include "absl/strings/charconv.h"
#include "src/writer/wgsl/expressions.h"

namespace loopguard::wgsl_writer {
namespace {

// Past these, a composite is declared once and then named.
constexpr uint32_t kMaxRepeatedSize = 8;
constexpr uint32_t kMaxInlineSize = 64;
constexpr uint32_t kMaxInlineDepth = 8;

// The shortest digits that WGSL reads back as `value`. It reads them as a double first, and the
// shortest digits of a float can then round to its neighbour, or lie past the largest float.
char* ShortestDigits(char* first, char* last, TypeId type, double value) {
  if (type == kF32) {
    char* const end = std::to_chars(first, last, static_cast<float>(value)).ptr;
    double read = 0;
    absl::from_chars(first, end, read);
    if (std::abs(read) <= FLT_MAX && static_cast<float>(read) == value) return end;
  }
  return std::to_chars(first, last, value).ptr;
}

// Writes a float in the fewest decimals that read back as itself, if it is neither tiny nor huge.
// Dividing two exact doubles rounds just as reading their quotient's digits does.
bool WritePlain(TypeId type, double value, Output& out) {
  constexpr double kSmallest = 1e-5;
  constexpr double kLargest = 1e9;
  constexpr double kLargestExact = 0x1p53;
  const double magnitude = std::abs(value);
  if (magnitude > kLargest || (magnitude < kSmallest && magnitude != 0)) return false;
  size_t decimals = 1;
  for (double scale = 10; magnitude * scale < kLargestExact; scale *= 10, ++decimals) {
    // Up to six digits there is one candidate at most, which the sixth finds, with zeros after it.
    if (decimals > 1 && magnitude * scale < 1e5) continue;
    auto digits = (static_cast<int64_t>(2 * magnitude * scale) + 1) / 2;
    const double read = static_cast<double>(digits) / scale;
    if ((type == kF32 ? static_cast<float>(read) : read) != magnitude) continue;
    for (; decimals > 1 && digits % 10 == 0; digits /= 10) --decimals;
    std::array<char, 24> text;
    size_t first = text.size();
    for (auto rest = static_cast<uint64_t>(digits); rest != 0 || text.size() - first <= decimals;
         rest /= 10) {
      if (text.size() - first == decimals) text[--first] = '.';
      text[--first] = static_cast<char>('0' + (rest % 10));
    }
    if (std::signbit(value)) text[--first] = '-';
    out << std::string_view(&text[first], text.size() - first);
    return true;
  }
  return false;
}

}  // namespace

bool ExpressionWriter::IsZero(ValueId constant) const {
  if (IsScalar(module_.type_of(constant))) return module_.bits(constant) == 0;
  if (module_.type_info(constant).kind > TypeKind::kMatrix) return constants_[constant].is_zero;
  const Values parts = module_.operands(constant);
  return parts.size() == 1 && IsZero(parts[0]);
}

// A constant's parts have smaller ids than it has, so neither direction needs recursion.
void ExpressionWriter::DeclareConstants() {
  if (!plan_.uses_aggregate_constants()) return;
  std::vector<ValueId> composites;
  for (const ValueId value : IdRange<ValueId>(1, module_.inst_bound())) {
    if (module_.IsConstant(value) && module_.type_info(value).kind > TypeKind::kMatrix) {
      composites.push_back(value);
    }
  }

  constants_ = IdMap<ValueId, ConstantFacts>(module_.inst_bound());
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
  const auto add = [&](ValueId value, uint32_t uses) {
    constants_[value].uses = std::min(constants_[value].uses + uses, 2U);
  };
  add(constant, plan_.uses(constant));
  if (constants_[constant].uses == 0) return;
  const Values parts = module_.operands(constant);
  for (const ValueId part : parts) {
    add(part, parts.size() < module_.type_info(constant).count ? 2 : 1);
  }
}

void ExpressionWriter::Measure(ValueId constant) {
  const Values parts = module_.operands(constant);
  ConstantFacts& facts = constants_[constant];
  facts.is_zero = std::all_of(parts.begin(), parts.end(), [&](ValueId p) { return IsZero(p); });
  if (facts.is_zero || facts.uses == 0) return;
  uint64_t size = 0;
  for (const ValueId part : parts) {
    const ConstantFacts& inner = constants_[part];
    size += inner.is_declared ? 1 : std::max<uint32_t>(inner.size, 1);
    if (!inner.is_declared) facts.depth = std::max<uint8_t>(facts.depth, inner.depth + 1);
  }
  if (parts.size() == 1) size *= module_.type_info(constant).count;
  facts.size = std::min<uint64_t>(size, UINT8_MAX);
  facts.is_declared = size > (facts.uses > 1 ? kMaxRepeatedSize : kMaxInlineSize) ||
                      facts.depth > kMaxInlineDepth || !module_.name(constant).empty();
}

void ExpressionWriter::Constant(ValueId constant, Suffix suffix) {
  const TypeId type = module_.type_of(constant);
  if (IsScalar(type)) return Scalar(type, module_.bits(constant), suffix);
  if (IsZero(constant)) return Zero(type);
  if (constants_.Get(constant).is_declared) {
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
  for (uint32_t index = 0; index < count && out_.ok(); ++index) {
    if (index != 0) out_ << ", ";
    Constant(module_.part(constant, index), suffix);
  }
  out_ << ')';
}

void ExpressionWriter::Zero(TypeId type, Suffix suffix) {
  if (IsScalar(type)) return Scalar(type, 0, suffix);
  const bool inferred = Constructor(type) == Suffix::kWritten;
  const uint32_t count = !inferred ? 0 : IsVector(type) ? 1 : types_[type].count;
  out_ << '(';
  for (uint32_t index = 0; index < count && out_.ok(); ++index) {
    if (index != 0) out_ << ", ";
    Zero(types_[type].element, Suffix::kWritten);
  }
  out_ << ')';
}

void ExpressionWriter::Scalar(TypeId type, uint64_t bits, Suffix suffix) {
  if (type == kU32) {
    out_.Number(static_cast<int64_t>(bits)) << 'u';
  } else if (type == kI32) {
    const auto value = static_cast<int32_t>(bits);
    if (suffix == Suffix::kOmitted) {
      out_.Number(value);
    } else if (value == INT32_MIN) {
      out_ << "(-2147483647i - 1i)";  // The minus is no part of a literal.
    } else {
      out_.Number(value) << 'i';
    }
  } else if (type == kF32 || type == kF16) {
    Float(type, std::bit_cast<double>(bits), suffix);
  } else if (type == kBool) {
    bits != 0 ? out_ << "true" : out_ << "false";
  } else {
    FailType(type);
  }
}

void ExpressionWriter::Float(TypeId type, double value, Suffix suffix) {
  if (!std::isfinite(value)) {
    return out_.Fail(absl::UnimplementedError("WGSL has no constant for an infinity or a NaN"));
  }
  if (!WritePlain(type, value, out_)) {
    char buffer[32];
    const std::string_view digits(buffer, ShortestDigits(buffer, std::end(buffer), type, value));
    out_ << digits;
    const auto marks_float = [](char c) { return c == '.' || c == 'e'; };
    if (std::none_of(digits.begin(), digits.end(), marks_float)) out_ << ".0";
  }
  if (type == kF16) {
    out_.Require(Extension::kHalfFloats);
    out_ << 'h';
  } else if (suffix == Suffix::kWritten) {
    out_ << 'f';
  }
}

}  // namespace loopguard::wgsl_writer
