// The part of TermReader that reads what we do not know. Our own text declares such a type, and
// says what such an operation may do. Tint's only spells them, so there both are inferred.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "src/ir/types/unknown.h"
#include "src/reader/text/term_reader.h"

namespace loopguard::text {
namespace {

constexpr uint32_t kMaxOpenNames = 16;  // Bounds the recursion.

// Whether one slip turns `a` into `b`: a letter that is added, dropped or changed, or two that are
// swapped. Case does not count.
bool IsSlip(std::string_view a, std::string_view b) {
  const auto same = [](char x, char y) { return absl::ascii_tolower(x) == absl::ascii_tolower(y); };
  for (; !a.empty() && !b.empty() && same(a.front(), b.front()); b.remove_prefix(1))
    a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && same(a.back(), b.back()); b.remove_suffix(1))
    a.remove_suffix(1);
  if (a.size() == 2 && b.size() == 2) return same(a[0], b[1]) && same(a[1], b[0]);
  return a.size() <= 1 && b.size() <= 1;
}

Op EffectsOfTintBuiltin(std::string_view name) {
  static constexpr std::pair<std::string_view, Op> kBuiltins[] = {
      {"addSat", Op::kUnknownPure},
      {"getResource", Op::kUnknownRead},
      {"hasResource", Op::kUnknownRead},
      {"inputAttachmentLoad", Op::kUnknownRead},
      {"print", Op::kUnknownWrite}};
  for (const auto& [builtin, effects] : kBuiltins) {
    if (builtin == name) return effects;
  }
  return name.starts_with("subgroupMatrix") ? Op::kUnknownConvergent : Op::kUnknown;
}

}  // namespace

void FailIfMistyped(Scanner& scanner, std::string_view what, std::string_view word,
                    std::span<const std::string_view> known) {
  const auto meant = std::ranges::find_if(
      known, [&](std::string_view name) { return !name.empty() && IsSlip(word, name); });
  if (meant == known.end()) return;
  scanner.FailAt(word, fmt::format("unknown {} '{}'; did you mean '{}'?", what, word, *meant));
}

Op InferBuiltin(Scanner& scanner, std::string_view word) {
  static constexpr auto kSpellings = [] {
    std::array<std::string_view, kOpCount> spellings;
    std::ranges::transform(kOpInfo, spellings.begin(), &OpInfo::spelling);
    return spellings;
  }();
  FailIfMistyped(scanner, "instruction", word, kSpellings);
  // No builtin has an underscore, and a back end's own has a dot.
  if (!scanner.ok() || word.find_first_of("._") != std::string_view::npos) return Op::kNone;
  return EffectsOfTintBuiltin(word);
}

bool IsTintOverload(const Module& module, Op op, TypeId type, Values operands) {
  const Types& types = module.types();
  if (op == Op::kConstruct) {
    return IsUnknown(types[type].kind) && !operands.empty() && module.type_of(operands[0]) != type;
  }
  if (op == Op::kAtomicStoreMax || op == Op::kAtomicStoreMin) {
    return operands.size() == 2 && module.type_of(operands[1]) == kU64;
  }
  // Tint adds the buffer's size as a last operand.
  if (op == Op::kBufferLength) return operands.size() == 2;
  if (op == Op::kBufferView) return operands.size() == 3;
  if (op == Op::kBufferArrayView) return operands.size() == 4;
  return Has(op, kBuiltin) && std::any_of(operands.begin(), operands.end(), [&](ValueId operand) {
           return IsUnknown(module.type_info(operand).kind);
         });
}

UnknownName TermReader::ReadName(std::string_view word, bool of_handle) {
  UnknownName name = {std::string(word)};
  if (!scanner_.Accept('<')) return name;
  if (++open_names_ > kMaxOpenNames) {
    scanner_.Fail(fmt::format("template lists nest deeper than the limit of {}", kMaxOpenNames));
  }
  do {
    if (IsAtType()) {
      name.arguments.push_back({.type = ReadType(of_handle)});
    } else {
      name.arguments.push_back({.word = std::string(scanner_.Word("a template argument"))});
    }
  } while (scanner_.Accept(','));
  scanner_.Expect('>');
  --open_names_;
  return name;
}

// After `label = unknown`.
TypeId TermReader::ReadUnknownType() {
  for (const auto& [kind, word] : kUnknownKinds) {
    if (!scanner_.Accept(word)) continue;
    const UnknownName name = ReadName(scanner_.Word("a name"));
    const TypeId element = scanner_.Accept("of") ? ReadType() : TypeId();
    scanner_.EndLine();
    return scanner_.ok() ? module_.types().Unknown(kind, name, element) : kVoid;
  }
  scanner_.Fail("expected 'value', 'handle' or 'memory'");
  return kVoid;
}

// It is a handle if it is first met in the handle space, and otherwise a value. One whose first
// argument is a handle is an array of those.
TypeId TermReader::ReadUndeclaredType(std::string_view word, bool is_handle) {
  static constexpr std::string_view kTemplates[] = {
      "array",  "atomic", "buffer",     "ptr",        "vec2",       "vec3",        "vec4",
      "mat2x2", "mat2x3", "mat2x4",     "mat3x2",     "mat3x3",     "mat3x4",      "mat4x2",
      "mat4x3", "mat4x4", "texture_1d", "texture_2d", "texture_3d", "texture_cube"};
  FailIfMistyped(scanner_, "type", word, kTemplates);
  const UnknownName name = ReadName(word, is_handle);
  if (!scanner_.ok()) return kVoid;
  Types& types = module_.types();
  const UnknownNameId id = types.InternName(name);
  if (const TypeId known = undeclared_types_.Get(id)) return known;
  const TypeId first = name.arguments[0].type;
  const TypeKind part = types[first].kind;
  const bool holds_handles = part == TypeKind::kUnknownHandle || part == TypeKind::kTexture ||
                             part == TypeKind::kSampler || part == TypeKind::kComparisonSampler;
  const TypeKind kind =
      is_handle || holds_handles ? TypeKind::kUnknownHandle : TypeKind::kUnknownValue;
  const TypeId type = types.Unknown(kind, name, holds_handles ? first : TypeId());
  undeclared_types_.Set(id, type);
  return type;
}

}  // namespace loopguard::text
