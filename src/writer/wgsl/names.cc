#include "src/writer/wgsl/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/string_view.h"
#include "loopguard/ir/walker.h"
#include "src/support/byte_vector.h"
#include "src/support/escape.h"
#include "src/support/status_macros.h"
#include "src/support/utf8.h"
#include "src/wgsl/words.h"
#include "src/writer/wgsl/marks.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {
namespace {

// The bytes of the character that starts `text`, or 0 if it cannot stand there in a name.
size_t NameCharacter(std::string_view text, bool first) {
  const char c = text.front();
  if ((c >= 'a' && c <= 'z') || c == '_' || (c >= 'A' && c <= 'Z')) return 1;
  if (c >= '0' && c <= '9') return first ? 0 : 1;
  const CodePoint point = DecodeUtf8(text);
  const bool allowed = first ? IsXidStart(point.value) : IsXidContinue(point.value);
  return point.size > 1 && allowed ? point.size : 0;
}

// Whether a short name starts with a letter and has only ASCII's letters, digits and `_`.
bool IsPlain(const PaddedText& name) {
  const ByteVector bytes = LoadBytes(name.head().data());
  const uint32_t letters = LaneMask(InRange(bytes | 0x20, 'a', 'z'));
  const uint32_t others = LaneMask(InRange(bytes, '0', '9') | (bytes == '_'));
  return (letters & 1) != 0 && (letters | others) == (1U << name.size()) - 1;
}

uint64_t HashOf(const PaddedText& text) {
  if (!text.is_short()) return absl::Hash<absl::string_view>()({text.view().data(), text.size()});
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(text.head());
  return absl::Hash<std::pair<uint64_t, uint64_t>>()({halves[0], halves[1]});
}

bool IsWellFormed(std::string_view name) {
  if (name.empty() || name == "_" || name.starts_with("__")) return false;
  for (size_t at = 0, size = 0; at < name.size(); at += size) {
    size = NameCharacter(name.substr(at), at == 0);
    if (size == 0) return false;
  }
  return true;
}

std::string MakeWellFormed(std::string_view name) {
  std::string result;
  while (!name.empty()) {
    const size_t size = NameCharacter(name, result.empty());
    if (size != 0 && name.front() != '_') {
      result += name.substr(0, size);
    } else if (!result.empty()) {
      result += '_';
    }
    name.remove_prefix(std::max<size_t>(size, 1));
  }
  return result.empty() ? "v" : result;
}

}  // namespace

Names::Names(const Module& module, const std::vector<Clash>& clashes, bool avoids_nagas_names)
    : module_(module),
      avoids_nagas_names_(avoids_nagas_names),
      values_(module.inst_bound()),
      functions_(module.function_bound()),
      structs_(module.types().bound()) {
  // The authors' names come first, so that no made-up name takes one, and in a fixed order, so that
  // both writings number them alike.
  const size_t expected = (module.inst_bound() / 8) + 32;
  symbols_.reserve(expected);
  by_text_.Reserve(expected);
  members_.reserve(32);
  symbols_.Add({.restricted = true});
  bindings_.reserve(64);
  bindings_.push_back({});
  unnamed_ = Intern("v");
  module.ForEachName([&](ValueId value, std::string_view name) { values_[value] = Intern(name); });
  for (const FunctionId function : module.functions()) {
    functions_[function] = Intern(module[function].name);
  }
  for (const TypeId type : AddedTypes(module.types())) {
    if (module.types()[type].kind != TypeKind::kStruct) continue;
    structs_[type].name = Intern(module.types().structure(type).name);
    structs_[type].first_member = static_cast<uint32_t>(members_.size());
    for (const Member& member : module.types().structure(type).members) {
      members_.push_back(Intern(member.name));
    }
  }
  for (const Clash& clash : clashes) {
    symbols_[clash.symbol].never_shadows = symbols_[clash.symbol].restricted = true;
    symbols_[clash.symbol].never_declared |= clash.predeclared;
  }
}

[[gnu::always_inline, gnu::flatten]] inline SymbolId Names::SymbolOf(const PaddedText& text) {
  return by_text_.Intern(
      HashOf(text), [&](SymbolId id) { return symbols_[id].text == text; },
      [&] { return symbols_.Add({.text = text}); });
}

SymbolId Names::SymbolOfCopy(std::string_view text) {
  const SymbolId fresh(symbols_.size());
  const SymbolId id = SymbolOf(PaddedText(text));
  if (id == fresh && !symbols_[id].text.is_short()) {
    symbols_[id].text = PaddedText(made_text_.emplace_front(text));
  }
  return id;
}

[[gnu::always_inline]] inline SymbolId Names::InternWellFormed(const PaddedText& name) {
  const SymbolId fresh(symbols_.size());
  const SymbolId id = SymbolOf(name);
  if (id != fresh) return id;
  may_be_declared_[Fingerprint(name.view())] = true;
  if (IsKeywordOrReserved(name.view()) || (avoids_nagas_names_ && FindRayConstant(name.view()))) {
    symbols_[id].reserved = symbols_[id].restricted = true;
  }
  if (avoids_nagas_names_ && MayNameNagasHelper(name.view())) {
    symbols_[id].never_declared = symbols_[id].restricted = true;
  }
  return id;
}

SymbolId Names::Intern(std::string_view name) {
  if (name.size() > sizeof(PaddedText::Head)) return InternUnusual(name);
  const PaddedText text(name);
  return IsPlain(text) ? InternWellFormed(text) : InternUnusual(name);
}

[[gnu::noinline]] SymbolId Names::InternUnusual(std::string_view name) {
  if (!IsWellFormed(name)) name = made_text_.emplace_front(MakeWellFormed(name));
  return InternWellFormed(PaddedText(name));
}

SymbolId Names::NewVariant(SymbolId base) {
  const SymbolId fresh(symbols_.size());
  // A suffix would not do for these, since `ConstructS_1` is the helper of `S_1`.
  const bool needs_prefix = avoids_nagas_names_ && MayNameNagasHelper(symbols_[base].text.view());
  std::string text;
  do {
    text = fmt::format("{}{}_{}", needs_prefix ? "my" : "", symbols_[base].text.view(),
                       ++symbols_[base].suffix);
  } while (SymbolOfCopy(text) != fresh);
  return fresh;
}

SymbolId Names::NextVariant(SymbolId base) {
  const SymbolId previous =
      symbols_[base].latest_function == function_ ? symbols_[base].latest_variant : SymbolId();
  const auto link = [&]() -> SymbolId& {
    return previous ? symbols_[previous].next_variant : symbols_[base].first_variant;
  };
  if (!link()) {
    const SymbolId variant = NewVariant(base);  // This moves the symbols.
    link() = variant;
  }
  symbols_[base].latest_function = function_;
  return symbols_[base].latest_variant = link();
}

SymbolId Names::DeclareGlobal(SymbolId wanted) {
  const Symbol& symbol = symbols_[wanted];
  const bool free = wanted && !symbol.reserved && !symbol.global && !symbol.never_declared;
  const SymbolId chosen = free ? wanted : NewVariant(wanted ? wanted : unnamed_);
  symbols_[chosen].global = true;
  return chosen;
}

absl::Status Names::DeclareFixed(SymbolId id, std::string_view name, std::string_view kind) {
  Symbol& symbol = symbols_[id];
  if (symbol.text.view() != name || symbol.reserved || symbol.global) {
    return absl::InvalidArgumentError(
        fmt::format("{} '{}' cannot keep its name in WGSL: {}", kind, EscapeForTerminal(name),
                    symbol.global           ? "another entry point or override has it"
                    : FindRayConstant(name) ? "wgpu takes it for its own constant"
                                            : "it is not an identifier"));
  }
  symbol.global = symbol.fixed = true;
  return absl::OkStatus();
}

// A value with no symbol is chosen with care.
void Names::NumberLocals() {
  numbers_locals_ = true;
  module_.ForEachName([&](ValueId value, std::string_view /*name*/) {
    if (module_[module_.DefiningBlock(value)].function) values_[value] = {};
  });
}

absl::Status Names::NameModuleScope() {
  absl::flat_hash_set<std::string_view> cited;  // As in wgpu's `@mesh(output)`.
  for (const FunctionId function : module_.functions()) {
    for (const UnknownName& attribute : module_[function].unknown_attributes) {
      for (const UnknownName::Argument& argument : attribute.arguments) cited.insert(argument.word);
    }
    if (module_[function].stage == Stage::kNone) continue;
    LOOPGUARD_RETURN_IF_ERROR(
        DeclareFixed(functions_[function], module_[function].name, "entry point"));
  }
  for (const InstId inst : InstsOf(module_, Module::root())) {
    if (module_.op(inst) != Op::kOverride || !values_[inst]) continue;
    LOOPGUARD_RETURN_IF_ERROR(DeclareFixed(values_[inst], module_.name(inst), "override"));
  }
  for (const InstId inst : InstsOf(module_, Module::root())) {
    const Op op = module_.op(inst);
    if (op == Op::kVar && !cited.empty() && cited.contains(module_.name(inst))) {
      LOOPGUARD_RETURN_IF_ERROR(DeclareFixed(values_[inst], module_.name(inst), "variable"));
    } else if (op == Op::kVar || (op == Op::kOverride && !values_[inst])) {
      values_[inst] = DeclareGlobal(values_[inst]);
    }
  }
  for (const FunctionId function : module_.functions()) {
    if (module_[function].stage != Stage::kNone) continue;
    functions_[function] = DeclareGlobal(functions_[function]);
  }
  for (const TypeId type : AddedTypes(module_.types())) {
    if (!structs_[type].name) continue;
    structs_[type].name = DeclareGlobal(structs_[type].name);
    NameMembers(type);
  }
  return absl::OkStatus();
}

void Names::NameMembers(TypeId structure) {
  for (uint32_t index = 0; index < module_.types()[structure].count; ++index) {
    SymbolId& symbol = members_[structs_[structure].first_member + index];
    if (symbols_[symbol].reserved || symbols_[symbol].member_of == structure) {
      symbol = NewVariant(symbol);
    }
    symbols_[symbol].member_of = structure;
  }
}

SymbolId Names::NameAlias() { return DeclareGlobal(NewVariant(Intern("Type"))); }

void Names::NameConstant(ValueId constant) {
  SymbolId& symbol = values_[constant];
  symbol = DeclareGlobal(symbol ? symbol : NewVariant(Intern("constant")));
}

const PaddedText& Names::ChooseWithCare(ValueId value) {
  SymbolId& id = values_[value];
  if (numbers_locals_) id = SymbolOfCopy(NumberedName{value, module_.name(value)}.Text());
  const Symbol& symbol = symbols_[id];
  const bool shadows = symbol.local.value || symbol.global;
  if (!id || symbol.reserved || symbol.never_declared || (symbol.never_shadows && shadows) ||
      (symbol.local.value && symbol.local.scope == scope_)) {
    id = NextVariant(id ? id : unnamed_);
  }
  return symbols_[id].text;
}

bool Names::LookUpPredeclared(std::string_view word) {
  const SymbolId id = SymbolOfCopy(word);
  const Symbol& symbol = symbols_[id];
  if (symbol.fixed) return false;
  if (symbol.global || (symbol.local.value && !in_signature_)) NoteClash(id, true);
  return true;
}

const PaddedText& Names::NoteClash(SymbolId symbol, bool predeclared) {
  clashes_.push_back({symbol, predeclared});
  return symbols_[symbol].text;
}

}  // namespace loopguard::wgsl_writer
