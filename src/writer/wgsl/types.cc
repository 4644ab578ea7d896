// Spells types. Where an entry point or an override hides one spelling, another is taken.
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "src/wgsl/words.h"
#include "src/writer/wgsl/expressions.h"

namespace loopguard::wgsl_writer {
namespace {

// Arrays get an alias at each multiple of this depth, which bounds the recursion.
constexpr uint32_t kAliasDepth = 16;

// Empty for a scalar that WGSL lacks.
std::string_view ScalarWord(TypeId scalar) {
  if (scalar == kF32) return "f32";
  if (scalar == kU32) return "u32";
  if (scalar == kI32) return "i32";
  if (scalar == kF16) return "f16";
  return scalar == kBool ? "bool" : "";
}

bool IsWgpuScalar(TypeId type) { return IsScalar(type) && type >= kI16; }

// The two spellings of a vector or matrix: `vec3<f32>` and `vec3f`.
class NumericWords {
 public:
  NumericWords(const Types& types, TypeId id) {
    const Type& type = types[id];
    const auto digit = [](uint32_t count) { return static_cast<char>('0' + count); };
    scalar_ = ScalarOf(type.element);
    const std::string_view scalar = ScalarWord(scalar_);
    const char letter = scalar_ == kF16 ? 'h' : scalar.empty() ? '?' : scalar[0];
    if (type.kind == TypeKind::kVector) {
      text_ = {'v', 'e', 'c', digit(type.count), letter};
      size_ = 4;
    } else {
      text_ = {'m', 'a', 't', digit(type.count), 'x', digit(LanesOf(type.element)), letter};
      size_ = 6;
    }
    has_short_form_ = scalar_ != kBool && !scalar.empty();
  }

  TypeId scalar() const { return scalar_; }
  std::string_view generator() const { return {text_.data(), size_}; }
  std::string_view short_form() const { return {text_.data(), size_ + 1}; }
  bool CanBeShort(Names& names) const { return has_short_form_ && !names.IsHidden(short_form()); }

 private:
  TypeId scalar_;
  std::array<char, 7> text_ = {};
  size_t size_ = 0;
  bool has_short_form_ = false;
};

constexpr Word kArrayWord("array");

// The scalars and vectors that are one word and need no extension. They have consecutive ids.
constexpr Word kCommonTypes[] = {Word("i32"), Word("vec2i"), Word("vec3i"), Word("vec4i"),
                                 Word("u32"), Word("vec2u"), Word("vec3u"), Word("vec4u"),
                                 Word("f32"), Word("vec2f"), Word("vec3f"), Word("vec4f")};
static_assert(kU32.index == kI32.index + 4 && kF32.index == kU32.index + 4);

// Null unless `type` is one of those, and its word is sure not to be hidden.
const PaddedText* CommonWord(const Names& names, TypeId type) {
  const uint32_t at = type.index - kI32.index;
  const bool common = at < std::size(kCommonTypes) && !names.MayBeDeclared(kCommonTypes[at]);
  return common ? &kCommonTypes[at].text : nullptr;
}

bool IsNumericComposite(const Type& type) {
  return type.kind == TypeKind::kVector || type.kind == TypeKind::kMatrix;
}

}  // namespace

bool ExpressionWriter::IsWorthAnAlias(TypeId id) const {
  const Type& type = types_[id];
  const Layout& layout = types_.layout(id);
  if (type.kind == TypeKind::kStruct) {
    return out_.terse() && !types_.structure(id).name.starts_with("__");
  }
  if (IsUnknown(type.kind) && layout.depth > 2) {  // This bounds the recursion through them.
    return std::ranges::any_of(types_.unknown_name(id).arguments, [&](const auto& argument) {
      return types_.layout(argument.type).has_unknown;
    });
  }
  if (type.kind != TypeKind::kArray && type.kind != TypeKind::kBuffer) return false;
  if (plan_.IsNested(type.sized_by)) return true;
  if (layout.abstract || layout.depth == 0) return false;
  if (layout.depth % kAliasDepth == 0) return true;
  // The text may not declare a builtin's result, so an array of those stays as it is.
  const Type& element = types_[type.element];
  const bool is_declared = !IsAggregate(element) || aliases_.Get(type.element);
  return out_.terse() && is_declared && CanSpell(id);
}

void ExpressionWriter::NameAliases() {
  for (const TypeId id : AddedTypes(types_)) {
    if (IsWorthAnAlias(id)) aliases_.Set(id, names_.NameAlias());
  }
}

void ExpressionWriter::DeclareAliases() {
  for (const TypeId type : IdRange<TypeId>(0, aliases_.size())) {
    if (!aliases_[type]) continue;
    out_ << "alias " << names_.Use(aliases_[type]) << " = ";
    SpellType(type);
    out_ << ";\n\n";
  }
}

bool ExpressionWriter::CanSpell(TypeId id) const {
  for (; types_[id].kind == TypeKind::kArray && !aliases_.Get(id); id = types_[id].element) {
    if (names_.MayBeDeclared(kArrayWord) && names_.IsHidden("array")) return false;
  }
  if (CommonWord(names_, id) != nullptr) return true;
  if (IsNumericComposite(types_[id])) {
    const NumericWords words(types_, id);
    if (words.CanBeShort(names_)) return true;
    if (names_.IsHidden(words.generator())) return false;
    id = words.scalar();
  }
  const std::string_view scalar = ScalarWord(id);
  return scalar.empty() || !names_.IsHidden(scalar);
}

Suffix ExpressionWriter::Constructor(TypeId type) {
  if (CommonWord(names_, type) != nullptr || IsScalar(type) || CanSpell(type)) {
    TypeName(type);
    return Suffix::kOmitted;
  }
  if (IsNumericComposite(types_[type])) {
    out_.Predeclared(NumericWords(types_, type).generator());
  } else {
    out_.Predeclared(kArrayWord);
  }
  return Suffix::kWritten;
}

void ExpressionWriter::TypeName(TypeId type) {
  if (const PaddedText* word = CommonWord(names_, type)) {
    out_ << *word;
  } else if (const SymbolId alias = aliases_.Get(type)) {
    out_ << names_.Use(alias);
  } else {
    SpellType(type);
  }
}

[[gnu::noinline]] void ExpressionWriter::SpellType(TypeId id) {
  const Type& type = types_[id];
  switch (type.kind) {
    case TypeKind::kVector:
    case TypeKind::kMatrix: return Numeric(id);
    case TypeKind::kStruct: {
      const std::string_view name = types_.structure(id).name;
      name.starts_with(kPredeclaredPrefix)
          ? out_.Predeclared(name.substr(kPredeclaredPrefix.size()))
          : out_ << names_.Use(id);
      return;
    }
    case TypeKind::kSampler: out_.Predeclared("sampler"); return;
    case TypeKind::kComparisonSampler: out_.Predeclared("sampler_comparison"); return;
    case TypeKind::kTexture: return Texture(id);
    case TypeKind::kUnknownValue:
    case TypeKind::kUnknownHandle:
    case TypeKind::kUnknownMemory: return Spell(types_.unknown_name(id));
    case TypeKind::kArray:
      out_.Predeclared(kArrayWord) << '<';
      TypeName(type.element);
      Count(type, ", ");
      break;
    case TypeKind::kBuffer:
      out_.Predeclared("buffer");
      if (!Count(type, "<")) return;
      break;
    case TypeKind::kAtomic:
      if (IsVector(type.element)) out_.Require(Extension::kAtomicVec2);
      out_.Predeclared("atomic") << '<';
      TypeName(type.element);
      break;
    case TypeKind::kPointer:
      out_.Predeclared("ptr") << '<';
      out_.Predeclared(Spelling(type.space)) << ", ";
      TypeName(type.element);
      if (type.space == AddressSpace::kStorage && type.access != Access::kRead) {
        (out_ << ", ").Predeclared(Spelling(type.access));
      }
      break;
    default:
      if (IsWgpuScalar(id) && out_.is_wgpu_wgsl()) {
        out_.Predeclared(types_.Name(id));
        return;
      }
      if (ScalarWord(id).empty()) return FailType(id);
      if (id == kF16) out_.Require(Extension::kHalfFloats);
      out_.Predeclared(ScalarWord(id));
      return;
  }
  out_ << '>';
}

void ExpressionWriter::Numeric(TypeId type) {
  const NumericWords words(types_, type);
  if (words.scalar() == kF16) out_.Require(Extension::kHalfFloats);
  if (words.CanBeShort(names_)) {
    out_.Predeclared(words.short_form());
  } else {
    out_.Predeclared(words.generator()) << '<';
    SpellType(words.scalar());
    out_ << '>';
  }
}

// IR text spells a texture as WGSL does, so this only has to pick out the words.
void ExpressionWriter::Texture(TypeId type) {
  const std::string name = types_.Name(type);
  for (std::string_view rest = name; !rest.empty();) {
    const size_t word = std::min(rest.find_first_of("<,>"), rest.size());
    const size_t next = std::min(rest.find_first_not_of("<, >", word), rest.size());
    out_.Predeclared(rest.substr(0, word)) << rest.substr(word, next - word);
    rest.remove_prefix(next);
  }
}

void ExpressionWriter::Spell(const UnknownName& name) {
  if (!out_.ok()) return;
  out_.Predeclared(name.word);
  std::string_view separator = "<";
  for (const auto& [type, word] : name.arguments) {
    out_ << std::exchange(separator, ", ");
    type ? TypeName(type) : static_cast<void>(out_.Predeclared(word));
  }
  if (!name.arguments.empty()) out_ << '>';
}

bool ExpressionWriter::Count(const Type& type, std::string_view prefix) {
  if (type.sized_by) {
    out_ << prefix;
    Operand(type.sized_by, plan_.RankOf(type.sized_by) > Rank::kSum, Suffix::kOmitted);
  } else if (type.count != 0) {
    (out_ << prefix).Number(type.count);
  }
  return type.sized_by || type.count != 0;
}

void ExpressionWriter::FailType(TypeId type) {
  out_.Fail(absl::UnimplementedError("WGSL has no type '" + types_.Name(type) + "'"));
}

}  // namespace loopguard::wgsl_writer
