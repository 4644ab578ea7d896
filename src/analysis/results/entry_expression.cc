// Evaluates and extends the expressions that the analysis hands to passes.
#include <utility>

#include "loopguard/analysis.h"

namespace loopguard {
std::optional<uint64_t> EntryExpression::constant() const {
  if (nodes.empty() || nodes.back().op != Op::kConstant) return std::nullopt;
  return nodes.back().bits;
}

EntryExpression InductionVariable::After(uint64_t trips) const {
  const TypeId type = counter.type;
  uint32_t width = 8;
  while (IntType(width, true) != type && IntType(width, false) != type) width *= 2;
  const auto constant = [&](uint64_t bits) {
    return EntryExpression::Node{.type = type, .bits = bits & (UINT64_MAX >> (64 - width))};
  };
  if (start.constant() && step.constant()) {
    return {{constant(*start.constant() + (trips * *step.constant()))}};
  }
  EntryExpression sum = start;
  const auto add = [&](EntryExpression::Node node) {
    sum.nodes.push_back(std::move(node));
    return static_cast<uint32_t>(sum.nodes.size() - 1);
  };
  const auto first = static_cast<uint32_t>(sum.nodes.size() - 1);
  uint32_t distance = 0;
  if (step.constant()) {
    distance = add(constant(trips * *step.constant()));
  } else {
    for (EntryExpression::Node node : step.nodes) {
      for (uint32_t& operand : node.operands) operand += first + 1;
      distance = add(std::move(node));
    }
    distance = add({.op = Op::kMul, .type = type, .operands = {distance, add(constant(trips))}});
  }
  add({.op = Op::kAdd, .type = type, .operands = {first, distance}});
  return sum;
}

}  // namespace loopguard
