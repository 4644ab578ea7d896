// In WGSL a shuffle from a lane that does not exist gives some value. In SPIR-V, MSL and HLSL the
// result is undefined, so a compiler may drop the test that keeps it within a loop's or an array's
// bounds. Here a shuffle reads the last lane instead, and the other operations give zero.
#include <string_view>

#include "src/transform/callers.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

constexpr uint32_t kLastLaneOfQuad = 3;

class LaneBounder {
 public:
  LaneBounder(Module& module, Growth* growth)
      : module_(module), b_(module, growth), uses_lanes_(module.function_bound()) {}

  void Run() {
    b_.Rewrite([&](InstId inst) { return Bound(inst); });
    if (!last_) return;
    MarkCallers(module_, uses_lanes_);
    for (const FunctionId function : module_.functions()) {
      if (module_[function].stage != Stage::kNone && uses_lanes_[function] != 0) Record(function);
    }
  }

 private:
  ValueId Bound(InstId inst) {
    const std::optional<BinaryView> call = As<BinaryView>(module_, inst);
    if (!call) return {};
    switch (call->op()) {
      case Op::kQuadBroadcast:
        module_.SetOperand(inst, 1, b_.U32(module_.bits(call->rhs()) & kLastLaneOfQuad));
        return {};
      case Op::kSubgroupShuffle: {
        const ValueId lane = b_.AsUnsigned(call->rhs());
        module_.SetOperand(inst, 1, b_.Min(lane, Read(last_, "last_lane")));
        return {};
      }
      // The operand stays: it has to be a constant, or the same in every lane.
      case Op::kSubgroupBroadcast:
      case Op::kSubgroupShuffleDown:
      case Op::kSubgroupShuffleUp:
      case Op::kSubgroupShuffleXor: {
        const ValueId exists = SourceExists(call->op(), b_.AsUnsigned(call->rhs()));
        const ValueId value = b_.Apply(call->op(), b_.operands(inst));
        return b_.Select(b_.Zero(b_.type_of(inst)), value, exists);
      }
      default: return {};
    }
  }

  // No sum is formed, which a large delta would wrap back into range.
  ValueId SourceExists(Op op, ValueId operand) {
    const ValueId last = Read(last_, "last_lane");
    if (op == Op::kSubgroupBroadcast) return b_.LessEqual(operand, last);
    const ValueId own = Read(own_, "own_lane");
    if (op == Op::kSubgroupShuffleXor) return b_.LessEqual(b_.Xor(own, operand), last);
    return b_.LessEqual(operand, op == Op::kSubgroupShuffleUp ? own : b_.Sub(last, own));
  }

  ValueId Read(ValueId& variable, std::string_view name) {
    if (!variable) variable = b_.Global(name, AddressSpace::kPrivate, kU32);
    uses_lanes_[module_[b_.block()].function] = 1;
    return b_.Load(variable);
  }

  // All invocations are active on entry. A small workgroup has fewer than the subgroup's size.
  void Record(FunctionId entry_point) {
    b_.AtStart(module_[entry_point].body);
    const ValueId own = b_.Param("lane", kU32, {.builtin = BuiltinValue::kSubgroupInvocationId});
    if (own_) b_.Store(own_, own);
    b_.Store(last_, b_.Apply(Op::kSubgroupMax, {own}));
  }

  Module& module_;
  Rewriter b_;
  IdMap<FunctionId, uint8_t> uses_lanes_;
  ValueId own_;  // These two are private variables, made when they are first read.
  ValueId last_;
};

}  // namespace

absl::Status BoundLanes(Module& module, Lowering& lowering) {
  LaneBounder(module, &lowering.growth).Run();
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
