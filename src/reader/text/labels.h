// The labels of values and functions in IR text, and the uses that come before them.
#pragma once

#include <string_view>
#include <vector>

#include "src/reader/text/term_reader.h"

namespace loopguard::text {

// The name that a label stands for: none if it is a number.
std::string_view NameInLabel(std::string_view label);

// Functions may reuse each other's labels, which spares hand-written text from numbering.
class Labels {
 public:
  // A label to look up later, or an `undef` whose type is not known yet.
  struct Reference {
    std::string_view token;
    InstId user;
    uint32_t index = 0;
  };

  Labels(Scanner& scanner, Module& module) : scanner_(scanner), module_(module) {}
  const LabelMap<ValueId>& values() const { return values_; }

  void EnterRoot() { function_ = {}; }
  void EnterFunction(std::string_view label, FunctionId function);
  void Define(std::string_view label, ValueId value);
  // Gives the values defined since the last call the names that their line's comment holds.
  void Rename(const Annotation& annotation);

  // A value of the root block or of this function, or none.
  ValueId Find(std::string_view label) const;
  // A value of any function, so that the validator gets to refuse it; or an error.
  ValueId Lookup(std::string_view label);

  void DeferOperand(const Reference& operand) { operands_.push_back(operand); }
  void DeferCallee(const Reference& call) { calls_.push_back(call); }
  // At the end of a function, and of the text.
  void ResolveOperands();
  void ResolveCalls();

 private:
  void FailTwice(std::string_view label);
  bool IsVisible(ValueId value) const;
  void Resolve(const Reference& reference);
  // The type that an operand has to have, where that is plain from its place; else none.
  TypeId ExpectedType(InstId user, uint32_t index) const;
  void ResolveCall(const Reference& call);

  Scanner& scanner_;
  Module& module_;
  LabelMap<ValueId> values_;
  LabelMap<FunctionId> functions_;
  FunctionId function_;
  InstId first_on_line_;
  std::vector<Reference> operands_;
  std::vector<Reference> calls_;
};

}  // namespace loopguard::text
