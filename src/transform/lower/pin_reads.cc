// SPIRV-Cross prints a load where its value is used, and misses some of the writes in between:
// those later in a loop, and in MSL those of a callee. It also prints a load once for each use, and
// a race can make the copies differ. A proof needs each SSA value to be one value, so such a read
// goes to a variable of its own. A read that is used once and at once stays, which keeps a loop's
// test in its `for`. A subgroup operation or a derivative must also not be printed inside `?:` or
// `&&`, where only some invocations would take part in it.
#include <algorithm>
#include <string>
#include <vector>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

class ReadPinner : public Visitor {
 public:
  explicit ReadPinner(Module& module)
      : b_(module), module_(module), uses_(module.inst_bound()), made_in_(module.inst_bound()) {
    ForEachInst(module, [&](InstId inst) {
      for (const ValueId value : module.operands(inst)) ++uses_[value];
    });
  }

  void EnterBlock(BlockId /*block*/) { ++stretch_; }
  void LeaveControl(InstId /*control*/) { ++stretch_; }

  void Visit(InstId inst) {
    if (ShortCircuits(inst) && made_in_.Get(effect_) == stretch_) Pin(effect_);
    if (b_.op(inst) == Op::kSpirvEffect) effect_ = inst;
    bool floats = false;
    for (const ValueId value : b_.operands(inst)) {
      if (made_in_.Get(value) != stretch_) Pin(value);
      floats = floats || made_in_.Get(value) != 0;
    }
    if (Has(b_.op(inst), kWrites)) ++stretch_;
    // A variable's initializer is stored at once.
    if (b_.op(inst) != Op::kVar && (floats || IsRead(inst))) made_in_[inst] = stretch_;
    if (uses_[inst] > 1) Pin(inst);
  }

 private:
  // Whether it is printed as an operator that may skip an operand.
  bool ShortCircuits(InstId inst) const {
    const Op op = b_.op(inst);
    return op == Op::kSelect ||
           ((op == Op::kAnd || op == Op::kOr) && ScalarOf(b_.type_of(inst)) == kBool);
  }

  // Whether it yields what memory holds that can change.
  bool IsRead(InstId inst) const {
    if (!Has(b_.op(inst), kReads) || !b_.types().layout(b_.type_of(inst)).constructible)
      return false;
    if (b_.op(inst) != Op::kLoad && b_.op(inst) != Op::kLoadLane) return true;
    const AddressSpace space = module_.type_info(MemoryView(module_, inst).pointer()).space;
    return space != AddressSpace::kUniform && space != AddressSpace::kImmediate &&
           space != AddressSpace::kIn;
  }

  // Fixes the reads that `value` is computed from.
  void Pin(ValueId value) {
    for (pending_.push_back(value); !pending_.empty();) {
      const ValueId part = pending_.back();
      pending_.pop_back();
      if (made_in_.Get(part) == 0) continue;
      made_in_[part] = 0;
      if (IsRead(part)) {
        CopyToVariable(part);
      } else {
        pending_.insert(pending_.end(), module_.operands(part).begin(),
                        module_.operands(part).end());
      }
    }
  }

  void CopyToVariable(InstId read) {
    const InstId moved = b_.MoveOut(read, b_.type_of(read));
    const ValueId var = b_.Var(std::string(module_.name(read)), moved);
    module_.Replace(read, Op::kLoad, {&var, 1});
  }

  Rewriter b_;
  Module& module_;
  IdMap<ValueId, uint32_t> uses_;
  // Numbers the runs of instructions that have no write and no control flow between them.
  uint32_t stretch_ = 0;
  // For a value whose printed form holds a read, its stretch; else 0.
  IdMap<ValueId, uint32_t> made_in_;
  InstId effect_;  // The latest, and so the only one that this stretch may have yet to print.
  std::vector<ValueId> pending_;
};

// SPIRV-Cross declares a counter in the head of its `for` if no branch comes between its first use
// and the loop, and until then prints its first value in its place. That loses a callee's write, so
// a branch follows whatever takes the address of a local scalar.
void KeepLentVariables(Module& module) {
  Builder b(module);
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) != Op::kCall && !Has(module.op(inst), kForeign)) return;
    const Values operands = module.operands(inst);
    const bool lends = std::any_of(operands.begin(), operands.end(), [&](ValueId value) {
      const Type& type = module.type_info(value);
      return type.kind == TypeKind::kPointer && type.space == AddressSpace::kFunction &&
             IsScalar(type.element);
    });
    if (!lends) return;
    b.After(inst);
    b.If(b.Bool(true), [] {});
  });
}

}  // namespace

absl::Status PinReads(Module& module, Lowering& /*lowering*/) {
  KeepLentVariables(module);
  ReadPinner pinner(module);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, pinner);
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
