#include "test/reference/trial.h"

#include <algorithm>
#include <utility>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"

namespace loopguard::reference {
namespace {

// Only what WGSL guarantees. `at` is the lane of a vector.
uint64_t Builtin(BuiltinValue builtin, uint32_t at, const std::array<uint64_t, 3>& size,
                 uint64_t any, Random& random) {
  const auto below = [&](uint64_t bound) { return random.Percent(50) ? bound - 1 : any % bound; };
  switch (builtin) {
    case BuiltinValue::kLocalInvocationIndex: return below(size[0] * size[1] * size[2]);
    case BuiltinValue::kLocalInvocationId: return below(size[at % size.size()]);
    case BuiltinValue::kNumWorkgroups: return std::max<uint64_t>(any, 1);
    case BuiltinValue::kSubgroupSize: return 4 << random.Below(6);
    case BuiltinValue::kSubgroupInvocationId: return below(4);
    default: return any;
  }
}

}  // namespace

std::vector<uint64_t> ConstantsOf(const Module& module) {
  std::vector<uint64_t> constants;
  for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
    if (module.IsConstant(value) && module.type_info(value).kind == TypeKind::kInt) {
      constants.push_back(module.int_value(value));
    }
  }
  return constants;
}

bool CanFill(const Module& module, FunctionId function) {
  return std::ranges::all_of(module.params(module[function].body), [&](ValueId param) {
    return module.types().layout(module.type_of(param)).constructible;
  });
}

std::vector<FunctionId> Starts(const Module& module) {
  IdMap<FunctionId, uint8_t> is_called(module.function_bound());
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) == Op::kCall) is_called[CallView(module, inst).callee()] = 1;
  });
  std::vector<FunctionId> starts;
  for (const FunctionId function : module.functions()) {
    if (is_called[function] == 0 && CanFill(module, function)) starts.push_back(function);
  }
  return starts;
}

FunctionId FindFunction(const Module& module, std::string_view name) {
  for (const FunctionId function : module.functions()) {
    if (module[function].name == name) return function;
  }
  return {};
}

absl::StatusOr<Trial> Trial::Create(const Module& module, const BytecodeOptions& options) {
  absl::StatusOr<Bytecode> code = Compile(module, options);
  if (!code.ok()) return code.status();
  return Trial(module, *std::move(code));
}

Trial::Trial(const Module& module, Bytecode code)
    : module_(&module), interpreter_(std::move(code)) {
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) == Op::kOverride) overrides_.push_back(inst);
    if (module.op(inst) == Op::kVar && module.attributes(inst).binding) buffers_.push_back(inst);
  }
  const auto slot = [&](ValueId var) {
    return std::pair(module.attributes(var).group, module.attributes(var).binding);
  };
  std::sort(buffers_.begin(), buffers_.end(),
            [&](ValueId a, ValueId b) { return slot(a) < slot(b); });
}

void Trial::Fill(FunctionId function, const Inputs& inputs) {
  const auto fill = [&](ValueId global, uint64_t key) {
    Random random(inputs.seed ^ (key << 48));
    // Small numbers keep most loops short enough to finish.
    const bool small = Random(inputs.seed).Percent(30);
    for (uint64_t& cell : interpreter_.storage(global)) {
      const Scalar type = interpreter_.TypeOf(cell);
      cell = small && !type.is_float ? random.Below(20) & type.mask()
                                     : AwkwardValue(random, type, inputs.favorites);
    }
  };
  for (const ValueId buffer : buffers_) {
    const uint64_t key = 1 + *module_->attributes(buffer).binding;
    interpreter_.SetLength(buffer, 1 + Random(inputs.seed + key).Below(interpreter_.max_length()));
    fill(buffer, key);
  }
  for (size_t at = 0; at < overrides_.size(); ++at) {
    if (!inputs.as_declared || !VarView(*module_, overrides_[at]).initializer())
      fill(overrides_[at], ~at);
  }
  FillArguments(function, inputs);
}

void Trial::FillArguments(FunctionId function, const Inputs& inputs) {
  const Module& module = *module_;
  Random random(~inputs.seed);
  std::span<uint64_t> cells = interpreter_.arguments(function);
  for (uint64_t& cell : cells)
    cell = AwkwardValue(random, interpreter_.TypeOf(cell), inputs.favorites);
  std::array<uint64_t, 3> size = {};
  for (size_t at = 0; at < size.size(); ++at) {
    const ValueId extent = module[function].workgroup_size[at];
    size[at] =
        module.IsConstant(extent) ? std::clamp<uint64_t>(module.bits(extent), 1, 1 << 20) : 1;
  }
  // Takes the cells of one input from the front of `rest`.
  const auto fill = [&](TypeId type, BuiltinValue builtin, std::span<uint64_t>& rest) {
    for (uint32_t at = 0; at < LanesOf(type) && !rest.empty(); ++at, rest = rest.subspan(1)) {
      rest[0] = Builtin(builtin, at, size, inputs.as_declared ? 0 : rest[0], random);
    }
  };
  for (const InstId var : InstsOf(module, Module::root())) {
    if (module.op(var) != Op::kVar || module.attributes(var).builtin == BuiltinValue::kNone)
      continue;
    std::span<uint64_t> input = interpreter_.storage(var);
    fill(VarView(module, var).stored_type(), module.attributes(var).builtin, input);
  }
  if (module[function].stage == Stage::kNone) return;
  for (const ValueId param : module.params(module[function].body)) {
    if (module.type_info(param).kind != TypeKind::kStruct) {
      fill(module.type_of(param), module.attributes(param).builtin, cells);
      continue;
    }
    for (const Member& member : module.types().structure(module.type_of(param)).members) {
      fill(member.type, member.attributes.builtin, cells);
    }
  }
}

std::map<uint32_t, std::vector<uint64_t>> Trial::Outputs() {
  std::map<uint32_t, std::vector<uint64_t>> outputs;
  for (const ValueId buffer : buffers_) {
    if (module_->type_info(buffer).access == Access::kRead) continue;
    const std::span<uint64_t> cells = interpreter_.storage(buffer);
    outputs[*module_->attributes(buffer).binding].assign(cells.begin(), cells.end());
  }
  return outputs;
}

}  // namespace loopguard::reference
