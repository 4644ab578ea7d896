// Indices. Vulkan leaves an access out of bounds undefined, and SPIR-V cannot index an array value.
#include <algorithm>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

// A negative index is a large unsigned one, so one `min` checks both ends.
ValueId ClampToCount(Rewriter& b, ValueId index, uint32_t count) {
  index = b.AsUnsigned(index);
  if (!b.module().IsConstant(index)) return b.Min(index, b.U32(count - 1));
  return b.U32(std::min(static_cast<uint32_t>(b.module().bits(index)), count - 1));
}

// WebGPU binds at least one element.
ValueId ClampToLength(Rewriter& b, ValueId index, const AccessPath& array) {
  index = b.AsUnsigned(index);
  if (index == b.U32(0)) return index;
  const ValueId length = b.Apply(Op::kArrayLength, {b.Follow(array)});
  return b.Min(index, b.Sub(length, b.U32(1)));
}

void ClampAccess(Rewriter& b, InstId access) {
  const ValueVector operands = b.operands(access);
  AccessPath path = {.root = operands[0]};
  TypeId type = b.type_of(path.root);
  if (b.info(type).kind == TypeKind::kPointer) type = b.info(type).element;
  for (uint32_t at = 1; at < operands.size(); ++at) {
    const uint32_t count = b.info(type).count;
    const ValueId index =
        count == 0 ? ClampToLength(b, operands[at], path) : ClampToCount(b, operands[at], count);
    b.module().SetOperand(access, at, index);
    path.indices.push_back(index);
    const bool known = b.module().IsConstant(index);
    type = b.types().Part(type, known ? static_cast<uint32_t>(b.module().bits(index)) : 0);
  }
}

// Copies values into variables, each once and where it is defined, so that a loop which indexes an
// array does not copy it on every trip.
class Spiller {
 public:
  Spiller(Module& module, Growth* growth) : b_(module, growth), module_(module) {}

  void Run() {
    b_.Rewrite([&](InstId inst) { return b_.op(inst) == Op::kAccess ? Lower(inst) : ValueId(); });
  }

 private:
  bool AllConstant(const ValueVector& indices) const {
    return std::all_of(indices.begin(), indices.end(),
                       [&](ValueId index) { return module_.IsConstant(index); });
  }

  ValueId Lower(InstId access) {
    AccessPath path = {.indices = b_.operands(access)};
    path.root = path.indices.front();
    path.indices.erase(path.indices.begin());
    if (module_.type_info(path.root).kind == TypeKind::kPointer || AllConstant(path.indices)) {
      return {};
    }
    if (!EndsInLane(path)) return Read(path);
    const ValueId lane = path.indices.back();
    path.indices.pop_back();
    return b_.Part(Read(path), {lane});
  }

  bool EndsInLane(const AccessPath& path) const {
    TypeId type = b_.type_of(path.root);
    for (size_t at = 0; at + 1 < path.indices.size(); ++at) {
      const ValueId index = path.indices[at];
      type = b_.types().Part(
          type, module_.IsConstant(index) ? static_cast<uint32_t>(module_.bits(index)) : 0);
    }
    return IsVector(type);
  }

  ValueId Read(const AccessPath& path) {
    if (AllConstant(path.indices)) return b_.Follow(path);
    const ValueId var = VariableOf(path.root);
    return b_.Load(b_.Part(var, path.indices));
  }

  ValueId VariableOf(ValueId value) {
    const FunctionId function = module_[b_.block()].function;
    ValueId var = variables_.Get(value);
    if (var && module_[module_[var].block].function == function)
      return var;  // Constants are shared.

    Builder at(module_);
    switch (module_.op(value)) {
      case Op::kConstant:
      case Op::kUndef: at.AtStart(module_[function].body); break;
      case Op::kParam: at.AtStart(module_[value].block); break;
      case Op::kResult: at.After(InstId(module_[value].aux)); break;
      default: at.After(value);
    }
    var = at.Var("", value);
    variables_.Set(value, var);
    return var;
  }

  Rewriter b_;
  Module& module_;
  IdMap<ValueId, ValueId> variables_;
};

}  // namespace

absl::Status ClampIndices(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    if (module.op(inst) == Op::kAccess) ClampAccess(b, inst);
    if (module.op(inst) == Op::kLoadLane || module.op(inst) == Op::kStoreLane) {
      const MemoryView memory(module, inst);
      const uint32_t lanes = LanesOf(module.type_info(memory.pointer()).element);
      module.SetOperand(inst, 1, ClampToCount(b, memory.lane(), lanes));
    }
    return ValueId();
  });
  return absl::OkStatus();
}

absl::Status SpillIndexedValues(Module& module, Lowering& lowering) {
  Spiller(module, &lowering.growth).Run();
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
