// Spells the parts of a line of IR text: labels, types, constants and attributes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/module.h"

namespace loopguard::text {

// A set of labels, each unique and one word of IR text.
class LabelSet {
 public:
  // A new label, which is `name` itself if that can be.
  std::string Add(std::string_view name);

 private:
  absl::flat_hash_map<std::string, uint32_t> last_suffix_;
};

// `name` between single quotes, with \xNN for each byte that is not safe there.
std::string Quote(std::string_view name);

// Each attribute as IR text spells it, such as "@location(0)".
std::vector<std::string> SpellAttributes(const Attributes& attributes, bool bare_builtin);
std::vector<std::string> SpellFlags(uint8_t flags);
std::string SpellFilter(const DiagnosticFilter& filter);

// Labels are given out in order of first mention, so that they do not depend on ids. Every method
// takes any id, in range or not.
class TermPrinter {
 public:
  TermPrinter(const Module& module, size_t limit);

  // Whether `out` and the constants have ever exceeded the limit. Nothing is spelled from then on.
  bool IsFull(const std::string& out) { return full_ |= out.size() + constants_.size() > limit_; }

  // Without the leading %.
  std::string Label(ValueId value);
  const std::string& Label(FunctionId function);
  const std::string& TypeName(TypeId type);
  std::string Spell(const UnknownName& name);
  void AppendValue(std::string& out, ValueId value);

  // The declarations of the large constants that have been mentioned so far.
  const std::string& constants() const { return constants_; }

 private:
  // Most values are spelled as a number, which needs no text.
  struct Term {
    // That, or one more than an index of texts_; 0 until it is mentioned.
    uint32_t number : 31 = 0;
    uint32_t has_text : 1 = 0;
  };

  std::string NewLabel(std::string_view name);
  void AppendTerm(std::string& out, ValueId value);
  void SetText(ValueId value, std::string text);
  std::string SpellType(TypeId type);
  std::string SpellCount(const Type& type);
  // Whether the constant is spelled by its parts.
  bool IsComposite(ValueId value) const;
  void SpellConstant(ValueId constant);
  void FinishComposite(ValueId composite);
  std::string SpellLeaf(ValueId constant);

  const Module& module_;
  const size_t limit_;
  bool full_ = false;
  const std::string invalid_ = "<invalid>";
  LabelSet value_labels_;
  uint32_t label_count_ = 0;
  uint32_t constant_count_ = 0;
  IdMap<ValueId, Term> values_;
  std::vector<std::string> texts_;  // Named labels, and constants.
  IdMap<FunctionId, std::string> functions_;
  IdMap<TypeId, std::string> types_;
  IdMap<ValueId, uint8_t> is_zero_;
  std::string constants_;
};

}  // namespace loopguard::text
