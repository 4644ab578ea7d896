#pragma once

#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "src/reader/wgsl/accessor.h"
#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"
#include "src/reader/wgsl/syntax.h"

namespace loopguard::wgsl {

// Runs the nodes of an expression on a stack of operands.
class Evaluator {
 public:
  explicit Evaluator(Context& c)
      : c_(c),
        nodes_(c.syntax.nodes.begin()),
        numbers_(c.syntax.numbers.begin()),
        bindings_(c.scope.bindings()),
        accessor_(c) {
    stack_.reserve(32);  // Also so that an empty stack's top is not null, which means an error.
  }

  // The result of each expression in `expr`, until the next evaluation. Empty after an error.
  std::span<Operand> All(Expr expr) {
    Operand* const top = Run(expr);
    return top != nullptr ? std::span(stack_.begin(), top) : std::span<Operand>();
  }

  // These take one expression, and give null or none after an error.
  Operand* One(Expr expr) { return Run(expr) != nullptr ? stack_.begin() : nullptr; }
  TypeId Type(Expr expr);

  Accessor& accessor() { return accessor_; }

 private:
  // Where evaluation goes on after the right side of && or ||, or after a template list.
  struct Resume {
    BlockId block;
    bool unevaluated;
    InstId branch = {};
  };

  // `top` is just past the last operand. These return it as they leave it, or null after an error.
  Operand* Run(Expr expr);
  Operand* Step(const Node& node, Operand* top);
  Operand* Push(Operand* top, const Operand& operand);
  Operand* Literal(const Node& node, Operand* top);
  Operand* Lookup(const Node& node, Operand* top);
  Operand* EndTemplate(const Node& node, Operand* top);
  Operand* Settle(const Node& node, Operand* top);

  bool ApplySuffix(Operand& literal, const Number& number);
  bool Resolve(Name name, Binding& binding);
  void BeginTemplate();
  bool Unary(const Node& node, Operand& operand);
  bool RightSideCalls(const Node& logical_left) const;
  bool BeginRightSide(const Node& node, Operand& left);
  bool EndRightSide(const Node& node, Operand& left, Operand& right);
  void Suspend() { suspended_.push_back({c_.code.block(), c_.unevaluated}); }
  Resume Restore();

  Context& c_;
  const Node* const nodes_;
  const Number* const numbers_;
  Binding* const bindings_;
  Accessor accessor_;
  FlatArray<Operand> stack_;
  absl::InlinedVector<Resume, 16> suspended_;
};

}  // namespace loopguard::wgsl
