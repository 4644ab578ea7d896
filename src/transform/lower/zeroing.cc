// WGSL's variables start at zero, and SPIR-V's hold whatever was there before.
#include <algorithm>
#include <vector>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

// Clears, at the start of an entry point, the workgroup variables that it uses. The invocations
// share the work. Recursion follows the nesting of a type, which CheckFeatures has bounded.
class WorkgroupCleaner {
 public:
  WorkgroupCleaner(Rewriter& b, FunctionId entry_point) : b_(b) {
    Module& module = b.module();
    for (const ValueId size : module[entry_point].workgroup_size) {
      invocations_ = std::min<uint64_t>(invocations_ * module.bits(size), INT32_MAX);
    }
    b.AtStart(module[entry_point].body);
    index_ = b.Param("local_index", kU32, {.builtin = BuiltinValue::kLocalInvocationIndex});
  }

  void Run(const std::vector<ValueId>& vars) {
    const auto is_array = [&](ValueId var) { return Pointee(var).kind == TypeKind::kArray; };
    std::vector<ValueId> pending(vars.rbegin(), vars.rend());
    std::vector<ValueId> singles;
    while (!pending.empty() && !b_.exhausted()) {
      const ValueId pointer = pending.back();
      pending.pop_back();
      if (is_array(pointer)) {
        ClearTogether(pointer);
      } else if (Pointee(pointer).kind == TypeKind::kStruct) {
        for (uint32_t at = Pointee(pointer).count; at-- > 0;) {
          pending.push_back(b_.Part(pointer, {b_.U32(at)}));
        }
      } else {
        singles.push_back(pointer);
      }
    }
    if (!singles.empty()) {
      b_.If(b_.Equal(index_, b_.U32(0)), [&] {
        for (const ValueId pointer : singles) Clear(pointer);
      });
    }
    b_.Apply(Op::kWorkgroupBarrier);
  }

 private:
  Type Pointee(ValueId pointer) const { return b_.info(b_.module().type_info(pointer).element); }

  // Arrays of arrays count as one. Their size fits 32 bits, so the number of elements does too.
  void ClearTogether(ValueId array) {
    std::vector<uint32_t> counts;
    uint32_t total = 1;
    for (Type type = Pointee(array); type.kind == TypeKind::kArray; type = b_.info(type.element)) {
      counts.push_back(type.count);
      total *= type.count;
    }
    b_.Count(index_, b_.U32(total), static_cast<uint32_t>(invocations_), [&](ValueId element) {
      ValueVector indices(counts.size());
      for (size_t at = counts.size() - 1; at > 0; --at) {
        indices[at] = b_.Mod(element, b_.U32(counts[at]));
        element = b_.Div(element, b_.U32(counts[at]));
      }
      indices[0] = element;
      Clear(b_.Part(array, indices));
    });
  }

  void Clear(ValueId pointer) {
    const Type type = Pointee(pointer);
    if (b_.exhausted()) return;
    if (type.kind == TypeKind::kArray) {
      b_.Count(b_.U32(0), b_.U32(type.count), 1,
               [&](ValueId index) { Clear(b_.Part(pointer, {index})); });
    } else if (type.kind == TypeKind::kStruct) {
      for (uint32_t at = 0; at < type.count; ++at) Clear(b_.Part(pointer, {b_.U32(at)}));
    } else if (type.kind == TypeKind::kAtomic) {
      b_.Emit(Op::kAtomicStore, kVoid, {pointer, b_.Zero(type.element)});
    } else {
      b_.Store(pointer, b_.Zero(b_.module().type_info(pointer).element));
    }
  }

  Rewriter& b_;
  uint64_t invocations_ = 1;
  ValueId index_;
};

// What each function names itself: its workgroup variables and its callees.
class WorkgroupUses {
 public:
  explicit WorkgroupUses(const Module& module)
      : uses_(module.function_bound()), visitor_(module.function_bound()) {
    for (const FunctionId function : module.functions()) {
      Uses& uses = uses_[function];
      ForEachInst(module, module[function].body, [&](InstId inst) {
        if (module.op(inst) == Op::kCall) uses.callees.push_back(CallView(module, inst).callee());
        for (const ValueId value : module.operands(inst)) {
          if (module.op(value) == Op::kVar &&
              VarView(module, value).space() == AddressSpace::kWorkgroup) {
            uses.vars.push_back(value);
          }
        }
      });
      SortUnique(uses.vars);
      SortUnique(uses.callees);
    }
  }

  std::vector<ValueId> ReachedFrom(FunctionId entry_point, Growth& growth) {
    std::vector<ValueId> vars;
    std::vector<FunctionId> pending = {entry_point};
    while (!pending.empty()) {
      const Uses& uses = uses_[pending.back()];
      pending.pop_back();
      growth.Charge(uses.vars.size() + uses.callees.size());  // Entry points may share callees.
      vars.insert(vars.end(), uses.vars.begin(), uses.vars.end());
      for (const FunctionId callee : uses.callees) {
        if (visitor_[callee] != entry_point) pending.push_back(callee);
        visitor_[callee] = entry_point;
      }
    }
    SortUnique(vars);
    return vars;
  }

 private:
  struct Uses {
    std::vector<ValueId> vars;
    std::vector<FunctionId> callees;
  };

  template <typename AnyId>
  static void SortUnique(std::vector<AnyId>& ids) {
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  }

  IdMap<FunctionId, Uses> uses_;
  IdMap<FunctionId, FunctionId> visitor_;  // The last entry point that reached each function.
};

}  // namespace

absl::Status ZeroVariables(Module& module, Lowering& lowering) {
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) != Op::kVar) return;
    const VarView var(module, inst);
    if (var.initializer()) return;
    if (var.space() == AddressSpace::kFunction || var.space() == AddressSpace::kPrivate) {
      module.AddOperand(inst, module.Zero(var.stored_type()));
    }
  });
  Rewriter b(module, &lowering.growth);
  WorkgroupUses uses(module);
  for (const FunctionId function : module.functions()) {
    if (module[function].stage != Stage::kCompute || b.exhausted()) continue;
    const std::vector<ValueId> vars = uses.ReachedFrom(function, lowering.growth);
    if (!vars.empty()) WorkgroupCleaner(b, function).Run(vars);
  }
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
