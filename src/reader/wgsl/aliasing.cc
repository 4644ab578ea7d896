#include "src/reader/wgsl/aliasing.h"

#include <algorithm>
#include <vector>

#include "loopguard/ir/views.h"
#include "src/reader/wgsl/limits.h"

namespace loopguard::wgsl {
namespace {

// What code does with a variable.
using Touch = uint8_t;
constexpr Touch kReadsIt = 1, kWritesIt = 2;

bool Conflict(Touch a, Touch b) { return a != 0 && b != 0 && ((a | b) & kWritesIt) != 0; }

// Of an instruction other than a call, whose first operand is a pointer.
Touch TouchOf(Op op) {
  if (op == Op::kAtomicLoad || op == Op::kWorkgroupUniformLoad) return kReadsIt;
  if (op == Op::kPhony) return 0;
  return (Has(op, kReads) ? kReadsIt : 0) | (Has(op, kWrites) ? kWritesIt : 0);
}

class AliasChecker {
 public:
  explicit AliasChecker(Context& c) : c_(c), module_(c.module), pointers_(module_.inst_bound()) {}

  bool Run(std::span<const uint32_t> order) {
    FindRoots();
    SortCalls(order);
    for (const CallSite& call : c_.calls) {
      if (!CheckArguments(call)) return false;
    }
    for (uint32_t batch = 0; batch * kBatch < numbered_; ++batch) {
      if (!CheckGlobals(batch)) return false;
    }
    return true;
  }

 private:
  // A set of module variables for every function could take quadratic space. So only those that
  // are passed by pointer are followed, and as many at a time as a word has bits.
  static constexpr uint32_t kBatch = 64;

  struct Pointer {
    ValueId root;      // The variable or the parameter that it comes from. The rest is about roots.
    Touch touch = 0;   // By a parameter's function.
    Touch passed = 0;  // By the callee of `latest_call`, through the arguments seen so far.
    InstId latest_call;
    uint32_t number = 0;  // From 1, if it is a module variable that is passed by pointer.
  };

  // `function` touches the module variable `root`: itself, or by the call at `offset`.
  struct GlobalTouch {
    FunctionId function;
    ValueId root;
    Touch touch;
    uint32_t offset = 0;
  };

  FunctionId Owner(InstId inst) const { return module_[module_[inst].block].function; }
  FunctionId Callee(const CallSite& call) const { return CallView(module_, call.inst).callee(); }
  bool IsGlobal(ValueId root) const { return module_[root].block == Module::root(); }

  // The reader makes each value before its users.
  void FindRoots() {
    for (const InstId inst : IdRange<InstId>(1, module_.inst_bound())) {
      const Op op = module_.op(inst);
      const bool is_pointer = module_.type_info(inst).kind == TypeKind::kPointer;
      const Values operands = module_.operands(inst);
      if (op == Op::kVar || op == Op::kParam) {
        if (is_pointer) pointers_[inst].root = inst;
        if (is_pointer && op == Op::kParam && c_.consumer.lapses.pointer_parameters) {
          pointers_[inst].touch = kReadsIt;
        }
      } else if (op != Op::kCall && !operands.empty()) {
        const ValueId root = pointers_[operands.front()].root;
        if (is_pointer) pointers_[inst].root = root;
        if (root) Record(Owner(inst), root, TouchOf(op));
      }
    }
  }

  void Record(FunctionId function, ValueId root, Touch touch) {
    pointers_[root].touch |= touch;
    if (touch != 0 && IsGlobal(root)) touches_.push_back({function, root, touch});
  }

  // Puts the calls within a function before the calls of it.
  void SortCalls(std::span<const uint32_t> order) {
    IdMap<FunctionId, uint32_t> ranks(module_.function_bound());
    for (uint32_t rank = 0; rank < order.size(); ++rank) {
      const Decl& decl = c_.syntax.decls[order[rank]];
      if (decl.keyword != TokenKind::kFn) continue;
      ranks[FunctionId(c_.scope[decl.head.name.symbol].meaning.id)] = rank;
    }
    std::stable_sort(c_.calls.begin(), c_.calls.end(), [&](CallSite a, CallSite b) {
      return ranks[Owner(a.inst)] < ranks[Owner(b.inst)];
    });
  }

  bool CheckArguments(const CallSite& call) {
    const Values arguments = CallView(module_, call.inst).arguments();
    const Values parameters = module_.params(module_[Callee(call)].body);
    for (size_t at = 0; at < arguments.size(); ++at) {
      const ValueId root = pointers_[arguments[at]].root;
      const Touch touch = pointers_[parameters[at]].touch;
      if (touch == 0) continue;
      Pointer& state = pointers_[root];
      if (state.latest_call != call.inst) state.passed = 0;
      if (Conflict(state.passed, touch)) return FailAliased(call.offset, root);
      state.latest_call = call.inst;
      state.passed |= touch;
      Record(Owner(call.inst), root, touch);
      if (!IsGlobal(root)) continue;
      global_arguments_.push_back({Callee(call), root, touch, call.offset});
      if (state.number == 0) state.number = ++numbered_;
      if (numbered_ > kMaxPassedGlobals) {
        return c_.Fail(call.offset,
                       "more module variables are passed by pointer than the limit of {}",
                       kMaxPassedGlobals);
      }
    }
    return true;
  }

  // Whether each callee leaves alone, by name, the variables of `batch` that it gets by pointer.
  bool CheckGlobals(uint32_t batch) {
    const auto bit_of = [&](ValueId root) {
      const uint32_t index = pointers_[root].number - 1;
      return index / kBatch == batch ? uint64_t{1} << (index % kBatch) : 0;
    };
    IdMap<FunctionId, uint64_t> touched(module_.function_bound());
    IdMap<FunctionId, uint64_t> written(module_.function_bound());
    for (const GlobalTouch& use : touches_) {
      touched[use.function] |= bit_of(use.root);
      if ((use.touch & kWritesIt) != 0) written[use.function] |= bit_of(use.root);
    }
    for (const CallSite& call : c_.calls) {
      touched[Owner(call.inst)] |= touched[Callee(call)];
      written[Owner(call.inst)] |= written[Callee(call)];
    }
    for (const GlobalTouch& argument : global_arguments_) {
      const auto& conflicts = (argument.touch & kWritesIt) != 0 ? touched : written;
      if ((conflicts[argument.function] & bit_of(argument.root)) != 0) {
        return FailAliased(argument.offset, argument.root);
      }
    }
    return true;
  }

  bool FailAliased(uint32_t offset, ValueId root) {
    return c_.Fail(offset, "this call reaches '{}' in two ways, and one of them writes",
                   module_.name(root));
  }

  Context& c_;
  const Module& module_;
  IdMap<ValueId, Pointer> pointers_;
  std::vector<GlobalTouch> touches_;
  std::vector<GlobalTouch>
      global_arguments_;  // `function` is the callee, which touches a parameter.
  uint32_t numbered_ = 0;
};

}  // namespace

bool CheckAliasing(Context& c, std::span<const uint32_t> order) {
  const auto gives_pointer = [&c](const CallSite& call) {
    const Values arguments = CallView(c.module, call.inst).arguments();
    return std::any_of(arguments.begin(), arguments.end(), [&c](ValueId argument) {
      return c.module.type_info(argument).kind == TypeKind::kPointer;
    });
  };
  return std::none_of(c.calls.begin(), c.calls.end(), gives_pointer) || AliasChecker(c).Run(order);
}

}  // namespace loopguard::wgsl
