// Gives each declaration its author's name unless that would change what some use refers to.
//
// Whether a name may shadow another depends on the text that follows it. So the first writing keeps
// every name that it can and notes each use that goes astray, and if there is one, a second writing
// renames the declarations that shadow that name.
#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "loopguard/ir/module.h"

namespace loopguard::wgsl_writer {

using SymbolId = Id<struct SymbolTag>;

// A name that hid something from a use.
struct Clash {
  SymbolId symbol;
  bool predeclared = false;
};

class Names {
 public:
  // `clashes` are those of the first writing, if this is the second.
  Names(const Module& module, const std::vector<Clash>& clashes);

  // Names all that the module declares at module scope. Entry points and overrides are looked up by
  // name, so it is an error if one cannot keep its own.
  absl::Status NameModuleScope();
  // Name what the writer itself declares at module scope. Only before the first function.
  SymbolId NameAlias();
  void NameConstant(ValueId constant);

  void StartFunction() { ++function_; }
  void OpenScope() { scopes_.push_back(bindings_.size()); }
  void CloseScope();
  // A function's signature does not see its parameters.
  void set_in_signature(bool in_signature) { in_signature_ = in_signature; }
  // Picks a local name, which comes into scope with `Bind`: after its initializer.
  std::string_view Choose(ValueId value);
  void Bind(ValueId value);

  // Each of these stands for a use at the current place.
  std::string_view Use(ValueId value) {
    const Symbol& symbol = symbols_[values_[value]];
    if (symbol.local && symbol.local != value) NoteClash(values_[value], false);
    return symbol.text;
  }
  std::string_view Use(FunctionId function) { return Use(functions_[function]); }
  std::string_view Use(TypeId structure) { return Use(structs_[structure].name); }
  std::string_view Use(SymbolId global);
  // False if an entry point or an override hides `word`.
  bool UsePredeclared(std::string_view word) {
    return !may_be_declared_[Fingerprint(word)] || LookUpPredeclared(word);
  }

  // Whether the author named it. Only before the first `Choose`.
  bool IsNamed(ValueId value) const { return static_cast<bool>(values_[value]); }
  // Whether an entry point or an override has this name.
  bool IsHidden(std::string_view word) const;
  std::string_view member(TypeId structure, uint32_t index) const {
    return symbols_[members_[structs_[structure].first_member + index]].text;
  }
  const std::vector<Clash>& clashes() const { return clashes_; }

 private:
  struct Symbol {
    std::string_view text;
    ValueId local = {};  // The declaration in scope, and the depth of its scope.
    uint32_t scope = 0;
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
  };
  struct Binding {
    SymbolId symbol;
    ValueId outer;
    uint32_t outer_scope;
  };
  struct StructNames {
    SymbolId name = {};
    uint32_t first_member = 0;
  };

  static constexpr size_t kFingerprints = 4096;
  static size_t Fingerprint(std::string_view word) {
    return ((static_cast<size_t>(word.front()) * 131) + (static_cast<size_t>(word.back()) * 31) +
            (word.size() * 997)) %
           kFingerprints;
  }

  SymbolId Intern(std::string_view name);
  SymbolId NewVariant(SymbolId base);
  SymbolId NextVariant(SymbolId base);
  SymbolId DeclareGlobal(SymbolId wanted);
  absl::Status DeclareFixed(SymbolId id, std::string_view name, std::string_view kind);
  void NameMembers(TypeId structure);
  bool LookUpPredeclared(std::string_view word);
  void NoteClash(SymbolId symbol, bool predeclared);

  const Module& module_;
  IdMap<SymbolId, Symbol> symbols_;
  absl::flat_hash_map<std::string_view, SymbolId> by_text_;
  std::bitset<kFingerprints> may_be_declared_;
  std::deque<std::string> made_text_;
  SymbolId unnamed_;

  IdMap<ValueId, SymbolId> values_;
  IdMap<FunctionId, SymbolId> functions_;
  IdMap<TypeId, StructNames> structs_;
  std::vector<SymbolId> members_;

  std::vector<Binding> bindings_;
  std::vector<size_t> scopes_;
  uint32_t function_ = 0;
  bool in_signature_ = false;
  std::vector<Clash> clashes_;
};

}  // namespace loopguard::wgsl_writer
