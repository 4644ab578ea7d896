// The half of TermReader that reads types, structs and attributes.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "src/reader/text/term_reader.h"

namespace loopguard::text {
namespace {

TypeId FindScalar(std::string_view word) {
  static constexpr std::pair<std::string_view, TypeId> kScalars[] = {
      {"u32", kU32}, {"i32", kI32}, {"f32", kF32}, {"bool", kBool}, {"f16", kF16}, {"f64", kF64},
      {"i8", kI8},   {"u8", kU8},   {"i16", kI16}, {"u16", kU16},   {"i64", kI64}, {"u64", kU64}};
  for (const auto& [name, type] : kScalars) {
    if (name == word) return type;
  }
  return {};
}

// The number of lanes or columns that this character stands for, or 0.
uint32_t Dimension(char c) { return c >= '2' && c <= '4' ? c - '0' : 0; }

bool ConsumePrefix(std::string_view& word, std::string_view prefix) {
  if (!word.starts_with(prefix)) return false;
  word.remove_prefix(prefix.size());
  return true;
}

uint8_t FindFlag(std::string_view name) {
  if (name == "no_signed_wrap") return kNoSignedWrap;
  if (name == "no_unsigned_wrap") return kNoUnsignedWrap;
  if (name == "override_expression") return kOverrideExpression;
  if (name == "checked_early") return kCheckedEarly;
  if (name == "defined") return kDefined;
  return name == "relaxed_precision" ? kRelaxedPrecision : 0;
}

void AddUnknown(Attributes& attributes, std::string_view name, std::string_view arguments) {
  if (!attributes.unknown.empty()) attributes.unknown += ' ';
  attributes.unknown += fmt::format("@{}({})", name, arguments);
}

std::string NameOf(std::string_view label, const Annotation& annotation) {
  const bool renamed = !annotation.names.empty() && annotation.names[0].label == label;
  return renamed ? annotation.names[0].name : std::string(label);
}

}  // namespace

template <typename Enum>
Enum TermReader::ReadEnum(std::string_view what) {
  const std::string_view word = scanner_.Word(what);
  const std::optional<Enum> value = FromSpelling<Enum>(word);
  if (!value) scanner_.FailAt(word, fmt::format("'{}' is not {}", word, what));
  return value.value_or(Enum());
}

// Arrays and pointers nest without limit, so their two halves are read in a loop.
TypeId TermReader::ReadType(bool is_handle) {
  std::vector<Type> open;
  std::string_view word = scanner_.Word("a type");
  for (; (word == "array" || word == "ptr") && scanner_.Accept('<');
       word = scanner_.Word("a type")) {
    open.push_back({.kind = word == "ptr" ? TypeKind::kPointer : TypeKind::kArray});
    if (word == "ptr") {
      open.back().space = scanner_.Accept("pixel_local")
                              ? AddressSpace::kOther
                              : ReadEnum<AddressSpace>("an address space");
      is_handle = open.back().space == AddressSpace::kHandle;
      scanner_.Expect(',');
    }
  }
  TypeId type = ReadLeafType(word);
  if (!type && scanner_.Peek() == '<') type = ReadUndeclaredType(word, is_handle);
  if (!type) scanner_.FailAt(word, fmt::format("unknown type '{}'", word));
  for (; !open.empty() && scanner_.ok(); open.pop_back()) {
    Type& outer = open.back();
    outer.element = type;
    if (outer.kind == TypeKind::kPointer) {
      scanner_.Expect(',');
      outer.access = ReadEnum<Access>("an access mode");
    } else if (scanner_.Accept(',')) {
      ReadCount(outer);
    }
    scanner_.Expect('>');
    type = module_.types().Intern(outer);
  }
  return scanner_.ok() ? type : kVoid;
}

void TermReader::ReadCount(Type& type) {
  const size_t start = scanner_.offset();
  if (scanner_.Peek() == '%') {
    const std::string_view label = scanner_.Label('%');
    if (const auto found = values_.find(label); found != values_.end()) {
      type.sized_by = found->second;
    } else if (module_[Module::root()].first || module_.functions().size() != 0) {
      scanner_.FailAt(start, "the count is not declared above");
    } else {
      ValueId& promised = promised_counts_[label];
      if (!promised) promised = module_.NewInst(Op::kNone, kVoid, {});
      type.sized_by = promised;
    }
  } else {
    type.count = scanner_.Unsigned();
    if (type.count == 0) scanner_.FailAt(start, "a count is at least 1");
  }
}

ValueId TermReader::TakePromisedCount(std::string_view label) {
  const auto found = promised_counts_.find(label);
  if (found == promised_counts_.end()) return {};
  const ValueId count = found->second;
  promised_counts_.erase(found);
  return count;
}

void TermReader::CheckCountsWereDeclared() {
  std::string_view first;
  for (const auto& [label, count] : promised_counts_) {
    if (first.empty() || label.data() < first.data()) first = label;
  }
  if (!first.empty()) scanner_.FailAt(first, "the count is not declared in the root block");
}

// As a template argument, a word that names no type is an enumerant or a number.
bool TermReader::IsAtType() const {
  const std::string_view word = scanner_.PeekWord();
  return scanner_.WordIsBefore('<') || FindScalar(word) || declared_types_.contains(word) ||
         word.starts_with("texture_") || word == "sampler" || word == "sampler_comparison" ||
         word == "buffer";
}

TypeId TermReader::ReadScalarArgument() {
  scanner_.Expect('<');
  const std::string_view word = scanner_.Word("a scalar type");
  const TypeId scalar = FindScalar(word);
  if (!scalar) scanner_.FailAt(word, "expected a scalar type");
  scanner_.Expect('>');
  return scalar ? scalar : kF32;
}

TypeId TermReader::ReadLeafType(std::string_view word) {
  Types& types = module_.types();
  if (const TypeId scalar = FindScalar(word)) return scalar;
  if (word == "void") return kVoid;
  if (const auto found = declared_types_.find(word);
      found != declared_types_.end() && scanner_.Peek() != '<') {
    return found->second;
  }
  if (word.size() == 4 && word.starts_with("vec") && Dimension(word[3])) {
    return VectorOf(ReadScalarArgument(), Dimension(word[3]));
  }
  if (word.size() == 6 && word.starts_with("mat") && Dimension(word[3]) && word[4] == 'x' &&
      Dimension(word[5])) {
    return types.Matrix(ReadScalarArgument(), Dimension(word[3]), Dimension(word[5]));
  }
  if (word == "sampler") return types.Intern({.kind = TypeKind::kSampler});
  if (word == "sampler_comparison") return types.Intern({.kind = TypeKind::kComparisonSampler});
  if (ConsumePrefix(word, "texture_")) return ReadTexture(word);
  Type type;
  if (word == "buffer") {
    type.kind = TypeKind::kBuffer;
    if (!scanner_.Accept('<')) return types.Intern(type);
    ReadCount(type);
  } else if (word == "spirv.type") {
    scanner_.Expect('<');
    type = {.kind = TypeKind::kOpaque, .identity = scanner_.Unsigned()};
  } else if (word == "atomic") {
    scanner_.Expect('<');
    const bool pair = scanner_.Accept("vec2");
    const TypeId value =
        pair ? VectorOf(ReadScalarArgument(), 2) : FindScalar(scanner_.Word("a scalar type"));
    if (!value) return {};
    type = {.kind = TypeKind::kAtomic, .element = value};
  } else {
    return {};
  }
  scanner_.Expect('>');
  return types.Intern(type);
}

// `word` is what follows "texture_".
TypeId TermReader::ReadTexture(std::string_view word) {
  Type type = {.kind = TypeKind::kTexture, .dim = TextureDim::k2d, .element = kF32};
  if (word == "external") {
    type.texture = TextureKind::kExternal;
    return module_.types().Intern(type);
  }
  for (const TextureKind kind : {TextureKind::kDepthMultisampled, TextureKind::kDepth,
                                 TextureKind::kMultisampled, TextureKind::kStorage}) {
    if (!ConsumePrefix(word, fmt::format("{}_", Spelling(kind)))) continue;
    type.texture = kind;
    break;
  }
  const std::optional<TextureDim> dim = FromSpelling<TextureDim>(word);
  if (!dim) return {};
  type.dim = *dim;
  if (type.texture == TextureKind::kStorage) {
    scanner_.Expect('<');
    type.format = ReadEnum<TexelFormat>("a texel format");
    type.element = ChannelType(type.format);
    scanner_.Expect(',');
    type.access = ReadEnum<Access>("an access mode");
    scanner_.Expect('>');
  } else if (type.texture == TextureKind::kSampled || type.texture == TextureKind::kMultisampled) {
    type.element = ReadScalarArgument();
  }
  return module_.types().Intern(type);
}

void TermReader::ReadTypeDeclaration() {
  const std::string_view label = scanner_.Word("a directive, a struct, a block or a function");
  const bool declares = scanner_.Accept('=');
  const bool is_struct = scanner_.Accept("struct");
  if (!declares || (!is_struct && !scanner_.Accept("unknown"))) {
    return scanner_.FailAt(label, "expected a directive, a struct, a block or a function");
  }
  const TypeId type = is_struct ? ReadStruct(label) : ReadUnknownType();
  if (!declared_types_.try_emplace(label, type).second) {
    scanner_.FailAt(label, fmt::format("'{}' is declared twice", label));
  }
}

TypeId TermReader::ReadStruct(std::string_view label) {
  AttributeList whole;
  ReadAttributes(kOnStruct, whole);
  scanner_.Expect('{');
  Struct structure = {.name = NameOf(label, scanner_.EndLine())};
  std::vector<size_t> lines;
  std::vector<std::optional<uint32_t>> offsets;
  while (scanner_.ok() && !scanner_.Accept('}')) {
    lines.push_back(scanner_.offset());
    const std::string_view member = scanner_.Word("a member or '}'");
    scanner_.Expect(':');
    const TypeId type = ReadType();
    AttributeList list;
    ReadAttributes(kOnMember | kOnInterface, list);
    offsets.push_back(list.offset);
    structure.members.push_back({.name = NameOf(member, scanner_.EndLine()),
                                 .type = type,
                                 .align = list.align,
                                 .size = list.size,
                                 .attributes = list.interface});
  }
  scanner_.EndLine();
  PlaceMembers(structure, whole.align, lines, offsets);
  const std::vector<Member>& members = structure.members;
  TypeId common = members.empty() ? TypeId() : members[0].type;
  for (const Member& member : members) common = member.type == common ? common : TypeId();
  const TypeId type = module_.types().AddStruct(std::move(structure));
  common_member_.Set(type, common);
  return type;
}

// Tint prints where members lie, and not the @align and @size that put them there. This finds
// attributes that give the same layout.
void TermReader::PlaceMembers(Struct& structure, uint32_t align, const std::vector<size_t>& lines,
                              const std::vector<std::optional<uint32_t>>& offsets) {
  std::vector<Member>& members = structure.members;
  uint64_t end = 0;
  uint32_t widest = 1;
  bool is_made_up =
      false;  // We do not know the size of an unknown type, and nothing depends on it.
  for (size_t at = 0; at < members.size(); ++at) {
    Member& member = members[at];
    const Layout& layout = module_.types().layout(member.type);
    const uint32_t own = member.align != 0 ? member.align : layout.align;
    member.offset = std::min<uint64_t>((end + own - 1) / own * own, UINT32_MAX);
    is_made_up |= layout.has_unknown;
    if (is_made_up && member.size < layout.size) member.size = 0;
    if (const uint32_t given = offsets[at].value_or(member.offset);
        given != member.offset && !is_made_up) {
      if (given < member.offset || given % own != 0) {
        return scanner_.FailAt(lines[at], "no @align or @size puts the member at this offset");
      }
      if (at == 0) {
        structure.start = given;
      } else {
        members[at - 1].size = given - members[at - 1].offset;
      }
      member.offset = given;
    }
    end = uint64_t{member.offset} + (member.size != 0 ? member.size : layout.size);
    widest = std::max(widest, own);
  }
  if (align > widest && !members.empty()) members[0].align = align;
}

DiagnosticFilter TermReader::ReadFilter() {
  scanner_.Expect('(');
  DiagnosticFilter filter = {.severity = ReadEnum<Severity>("a severity")};
  scanner_.Expect(',');
  filter.rule = scanner_.Word("a diagnostic rule");
  scanner_.Expect(')');
  return filter;
}

uint32_t TermReader::ReadArgument() {
  scanner_.Expect('(');
  const uint32_t value = scanner_.Unsigned();
  scanner_.Expect(')');
  return value;
}

bool TermReader::ReadUnknownAttribute(std::string_view name, Attributes& attributes) {
  static constexpr std::string_view kOfOtherSites[] = {"align", "offset", "size", "diagnostic",
                                                       "words"};
  if (FindFlag(name) || std::ranges::count(kOfOtherSites, name) != 0) return false;
  static constexpr std::string_view kOfInterfaces[] = {"binding",     "binding_point", "blend_src",
                                                       "builtin",     "depth_mode",    "group",
                                                       "interpolate", "invariant",     "location"};
  FailIfMistyped(scanner_, "attribute", name, kOfInterfaces);
  if (name == "coherent" || name == "volatile" || name == "per_primitive") {
    attributes.unknown += fmt::format("{}@{}", attributes.unknown.empty() ? "" : " ", name);
    return true;
  }
  if (!scanner_.Accept('(')) {
    AddUnknown(attributes, "builtin", name);  // How Tint prints a parameter's.
    return true;
  }
  std::string arguments(scanner_.Word("an argument"));
  while (scanner_.Accept(',')) (arguments += ", ") += scanner_.Word("an argument");
  scanner_.Expect(')');
  AddUnknown(attributes, name, arguments);
  return true;
}

bool TermReader::ReadInterfaceAttribute(std::string_view name, Attributes& attributes) {
  static constexpr std::pair<std::string_view, std::optional<uint32_t> Attributes::*> kNumbers[] = {
      {"group", &Attributes::group},
      {"binding", &Attributes::binding},
      {"location", &Attributes::location},
      {"blend_src", &Attributes::blend_src},
      {"id", &Attributes::id}};
  for (const auto& [spelling, field] : kNumbers) {
    if (name != spelling) continue;
    attributes.*field = ReadArgument();
    return true;
  }
  if (const std::optional<BuiltinValue> builtin = FromSpelling<BuiltinValue>(name)) {
    attributes.builtin = *builtin;
    return true;
  }
  if (name == "invariant") return attributes.invariant = true;
  if (name != "binding_point" && name != "builtin" && name != "depth_mode" &&
      name != "interpolate") {
    return ReadUnknownAttribute(name, attributes);
  }
  scanner_.Expect('(');
  if (name == "binding_point") {
    attributes.group = scanner_.Unsigned();
    scanner_.Expect(',');
    attributes.binding = scanner_.Unsigned();
  } else if (name == "builtin") {
    const std::string_view word = scanner_.Word("a builtin value");
    attributes.builtin = FromSpelling<BuiltinValue>(word).value_or(BuiltinValue::kNone);
    if (attributes.builtin == BuiltinValue::kNone) AddUnknown(attributes, "builtin", word);
  } else if (name == "depth_mode") {
    attributes.depth_mode = ReadEnum<DepthMode>("a depth mode");
  } else {
    attributes.interpolation = ReadEnum<Interpolation>("an interpolation");
    if (scanner_.Accept(',')) attributes.sampling = ReadEnum<Sampling>("a sampling");
  }
  scanner_.Expect(')');
  return true;
}

void TermReader::ReadAttributes(uint8_t sites, AttributeList& list) {
  for (; scanner_.Accept('@'); scanner_.Accept(',')) {
    const std::string_view name = scanner_.Word("an attribute");
    if ((sites & (kOnStruct | kOnMember)) && name == "align") {
      list.align = ReadArgument();
      if (!std::has_single_bit(list.align)) scanner_.FailAt(name, "an alignment is a power of two");
    } else if ((sites & kOnMember) && name == "offset") {
      list.offset = ReadArgument();
    } else if ((sites & kOnMember) && name == "size") {
      list.size = ReadArgument();
    } else if ((sites & kOnValue) && FindFlag(name)) {
      list.flags |= FindFlag(name);
    } else if ((sites & kOnScope) && name == "diagnostic") {
      list.filters.push_back(ReadFilter());
    } else if ((sites & kOnCarried) && name == "words") {
      scanner_.Expect('(');
      do {
        list.words.push_back(scanner_.Unsigned());
      } while (scanner_.Accept(','));
      scanner_.Expect(')');
    } else if ((sites & kOnStruct) && (name == "block" || name == "core.explicit_layout")) {
      continue;  // Tint's marks for a buffer's type, which follow from the variables.
    } else if ((sites & kOnValue) && name == "align") {
      ReadArgument();  // Tint's hint about an access.
    } else if (!(sites & kOnInterface) || !ReadInterfaceAttribute(name, list.interface)) {
      scanner_.FailAt(name, fmt::format("'@{}' is not an attribute that can stand here", name));
    }
  }
}

}  // namespace loopguard::text
