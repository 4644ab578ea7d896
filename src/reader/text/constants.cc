// The half of TermReader that reads constants.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/charconv.h"
#include "src/reader/text/term_reader.h"

namespace loopguard::text {
namespace {

constexpr std::pair<std::string_view, TypeId> kSuffixes[] = {
    {"u", kU32},   {"i", kI32},   {"i8", kI8},   {"u8", kU8}, {"i16", kI16}, {"u16", kU16},
    {"i64", kI64}, {"u64", kU64}, {"f64", kF64}, {"f", kF32}, {"h", kF16}};

// Decimal, or hexadecimal after 0x.
std::optional<uint64_t> ParseMagnitude(std::string_view digits) {
  const bool hex = digits.starts_with("0x");
  const char* const end = digits.data() + digits.size();
  uint64_t value = 0;
  const auto result = std::from_chars(digits.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

// Abseil's from_chars, unlike the standard one, takes the 0x of a hexadecimal float.
template <typename Float>
std::optional<double> ParseFloat(std::string_view digits) {
  const char* const end = digits.data() + digits.size();
  Float value = 0;
  const auto result = absl::from_chars(digits.data(), end, value);
  const bool underflow = result.ec == std::errc::result_out_of_range && value == 0;
  if (result.ptr != end || (result.ec != std::errc() && !underflow)) return std::nullopt;
  return std::isfinite(value) ? std::optional<double>(value) : std::nullopt;
}

// The nearest f16: 11 significant bits, in steps of at least 2^-24.
std::optional<double> NearestHalf(double value) {
  constexpr double kLargest = 65504;
  const int step = value == 0 ? 0 : std::max(std::ilogb(value) - 10, -24);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -step)), step);
  return std::abs(rounded) <= kLargest ? std::optional(rounded) : std::nullopt;
}

}  // namespace

void TermReader::ReadConstantDeclaration() {
  const std::string_view label = scanner_.Label('$');
  scanner_.Expect('=');
  const ValueId value = ReadConstant();
  for (const Annotation::Name& name : scanner_.EndLine().names) {
    if (value && name.label == label) module_.SetName(value, name.name);
  }
  if (!constants_.try_emplace(label, value).second) {
    scanner_.FailAt(label, fmt::format("'{}' is declared twice", label));
  }
}

// Composites nest without limit, so the open ones are kept in a list.
ValueId TermReader::ReadConstant() {
  struct Open {
    size_t offset;
    TypeId type;
    size_t first_part;
  };
  std::vector<Open> open;
  std::vector<ValueId> parts;
  while (scanner_.ok()) {
    const size_t start = scanner_.offset();
    ValueId value = ReadLiteral();
    if (!value) {
      const TypeId type = ReadType();
      scanner_.Expect('(');
      if (!IsScalar(type) && scanner_.Peek() != ')') {
        open.push_back({start, type, parts.size()});
        continue;
      }
      if (type == kVoid) scanner_.FailAt(start, "'void' has no values");
      value = scanner_.Peek() == ')' ? module_.Zero(type) : ReadNonFinite(type);
      scanner_.Expect(')');
    }
    for (; !open.empty(); open.pop_back()) {
      parts.push_back(value);
      if (scanner_.Accept(',')) break;
      scanner_.Expect(')');
      if (!scanner_.ok()) break;
      const Open& last = open.back();
      value = MakeComposite(last.offset, last.type, Values(parts).subspan(last.first_part));
      parts.resize(last.first_part);
    }
    if (open.empty() && scanner_.ok()) return value;
  }
  return {};
}

ValueId TermReader::MakeComposite(size_t offset, TypeId type, Values parts) {
  const Types& types = module_.types();
  const bool splat = parts.size() == 1;
  const bool of_members = splat && types[type].kind == TypeKind::kStruct;
  bool fits = types[type].count != 0 && (splat || parts.size() == types[type].count);
  for (uint32_t at = 0; fits && at < parts.size(); ++at) {
    fits = module_.type_of(parts[at]) == (of_members ? common_member_[type] : types.Part(type, at));
  }
  if (fits) return module_.Composite(type, parts);
  scanner_.FailAt(offset, fmt::format("these are not the parts of a '{}'", types.Name(type)));
  return {};
}

// Returns none, and reads nothing, where a type starts.
ValueId TermReader::ReadLiteral() {
  if (scanner_.Peek() == '$') {
    const std::string_view label = scanner_.Label('$');
    if (const auto found = constants_.find(label); found != constants_.end()) return found->second;
    scanner_.FailAt(label, fmt::format("'{}' is not declared above", label));
    return {};
  }
  if (scanner_.Peek() != '-' && !absl::ascii_isdigit(scanner_.Peek())) {
    if (scanner_.PeekWord().empty()) scanner_.Fail("expected a value");
    if (scanner_.Accept("true")) return module_.Bool(true);
    return scanner_.Accept("false") ? module_.Bool(false) : ValueId();
  }
  const std::string_view literal = scanner_.Number();
  for (const auto& [suffix, type] : kSuffixes) {
    if (!literal.ends_with(suffix)) continue;
    const std::string_view digits = literal.substr(0, literal.size() - suffix.size());
    const bool is_int = module_.types()[type].kind == TypeKind::kInt;
    const ValueId value = is_int ? IntLiteral(digits, type) : FloatLiteral(digits, type);
    if (!value) {
      scanner_.FailAt(literal, fmt::format("not a value of type '{}'", module_.types().Name(type)));
    }
    return value;
  }
  scanner_.FailAt(literal, "a number needs a suffix that gives its type, such as 'u' or 'f'");
  return {};
}

ValueId TermReader::IntLiteral(std::string_view digits, TypeId type) {
  const Type& info = module_.types()[type];
  const bool negative = digits.starts_with('-');
  const std::optional<uint64_t> magnitude = ParseMagnitude(digits.substr(negative ? 1 : 0));
  uint64_t limit = UINT64_MAX >> (64 - info.bits + (info.is_signed ? 1 : 0));
  if (negative) limit = info.is_signed ? limit + 1 : 0;
  if (!magnitude || *magnitude > limit) return {};
  return module_.Int(type, negative ? 0 - *magnitude : *magnitude);
}

ValueId TermReader::FloatLiteral(std::string_view digits, TypeId type) {
  std::optional<double> value =
      type == kF32 ? ParseFloat<float>(digits) : ParseFloat<double>(digits);
  if (value && type == kF16) value = NearestHalf(*value);
  return value ? module_.Float(type, *value) : ValueId();
}

ValueId TermReader::ReadNonFinite(TypeId type) {
  const std::string_view word = scanner_.Word("a number");
  const auto value = std::bit_cast<double>(ParseMagnitude(word).value_or(0));
  if (module_.types()[type].kind == TypeKind::kFloat && !std::isfinite(value)) {
    return module_.Float(type, value);
  }
  scanner_.FailAt(word, "expected the 64 bits of an infinity or a NaN");
  return {};
}

}  // namespace loopguard::text
