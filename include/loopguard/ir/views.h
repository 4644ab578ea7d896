// Named views of instructions, so that code never indexes operands. A view holds an id, and stays
// good while the module grows. It does not check the instruction's operation.
#pragma once

#include "loopguard/ir/module.h"

namespace loopguard {

class InstView {
 public:
  InstView(const Module& module, InstId id) : module_(&module), id_(id) {}
  InstId id() const { return id_; }
  Op op() const { return module_->op(id_); }

 protected:
  const Module& module() const { return *module_; }
  uint32_t aux() const { return (*module_)[id_].aux; }
  Values operands() const { return module_->operands(id_); }
  ValueId optional_operand() const { return operands().empty() ? ValueId() : operands()[0]; }

 private:
  const Module* module_;
  InstId id_;
};

struct ControlView : InstView {
  using InstView::InstView;
  IdRange<BlockId> blocks() const { return module().blocks(id()); }
  Values results() const { return module().results(id()); }
};

struct IfView : ControlView {
  using ControlView::ControlView;
  ValueId condition() const { return operands()[0]; }
  BlockId true_block() const { return blocks()[0]; }
  BlockId false_block() const { return blocks()[1]; }
};

struct SwitchView : ControlView {
  using ControlView::ControlView;
  ValueId selector() const { return operands()[0]; }
};

// The initializer runs once and ends in `next_iteration`. Its values are visible in the other two
// blocks, and the body's in the continuing block unless a `continue` skips them.
struct LoopView : ControlView {
  using ControlView::ControlView;
  BlockId initializer() const { return blocks()[0]; }
  BlockId body() const { return blocks()[1]; }
  BlockId continuing() const { return blocks()[2]; }
};

// Any terminator with the trait kJump.
struct JumpView : InstView {
  using InstView::InstView;
  InstId target() const { return InstId(aux()); }
  // For all but `break_if`.
  Values arguments() const { return operands(); }
};

struct BreakIfView : InstView {
  using InstView::InstView;
  InstId target() const { return InstId(aux()); }
  ValueId condition() const { return operands()[0]; }
  Values next_arguments() const { return operands().subspan(1, carried()); }
  Values exit_arguments() const { return operands().subspan(1 + carried()); }

 private:
  size_t carried() const { return module().params(LoopView(module(), target()).body()).size(); }
};

struct ReturnView : InstView {
  using InstView::InstView;
  ValueId value() const { return optional_operand(); }
};

// `var` or `override`.
struct VarView : InstView {
  using InstView::InstView;
  ValueId initializer() const { return optional_operand(); }
  // For `var` only.
  TypeId stored_type() const { return module().type_info(id()).element; }
  AddressSpace space() const { return module().type_info(id()).space; }
};

// `load`, `store`, `load_vector_element` or `store_vector_element`.
struct MemoryView : InstView {
  using InstView::InstView;
  ValueId pointer() const { return operands()[0]; }
  // The index of the lane, or none if the whole pointee is accessed.
  ValueId lane() const {
    return op() == Op::kLoadLane || op() == Op::kStoreLane ? operands()[1] : ValueId();
  }
  ValueId stored() const { return operands().back(); }
};

struct AccessView : InstView {
  using InstView::InstView;
  ValueId base() const { return operands()[0]; }
  Values indices() const { return operands().subspan(1); }
};

struct SwizzleView : InstView {
  using InstView::InstView;
  ValueId vector() const { return operands()[0]; }
  Lanes lanes() const { return {aux()}; }
};

struct CallView : InstView {
  using InstView::InstView;
  FunctionId callee() const { return FunctionId(aux()); }
  Values arguments() const { return operands(); }
};

struct UnaryView : InstView {
  using InstView::InstView;
  ValueId operand() const { return operands()[0]; }
};

struct BinaryView : InstView {
  using InstView::InstView;
  ValueId lhs() const { return operands()[0]; }
  ValueId rhs() const { return operands()[1]; }
};

}  // namespace loopguard
