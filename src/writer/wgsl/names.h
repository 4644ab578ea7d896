// Gives each declaration its author's name unless that would change what some use refers to.
//
// Whether a name may shadow another depends on the text that follows it. So the first writing keeps
// every name that it can and notes each use that goes astray, and if there is one, a second writing
// renames the declarations that shadow that name.
#pragma once

#include <bitset>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/writer/wgsl/padded_text.h"

namespace loopguard::wgsl_writer {

using SymbolId = Id<struct SymbolTag>;

// A cheap summary of a word that is not empty, by which most predeclared names are seen to be none
// of the module's.
inline constexpr size_t kFingerprints = 4096;
constexpr size_t Fingerprint(std::string_view word) {
  return ((static_cast<size_t>(word.front()) * 131) + (static_cast<size_t>(word.back()) * 31) +
          (word.size() * 997)) %
         kFingerprints;
}

// A predeclared name, prepared for frequent use.
struct Word {
  constexpr Word() = default;
  constexpr explicit Word(std::string_view word) : text(word), fingerprint(Fingerprint(word)) {}

  PaddedText text;
  size_t fingerprint = 0;
};

// A name that hid something from a use.
struct Clash {
  SymbolId symbol;
  bool predeclared = false;
};

class Names {
 public:
  // `clashes` are those of the first writing, if this is the second.
  Names(const Module& module, const std::vector<Clash>& clashes, bool avoids_nagas_names);

  // Gives each local its NumberedName, in place of its own.
  void NumberLocals();
  // Names all that the module declares at module scope. Entry points and overrides are looked up by
  // name, so it is an error if one cannot keep its own.
  absl::Status NameModuleScope();
  // Name what the writer itself declares at module scope. Only before the first function.
  SymbolId NameAlias();
  void NameConstant(ValueId constant);

  void StartFunction() { ++function_; }
  void OpenScope() { ++scope_; }
  void CloseScope() {
    for (; bindings_.back().scope == scope_; bindings_.pop_back()) {
      symbols_[bindings_.back().symbol].local = bindings_.back().outer;
    }
    --scope_;
  }
  // A function's signature does not see its parameters.
  void set_in_signature(bool in_signature) { in_signature_ = in_signature; }
  // Picks a local name, which comes into scope with `Bind`: after its initializer.
  const PaddedText& Choose(ValueId value) {
    const Symbol& symbol = symbols_[values_[value]];
    return symbol.local.value || symbol.restricted ? ChooseWithCare(value) : symbol.text;
  }
  void Bind(ValueId value) {
    const SymbolId symbol = values_[value];
    bindings_.push_back({symbol, scope_, std::exchange(symbols_[symbol].local, {value, scope_})});
  }

  // Each of these stands for a use at the current place. The text lasts until the next new name.
  const PaddedText& Use(ValueId value) {
    const Symbol& symbol = symbols_[values_[value]];
    if (symbol.local.value == value) [[likely]] {
      return symbol.text;
    }
    return symbol.local.value ? NoteClash(values_[value], false) : symbol.text;
  }
  const PaddedText& Use(FunctionId function) { return Use(functions_[function]); }
  const PaddedText& Use(TypeId structure) { return Use(structs_[structure].name); }
  const PaddedText& Use(SymbolId global) {
    const Symbol& symbol = symbols_[global];
    return symbol.local.value && !in_signature_ ? NoteClash(global, false) : symbol.text;
  }
  // If not, nothing hides `word`, and a use of it need not be noted.
  bool MayBeDeclared(const Word& word) const { return may_be_declared_[word.fingerprint]; }
  // False if an entry point or an override hides `word`.
  bool UsePredeclared(std::string_view word) {
    return !may_be_declared_[Fingerprint(word)] || LookUpPredeclared(word);
  }

  // Whether an entry point or an override has this name.
  bool IsHidden(std::string_view word) {
    return may_be_declared_[Fingerprint(word)] && symbols_[SymbolOfCopy(word)].fixed;
  }
  const PaddedText& member(TypeId structure, uint32_t index) const {
    return symbols_[members_[structs_[structure].first_member + index]].text;
  }
  const std::vector<Clash>& clashes() const { return clashes_; }

 private:
  // The declaration in scope, and the depth of its scope.
  struct Local {
    ValueId value = {};
    uint32_t scope = 0;
  };
  struct Symbol {
    PaddedText text;
    Local local = {};
    // The variants `text_1`, `text_2`, ... form a list that each function goes through anew.
    SymbolId next_variant = {};
    SymbolId first_variant = {};
    SymbolId latest_variant = {};
    uint32_t latest_function = 0;
    uint32_t suffix = 0;
    TypeId member_of = {};
    bool reserved = false;
    bool global = false;
    bool fixed = false;
    bool never_shadows = false;
    bool never_declared = false;
    bool restricted = false;  // Some local cannot have this name, though no other has it.
  };
  struct Binding {
    SymbolId symbol;
    uint32_t scope;
    Local outer;
  };
  struct StructNames {
    SymbolId name = {};
    uint32_t first_member = 0;
  };

  SymbolId Intern(std::string_view name);
  SymbolId InternUnusual(std::string_view name);
  SymbolId InternWellFormed(const PaddedText& name);
  // The symbol with this text, which is added if there is none.
  SymbolId SymbolOf(const PaddedText& text);
  // The same for text that does not outlive this.
  SymbolId SymbolOfCopy(std::string_view text);
  [[gnu::noinline]] const PaddedText& ChooseWithCare(ValueId value);
  SymbolId NewVariant(SymbolId base);
  SymbolId NextVariant(SymbolId base);
  SymbolId DeclareGlobal(SymbolId wanted);
  absl::Status DeclareFixed(SymbolId id, std::string_view name, std::string_view kind);
  void NameMembers(TypeId structure);
  bool LookUpPredeclared(std::string_view word);
  // Returns the symbol's text.
  [[gnu::noinline]] const PaddedText& NoteClash(SymbolId symbol, bool predeclared);

  const Module& module_;
  const bool avoids_nagas_names_;
  IdMap<SymbolId, Symbol> symbols_;
  InternTable<SymbolId> by_text_;
  std::bitset<kFingerprints> may_be_declared_;
  std::forward_list<std::string> made_text_;
  SymbolId unnamed_;

  IdMap<ValueId, SymbolId> values_;
  IdMap<FunctionId, SymbolId> functions_;
  IdMap<TypeId, StructNames> structs_;
  std::vector<SymbolId> members_;

  std::vector<Binding> bindings_;  // The first stands for module scope.
  uint32_t scope_ = 0;
  uint32_t function_ = 0;
  bool in_signature_ = false;
  bool numbers_locals_ = false;
  std::vector<Clash> clashes_;
};

}  // namespace loopguard::wgsl_writer
