#include "src/ir/text/term_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/types/unknown.h"
#include "src/support/escape.h"
#include "src/support/utf8.h"

namespace loopguard::text {
namespace {

// These keep the text linear in the size of the module, however often a term is mentioned.
constexpr size_t kMaxLabelBytes = 96;
constexpr size_t kMaxInlineConstantBytes = 256;
constexpr uint32_t kMaxSpelledZeroDepth = 8;

bool IsHarmless(std::string_view text) { return EscapeForTerminal(text) == text; }

// Whether a struct with this label could be mistaken for a type, a value or a directive.
bool IsReservedLabel(std::string_view label) {
  static constexpr std::string_view kWords[] = {"array",
                                                "atomic",
                                                "bool",
                                                "buffer",
                                                "const",
                                                "default",
                                                "diagnostic",
                                                "dialect",
                                                "enable",
                                                "false",
                                                "ptr",
                                                "requires",
                                                "sampler",
                                                "true",
                                                "undef",
                                                "void",
                                                "sampler_comparison"};
  static constexpr std::string_view kBeforeDigit[] = {"vec", "mat", "i", "u", "f"};
  const auto numbered = [&](std::string_view prefix) {
    return label.starts_with(prefix) && label.size() > prefix.size() &&
           absl::ascii_isdigit(label[prefix.size()]);
  };
  return label.starts_with("texture_") || std::count(kWords, std::end(kWords), label) != 0 ||
         std::any_of(kBeforeDigit, std::end(kBeforeDigit), numbered);
}

std::string SpellFloat(double value, uint32_t bits) {
  std::string text =
      bits == 64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

}  // namespace

std::string LabelSet::Add(std::string_view name) {
  std::string label(name.substr(0, kMaxLabelBytes));
  const bool keep_unicode = IsHarmless(label);
  for (char& c : label) {
    if (absl::ascii_isascii(c) ? !absl::ascii_isalnum(c) : !keep_unicode) c = '_';
  }
  if (label.empty() || absl::ascii_isdigit(label[0])) label.insert(0, "_");
  if (last_suffix_.try_emplace(label, 0).second) return label;
  while (true) {
    std::string numbered = fmt::format("{}_{}", label, ++last_suffix_[label]);
    if (last_suffix_.try_emplace(numbered, 0).second) return numbered;
  }
}

std::string Quote(std::string_view name) {
  std::string quoted = "'";
  while (!name.empty()) {
    const std::string_view character = name.substr(0, std::max(DecodeUtf8(name).size, 1U));
    if (character != "'" && character != "\\" && IsHarmless(character)) {
      quoted += character;
    } else {
      for (const unsigned char byte : character) quoted += fmt::format("\\x{:02x}", byte);
    }
    name.remove_prefix(character.size());
  }
  return quoted + "'";
}

std::vector<std::string> SpellAttributes(const Attributes& attributes, bool bare_builtin) {
  std::vector<std::string> list;
  const auto number = [&](std::string_view name, std::optional<uint32_t> value) {
    if (value) list.push_back(fmt::format("@{}({})", name, *value));
  };
  if (attributes.group && attributes.binding) {
    list.push_back(fmt::format("@binding_point({}, {})", *attributes.group, *attributes.binding));
  } else {
    number("group", attributes.group);
    number("binding", attributes.binding);
  }
  number("id", attributes.id);
  if (attributes.invariant) list.emplace_back("@invariant");
  number("location", attributes.location);
  number("blend_src", attributes.blend_src);
  if (attributes.interpolation != Interpolation::kNone) {
    const std::string_view sampling = Spelling(attributes.sampling);
    list.push_back(fmt::format("@interpolate({}{}{})", Spelling(attributes.interpolation),
                               sampling.empty() ? "" : ", ", sampling));
  }
  if (const std::string_view builtin = Spelling(attributes.builtin); !builtin.empty()) {
    list.push_back(bare_builtin ? fmt::format("@{}", builtin)
                                : fmt::format("@builtin({})", builtin));
  }
  if (attributes.depth_mode != DepthMode::kNone) {
    list.push_back(fmt::format("@depth_mode({})", Spelling(attributes.depth_mode)));
  }
  if (!attributes.unknown.empty()) list.push_back(EscapeForTerminal(attributes.unknown));
  return list;
}

std::vector<std::string> SpellFlags(uint8_t flags) {
  std::vector<std::string> list;
  if (flags & kNoSignedWrap) list.emplace_back("@no_signed_wrap");
  if (flags & kNoUnsignedWrap) list.emplace_back("@no_unsigned_wrap");
  if (flags & kRelaxedPrecision) list.emplace_back("@relaxed_precision");
  if (flags & kOverrideExpression) list.emplace_back("@override_expression");
  if (flags & kCheckedEarly) list.emplace_back("@checked_early");
  if (flags & kDefined) list.emplace_back("@defined");
  return list;
}

std::string SpellFilter(const DiagnosticFilter& filter) {
  return fmt::format("diagnostic({}, {})", Spelling(filter.severity),
                     EscapeForTerminal(filter.rule));
}

TermPrinter::TermPrinter(const Module& module, size_t limit)
    : module_(module),
      limit_(limit),
      values_(module.inst_bound()),
      functions_(module.function_bound()),
      types_(module.types().bound()),
      is_zero_(module.inst_bound()) {
  for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
    if (!module.IsConstant(value) || !ModuleInternals::HasOperands(module, module[value])) continue;
    const Values parts = module.operands(value);
    const auto is_zero = [&](ValueId part) { return is_zero_.Get(part); };
    is_zero_[value] =
        parts.empty() ? module.bits(value) == 0 : std::all_of(parts.begin(), parts.end(), is_zero);
  }
  LabelSet struct_labels;
  for (const TypeId type : module.types().all()) {
    const TypeKind kind = module.types()[type].kind;
    if (kind != TypeKind::kStruct && !IsUnknown(kind)) continue;
    const std::string& name = IsUnknown(kind) ? module.types().unknown_name(type).word
                                              : module.types().structure(type).name;
    types_[type] = struct_labels.Add(IsReservedLabel(name) ? "_" + name : name);
  }
}

std::string TermPrinter::NewLabel(std::string_view name) {
  ++label_count_;
  return name.empty() ? std::to_string(label_count_) : value_labels_.Add(name);
}

void TermPrinter::SetText(ValueId value, std::string text) {
  texts_.push_back(std::move(text));
  values_[value] = {.number = static_cast<uint32_t>(texts_.size()), .has_text = 1};
}

// A value that has no text yet gets a label.
void TermPrinter::AppendTerm(std::string& out, ValueId value) {
  Term& term = values_[value];
  if (term.number == 0) {
    const std::string_view name = module_.name(value);
    if (name.empty()) {
      term.number = ++label_count_;
    } else {
      SetText(value, NewLabel(name));
    }
  }
  if (term.has_text) {
    out += texts_[term.number - 1];
  } else {
    const fmt::format_int digits(uint32_t{term.number});
    out.append(digits.data(), digits.size());
  }
}

std::string TermPrinter::Label(ValueId value) {
  if (!value || !values_.contains(value)) return invalid_;
  std::string label;
  AppendTerm(label, value);
  return label;
}

const std::string& TermPrinter::Label(FunctionId function) {
  if (!function || !functions_.contains(function)) return invalid_;
  if (functions_[function].empty()) functions_[function] = NewLabel(module_[function].name);
  return functions_[function];
}

const std::string& TermPrinter::TypeName(TypeId type) {
  if (!type || !types_.contains(type)) return invalid_;
  if (types_[type].empty()) types_[type] = SpellType(type);
  return types_[type];
}

std::string TermPrinter::Spell(const UnknownName& name) {
  return EscapeForTerminal(SpellUnknown(name, [&](TypeId type) { return TypeName(type); }));
}

std::string TermPrinter::SpellCount(const Type& type) {
  if (type.sized_by) return "%" + Label(type.sized_by);
  return type.count == 0 ? "" : std::to_string(type.count);
}

// Types::Name does not know the labels of structs, unknown types and override expressions.
std::string TermPrinter::SpellType(TypeId type) {
  const Types& types = module_.types();
  std::string name;
  std::vector<TypeId> open;
  for (; types[type].kind == TypeKind::kArray || types[type].kind == TypeKind::kPointer;
       type = types[type].element) {
    open.push_back(type);
    name += types[type].kind == TypeKind::kArray
                ? "array<"
                : fmt::format("ptr<{}, ", Spelling(types[type].space));
  }
  if (types[type].kind == TypeKind::kStruct || IsUnknown(types[type].kind)) {
    name += types_[type];
  } else if (types[type].kind == TypeKind::kBuffer && types[type].sized_by) {
    name += fmt::format("buffer<{}>", SpellCount(types[type]));
  } else {
    name += EscapeForTerminal(types.Name(type));
  }
  for (; !open.empty(); open.pop_back()) {
    const Type& outer = types[open.back()];
    const std::string last =
        outer.kind == TypeKind::kArray ? SpellCount(outer) : std::string(Spelling(outer.access));
    name += last.empty() ? ">" : fmt::format(", {}>", last);
  }
  return name;
}

void TermPrinter::AppendValue(std::string& out, ValueId value) {
  if (IsFull(out)) return;
  if (!value || !values_.contains(value)) {
    out += invalid_;
  } else if (module_.op(value) == Op::kUndef) {
    out += fmt::format("undef<{}>", TypeName(module_.type_of(value)));
  } else if (module_.IsConstant(value)) {
    if (values_[value].number == 0) SpellConstant(value);
    AppendTerm(out, value);
  } else {
    out += '%';
    AppendTerm(out, value);
  }
}

bool TermPrinter::IsComposite(ValueId value) const {
  const TypeId type = module_.type_of(value);
  if (is_zero_[value] && types_.contains(type) &&
      module_.types().layout(type).depth > kMaxSpelledZeroDepth)
    return false;
  return ModuleInternals::HasOperands(module_, module_[value]) && !module_.operands(value).empty();
}

// Parts come first, in order and without recursion. A part is older than its whole.
void TermPrinter::SpellConstant(ValueId constant) {
  std::vector<std::pair<ValueId, uint32_t>> stack = {{constant, 0}};
  while (!stack.empty()) {
    const auto [top, next] = stack.back();
    ++stack.back().second;
    if (!IsComposite(top)) {
      SetText(top, SpellLeaf(top));
    } else if (next == module_.operands(top).size()) {
      FinishComposite(top);
    } else {
      const ValueId part = module_.operands(top)[next];
      if (part < top && module_.IsConstant(part) && values_[part].number == 0) {
        stack.emplace_back(part, 0);
      }
      continue;
    }
    stack.pop_back();
  }
}

void TermPrinter::FinishComposite(ValueId composite) {
  std::string text = TypeName(module_.type_of(composite)) + "(";
  for (const ValueId part : module_.operands(composite)) {
    if (text.back() != '(') text += ", ";
    AppendValue(text, part < composite ? part : ValueId());
  }
  text += ')';
  const std::string_view name = module_.name(composite);
  if (!name.empty() || text.size() > kMaxInlineConstantBytes) {
    const std::string label = fmt::format("$C{}", ++constant_count_);
    constants_ += fmt::format("const {} = {}", label, text);
    constants_ += name.empty() ? "\n" : fmt::format("  # {}: {}\n", label, Quote(name));
    text = label;
  }
  SetText(composite, std::move(text));
}

std::string TermPrinter::SpellLeaf(ValueId constant) {
  const TypeId type = module_.type_of(constant);
  const std::string& name = TypeName(type);
  if (!IsScalar(type)) return name + "()";
  if (type == kBool) return module_.bits(constant) != 0 ? "true" : "false";
  const Type& info = module_.types()[type];
  if (module_.types().layout(type).abstract) {
    return type == kAbstractInt ? std::to_string(module_.int_value(constant))
                                : SpellFloat(module_.float_value(constant), info.bits);
  }
  std::string suffix = info.bits == 32 ? name.substr(0, 1) : name;
  if (type == kF16) suffix = "h";
  if (info.kind == TypeKind::kInt) {
    return (info.is_signed ? std::to_string(module_.int_value(constant))
                           : std::to_string(module_.bits(constant))) +
           suffix;
  }
  const double value = module_.float_value(constant);
  if (!std::isfinite(value)) return fmt::format("{}({:#x})", name, module_.bits(constant));
  return SpellFloat(value, info.bits) + suffix;
}

}  // namespace loopguard::text
