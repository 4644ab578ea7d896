// Named views of instructions, so that code never indexes operands. A view holds an id, and stays
// good while the module grows.
//
// Construct a view of an instruction whose kind you know, and otherwise ask:
//   if (const std::optional<LoopView> loop = As<LoopView>(module, inst)) ...
// With LOOPGUARD_CHECK_VIEWS, as in our sanitised build, a view of another kind is a failed check.
#pragma once

#include <optional>

#include "loopguard/ir/module.h"

namespace loopguard {

class InstView {
 public:
  InstView(const Module& module, InstId id) : module_(&module), id_(id) {}
  InstId id() const { return id_; }
  Op op() const { return module_->op(id_); }

 protected:
  template <typename View>
  void Expect() const {
#ifdef LOOPGUARD_CHECK_VIEWS
    LOOPGUARD_CHECK(View::Fits(*module_, id_));
#endif
  }

  const Module& module() const { return *module_; }
  uint32_t aux() const { return (*module_)[id_].aux; }
  Values operands() const { return module_->operands(id_); }
  ValueId optional_operand() const { return operands().empty() ? ValueId() : operands()[0]; }

 private:
  const Module* module_;
  InstId id_;
};

// Nothing if `id` is none, or another kind of instruction.
template <typename View>
std::optional<View> As(const Module& module, InstId id) {
  return id && View::Fits(module, id) ? std::optional(View(module, id)) : std::nullopt;
}

struct ControlView : InstView {
  static bool Fits(const Module& module, InstId id) { return Has(module.op(id), kControl); }
  ControlView(const Module& module, InstId id) : InstView(module, id) { Expect<ControlView>(); }
  IdRange<BlockId> blocks() const { return module().blocks(id()); }
  Values results() const { return module().results(id()); }
};

struct IfView : ControlView {
  static bool Fits(const Module& module, InstId id) { return module.op(id) == Op::kIf; }
  IfView(const Module& module, InstId id) : ControlView(module, id) { Expect<IfView>(); }
  ValueId condition() const { return operands()[0]; }
  BlockId true_block() const { return blocks()[0]; }
  BlockId false_block() const { return blocks()[1]; }
};

struct SwitchView : ControlView {
  static bool Fits(const Module& module, InstId id) { return module.op(id) == Op::kSwitch; }
  SwitchView(const Module& module, InstId id) : ControlView(module, id) { Expect<SwitchView>(); }
  ValueId selector() const { return operands()[0]; }
};

// The initializer runs once and ends in `next_iteration`. Its values are visible in the other two
// blocks, and the body's in the continuing block unless a `continue` skips them.
struct LoopView : ControlView {
  static bool Fits(const Module& module, InstId id) {
    const Op op = module.op(id);
    return op == Op::kLoop;
  }
  LoopView(const Module& module, InstId id) : ControlView(module, id) { Expect<LoopView>(); }
  BlockId initializer() const { return blocks()[0]; }
  BlockId body() const { return blocks()[1]; }
  BlockId continuing() const { return blocks()[2]; }
};

// Any terminator with the trait kJump.
struct JumpView : InstView {
  static bool Fits(const Module& module, InstId id) { return Has(module.op(id), kJump); }
  JumpView(const Module& module, InstId id) : InstView(module, id) { Expect<JumpView>(); }
  InstId target() const { return InstId(aux()); }
  // For all but `break_if`.
  Values arguments() const { return operands(); }
};

struct BreakIfView : InstView {
  static bool Fits(const Module& module, InstId id) { return module.op(id) == Op::kBreakIf; }
  BreakIfView(const Module& module, InstId id) : InstView(module, id) { Expect<BreakIfView>(); }
  InstId target() const { return InstId(aux()); }
  ValueId condition() const { return operands()[0]; }
  Values next_arguments() const { return operands().subspan(1, next_count()); }
  Values exit_arguments() const { return operands().subspan(1 + next_count()); }

 private:
  size_t next_count() const { return module().params(LoopView(module(), target()).body()).size(); }
};

struct ReturnView : InstView {
  static bool Fits(const Module& module, InstId id) { return module.op(id) == Op::kReturn; }
  ReturnView(const Module& module, InstId id) : InstView(module, id) { Expect<ReturnView>(); }
  ValueId value() const { return optional_operand(); }
};

// `var` or `override`.
struct VarView : InstView {
  static bool Fits(const Module& module, InstId id) {
    const Op op = module.op(id);
    return op == Op::kVar || op == Op::kOverride;
  }
  VarView(const Module& module, InstId id) : InstView(module, id) { Expect<VarView>(); }
  ValueId initializer() const { return optional_operand(); }
  // For `var` only.
  TypeId stored_type() const { return module().type_info(id()).element; }
  AddressSpace space() const { return module().type_info(id()).space; }
};

// `load`, `store`, `load_vector_element` or `store_vector_element`.
struct MemoryView : InstView {
  static bool Fits(const Module& module, InstId id) {
    const Op op = module.op(id);
    return op == Op::kLoad || op == Op::kStore || op == Op::kLoadLane || op == Op::kStoreLane;
  }
  MemoryView(const Module& module, InstId id) : InstView(module, id) { Expect<MemoryView>(); }
  ValueId pointer() const { return operands()[0]; }
  // The index of the lane, or none if the whole pointee is accessed.
  ValueId lane() const {
    return op() == Op::kLoadLane || op() == Op::kStoreLane ? operands()[1] : ValueId();
  }
  ValueId stored() const { return operands().back(); }
};

// `access`, or `let`, which is one without indices.
struct AccessView : InstView {
  static bool Fits(const Module& module, InstId id) {
    const Op op = module.op(id);
    return op == Op::kAccess || op == Op::kLet;
  }
  AccessView(const Module& module, InstId id) : InstView(module, id) { Expect<AccessView>(); }
  ValueId base() const { return operands()[0]; }
  Values indices() const { return operands().subspan(1); }
};

struct SwizzleView : InstView {
  static bool Fits(const Module& module, InstId id) { return module.op(id) == Op::kSwizzle; }
  SwizzleView(const Module& module, InstId id) : InstView(module, id) { Expect<SwizzleView>(); }
  ValueId vector() const { return operands()[0]; }
  Lanes lanes() const { return {aux()}; }
};

struct CallView : InstView {
  static bool Fits(const Module& module, InstId id) { return module.op(id) == Op::kCall; }
  CallView(const Module& module, InstId id) : InstView(module, id) { Expect<CallView>(); }
  FunctionId callee() const { return FunctionId(aux()); }
  Values arguments() const { return operands(); }
};

struct UnaryView : InstView {
  static bool Fits(const Module& module, InstId id) { return module.operands(id).size() == 1; }
  UnaryView(const Module& module, InstId id) : InstView(module, id) { Expect<UnaryView>(); }
  ValueId operand() const { return operands()[0]; }
};

struct BinaryView : InstView {
  static bool Fits(const Module& module, InstId id) { return module.operands(id).size() == 2; }
  BinaryView(const Module& module, InstId id) : InstView(module, id) { Expect<BinaryView>(); }
  ValueId lhs() const { return operands()[0]; }
  ValueId rhs() const { return operands()[1]; }
};

}  // namespace loopguard
