#include "src/reader/text/labels.h"

#include <fmt/format.h>

#include "absl/strings/ascii.h"
#include "src/ir/core/jumps.h"

namespace loopguard::text {

std::string_view NameInLabel(std::string_view label) {
  return label.size() < 2 || absl::ascii_isdigit(label[1]) ? "" : label.substr(1);
}

void Labels::EnterFunction(std::string_view label, FunctionId function) {
  function_ = function;
  if (!functions_.try_emplace(label, function).second) FailTwice(label);
}

void Labels::Define(std::string_view label, ValueId value) {
  if (Find(label)) FailTwice(label);
  values_[label] = value;
  module_.SetName(value, NameInLabel(label));
}

void Labels::Rename(const Annotation& annotation) {
  for (const Annotation::Name& name : annotation.names) {
    const ValueId value = Find(name.label);
    if (value && value >= first_on_line_) module_.SetName(value, name.name);
  }
  first_on_line_ = InstId(module_.inst_bound());
}

ValueId Labels::Find(std::string_view label) const {
  const auto found = values_.find(label);
  return found != values_.end() && IsVisible(found->second) ? found->second : ValueId();
}

void Labels::FailTwice(std::string_view label) {
  scanner_.FailAt(label, fmt::format("'{}' is declared twice", label));
}

bool Labels::IsVisible(ValueId value) const {
  const FunctionId owner = module_[module_.DefiningBlock(value)].function;
  return !owner || owner == function_;
}

ValueId Labels::Lookup(std::string_view label) {
  if (const auto found = values_.find(label); found != values_.end()) return found->second;
  scanner_.FailAt(label, fmt::format("'{}' is not declared", label));
  return {};
}

void Labels::Resolve(const Reference& reference) {
  if (!scanner_.ok()) return;
  ValueId value;
  if (reference.token != "undef") {
    value = Lookup(reference.token);
  } else if (const TypeId type = ExpectedType(reference.user, reference.index)) {
    value = module_.Undef(type);
  } else {
    scanner_.FailAt(reference.token, "this 'undef' needs its type, as in 'undef<u32>'");
  }
  module_.SetOperand(reference.user, reference.index, value);
}

TypeId Labels::ExpectedType(InstId user, uint32_t index) const {
  const Op op = module_.op(user);
  if (op == Op::kReturn) return module_[function_].return_type;
  if (op == Op::kLet) return module_.type_of(user);
  return Has(op, kJump) ? module_.type_of(ReceiverOf(module_, user, index)) : TypeId();
}

void Labels::ResolveCall(const Reference& call) {
  const auto found = functions_.find(call.token);
  if (found == functions_.end()) {
    return scanner_.FailAt(call.token, fmt::format("no function is called '{}'", call.token));
  }
  module_.Replace(call.user, Op::kCall, module_.operands(call.user), found->second.index);
}

void Labels::ResolveOperands() {
  for (const Reference& operand : operands_) Resolve(operand);
  operands_.clear();
}

void Labels::ResolveCalls() {
  for (const Reference& call : calls_) ResolveCall(call);
}

}  // namespace loopguard::text
