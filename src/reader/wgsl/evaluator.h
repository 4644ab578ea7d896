#pragma once

#include <optional>
#include <span>

#include "src/reader/wgsl/accessor.h"
#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"
#include "src/reader/wgsl/syntax.h"

namespace loopguard::wgsl {

// Runs the nodes of an expression on a stack of operands.
class Evaluator {
 public:
  explicit Evaluator(Context& c) : c_(c), accessor_(c) {}

  // The result of each expression in `expr`, until the next evaluation. Empty after an error.
  std::span<Operand> All(Expr expr);

  // These take one expression, and give null or none after an error.
  Operand* One(Expr expr) { return All(expr).data(); }
  TypeId Type(Expr expr);

  Accessor& accessor() { return accessor_; }

 private:
  // Where evaluation goes on after the right side of && or ||, or after a template list.
  struct Resume {
    BlockId block;
    bool unevaluated;
    InstId branch = {};
  };

  bool Step(const Node& node);
  bool Literal(const Node& node);
  bool ApplySuffix(Operand& literal, const Number& number);
  bool Lookup(const Node& node);
  bool Resolve(Name name, Binding& binding);
  bool EndTemplate(uint32_t count);
  bool Unary(const Node& node);
  bool BeginRightSide(const Node& node);
  bool EndRightSide(const Node& node);
  void Suspend() { suspended_.push_back({c_.code.block(), c_.unevaluated}); }
  Resume Restore();

  std::span<Operand> Top(size_t count) { return {stack_.end() - count, count}; }

  Context& c_;
  Accessor accessor_;
  FlatArray<Operand> stack_;
  FlatArray<Resume> suspended_;
};

}  // namespace loopguard::wgsl
