#include "src/writer/wgsl/names.h"

#include <algorithm>
#include <utility>

#include "loopguard/ir/walker.h"
#include "src/support/escape.h"
#include "src/support/status_macros.h"
#include "src/support/utf8.h"
#include "src/support/wgsl_words.h"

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

Names::Names(const Module& module, const std::vector<Clash>& clashes)
    : module_(module),
      values_(module.inst_bound()),
      functions_(module.function_bound()),
      structs_(module.types().bound()) {
  // The authors' names come first, so that no made-up name takes one, and in a fixed order, so that
  // both writings number them alike.
  const size_t expected = (module.inst_bound() / 8) + 16;
  symbols_.reserve(expected);
  by_text_.reserve(expected);
  symbols_.Add({});
  unnamed_ = Intern("v");
  for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
    const std::string_view name = module.name(value);
    if (!name.empty()) values_[value] = Intern(name);
  }
  for (const FunctionId function : module.functions()) {
    functions_[function] = Intern(module[function].name);
  }
  for (const TypeId type : module.types().all()) {
    if (module.types()[type].kind != TypeKind::kStruct) continue;
    structs_[type].name = Intern(module.types().structure(type).name);
    structs_[type].first_member = static_cast<uint32_t>(members_.size());
    for (const Member& member : module.types().structure(type).members) {
      members_.push_back(Intern(member.name));
    }
  }
  for (const Clash& clash : clashes) {
    symbols_[clash.symbol].never_shadows = true;
    symbols_[clash.symbol].never_declared |= clash.predeclared;
  }
}

SymbolId Names::Intern(std::string_view name) {
  const auto [entry, is_new] = by_text_.try_emplace(name, SymbolId(symbols_.size()));
  if (!is_new) return entry->second;
  if (!IsWellFormed(name)) {
    by_text_.erase(entry);
    return Intern(made_text_.emplace_back(MakeWellFormed(name)));
  }
  may_be_declared_.set(Fingerprint(name));
  return symbols_.Add({.text = name, .reserved = IsKeywordOrReserved(name)});
}

SymbolId Names::NewVariant(SymbolId base) {
  std::string& text = made_text_.emplace_back();
  do {
    text.assign(symbols_[base].text).append("_").append(std::to_string(++symbols_[base].suffix));
  } while (!by_text_.try_emplace(text, SymbolId(symbols_.size())).second);
  return symbols_.Add({.text = text});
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
  if (symbol.text != name || symbol.reserved || symbol.global) {
    return absl::InvalidArgumentError(
        std::string(kind) + " '" + EscapeForTerminal(name) + "' cannot keep its name in WGSL: " +
        (symbol.global ? "another entry point or override has it" : "it is not an identifier"));
  }
  symbol.global = symbol.fixed = true;
  return absl::OkStatus();
}

absl::Status Names::NameModuleScope() {
  for (const FunctionId function : module_.functions()) {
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
    if (op == Op::kVar || (op == Op::kOverride && !values_[inst])) {
      values_[inst] = DeclareGlobal(values_[inst]);
    }
  }
  for (const FunctionId function : module_.functions()) {
    if (module_[function].stage != Stage::kNone) continue;
    functions_[function] = DeclareGlobal(functions_[function]);
  }
  for (const TypeId type : module_.types().all()) {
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

void Names::CloseScope() {
  for (; bindings_.size() > scopes_.back(); bindings_.pop_back()) {
    const Binding& binding = bindings_.back();
    symbols_[binding.symbol].local = binding.outer;
    symbols_[binding.symbol].scope = binding.outer_scope;
  }
  scopes_.pop_back();
}

std::string_view Names::Choose(ValueId value) {
  SymbolId& id = values_[value];
  const Symbol& symbol = symbols_[id];
  const bool shadows = symbol.local || symbol.global;
  if (!id || symbol.reserved || symbol.never_declared || (symbol.never_shadows && shadows) ||
      (symbol.local && symbol.scope == scopes_.size())) {
    id = NextVariant(id ? id : unnamed_);
  }
  return symbols_[id].text;
}

void Names::Bind(ValueId value) {
  Symbol& symbol = symbols_[values_[value]];
  bindings_.push_back({values_[value], symbol.local, symbol.scope});
  symbol.local = value;
  symbol.scope = static_cast<uint32_t>(scopes_.size());
}

std::string_view Names::Use(SymbolId global) {
  if (symbols_[global].local && !in_signature_) NoteClash(global, false);
  return symbols_[global].text;
}

bool Names::LookUpPredeclared(std::string_view word) {
  const auto entry = by_text_.find(word);
  if (entry == by_text_.end()) return true;
  const Symbol& symbol = symbols_[entry->second];
  if (symbol.fixed) return false;
  if (symbol.global || (symbol.local && !in_signature_)) NoteClash(entry->second, true);
  return true;
}

bool Names::IsHidden(std::string_view word) const {
  if (!may_be_declared_[Fingerprint(word)]) return false;
  const auto entry = by_text_.find(word);
  return entry != by_text_.end() && symbols_[entry->second].fixed;
}

void Names::NoteClash(SymbolId symbol, bool predeclared) {
  clashes_.push_back({symbol, predeclared});
}

}  // namespace loopguard::wgsl_writer
