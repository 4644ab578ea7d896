// A WGSL entry point takes and returns its stage's values. A SPIR-V one loads and stores variables.
#include <string>
#include <utility>
#include <vector>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

class StageInterface {
 public:
  StageInterface(Rewriter& b, FunctionId function)
      : b_(b), module_(b.module()), function_(function), stage_(module_[function].stage) {}

  void Run() {
    const BlockId body = module_[function_].body;
    b_.AtStart(body);
    const Values params = module_.params(body);
    for (const ValueId param : std::vector(params.begin(), params.end())) {
      if (b_.exhausted()) return;
      ValueVector parts;
      const TypeId type = b_.type_of(param);
      for (const Member& part : PartsOf(module_.name(param), type, module_.attributes(param))) {
        parts.push_back(ReadInput(part));
      }
      b_.Substitute(param, IsStruct(type) ? b_.Construct(type, parts) : parts[0]);
    }
    module_.SetParams(body, {});

    const Function& function = module_[function_];
    for (const Member& part : PartsOf("result", function.return_type, function.return_attributes)) {
      outputs_.push_back(Declare(part, AddressSpace::kOut));
    }
    b_.Rewrite(function_, [&](InstId inst) {
      return b_.op(inst) == Op::kReturn ? WriteOutputs(ReturnView(module_, inst).value())
                                        : InstId();
    });
    module_.edit(function_).return_type = kVoid;
    module_.edit(function_).return_attributes = {};
  }

 private:
  static constexpr size_t kBytesPerVariable = 128;  // Its attributes, and then its decorations.

  bool IsStruct(TypeId type) const { return b_.info(type).kind == TypeKind::kStruct; }

  std::vector<Member> PartsOf(std::string_view name, TypeId type, const Attributes& attributes) {
    if (type == kVoid) return {};
    if (IsStruct(type)) return b_.types().structure(type).members;
    return {{.name = std::string(name), .type = type, .attributes = attributes}};
  }

  // Vulkan allows each qualifier only where it has an effect, and wants integers flat.
  Attributes Qualify(const Member& part, AddressSpace space) const {
    Attributes attributes = part.attributes;
    const bool is_input = space == AddressSpace::kIn;
    if (is_input == (stage_ != Stage::kFragment)) {
      attributes.interpolation = Interpolation::kNone;
      attributes.sampling = Sampling::kNone;
    } else if (is_input && b_.IsInt(part.type)) {
      attributes.interpolation = Interpolation::kFlat;
    }
    if (is_input) attributes.invariant = false;
    return attributes;
  }

  ValueId Declare(const Member& part, AddressSpace space) {
    const bool is_mask = part.attributes.builtin == BuiltinValue::kSampleMask;
    const TypeId type = is_mask ? b_.types().Array(part.type, 1) : part.type;
    const std::string name = (space == AddressSpace::kIn ? "in_" : "out_") + part.name;
    b_.Charge(kBytesPerVariable + (2 * name.size()));
    const Access access = space == AddressSpace::kIn ? Access::kRead : Access::kReadWrite;
    return b_.Global(name, space, type, access, Qualify(part, space));
  }

  // SPIR-V's sample mask is an array of words.
  ValueId PointerTo(ValueId var) {
    const bool is_mask = module_.attributes(var).builtin == BuiltinValue::kSampleMask;
    return is_mask ? b_.Part(var, {b_.U32(0)}) : var;
  }

  // An entry point may declare a builtin only once.
  ValueId ReadVariable(const Member& part) {
    const BuiltinValue builtin = part.attributes.builtin;
    for (const auto& [known, value] : builtins_) {
      if (known == builtin) return value;
    }
    const ValueId value = b_.Load(PointerTo(Declare(part, AddressSpace::kIn)));
    if (builtin != BuiltinValue::kNone) builtins_.emplace_back(builtin, value);
    return value;
  }

  ValueId ReadGrid(BuiltinValue builtin) {
    return ReadVariable({.name = std::string(Spelling(builtin)),
                         .type = VectorOf(kU32, 3),
                         .attributes = {.builtin = builtin}});
  }

  // The position of an id in a grid that is laid out by rows.
  ValueId LinearIndex(BuiltinValue builtin, ValueId grid) {
    const ValueId id = ReadGrid(builtin);
    ValueId index = b_.Extract(id, 2);
    for (const uint32_t axis : {1U, 0U}) {
      const ValueId scaled = b_.Mul(index, b_.Extract(grid, axis));
      index = b_.Add(scaled, b_.Extract(id, axis));
    }
    return index;
  }

  ValueId ReadInput(const Member& part) {
    switch (part.attributes.builtin) {
      case BuiltinValue::kWorkgroupIndex:
        return LinearIndex(BuiltinValue::kWorkgroupId, ReadGrid(BuiltinValue::kNumWorkgroups));
      case BuiltinValue::kGlobalInvocationIndex: {
        ValueVector size;
        for (const ValueId axis : module_[function_].workgroup_size)
          size.push_back(b_.AsUnsigned(axis));
        const ValueId groups = ReadGrid(BuiltinValue::kNumWorkgroups);
        return LinearIndex(BuiltinValue::kGlobalInvocationId,
                           b_.Mul(groups, b_.VectorConstant(b_.type_of(groups), size)));
      }
      default: return ReadVariable(part);
    }
  }

  InstId WriteOutputs(ValueId result) {
    for (uint32_t at = 0; at < outputs_.size(); ++at) {
      const ValueId part = IsStruct(b_.type_of(result)) ? b_.Extract(result, at) : result;
      b_.Store(PointerTo(outputs_[at]), part);
    }
    return b_.Return();
  }

  Rewriter& b_;
  Module& module_;
  FunctionId function_;
  Stage stage_;
  std::vector<std::pair<BuiltinValue, ValueId>> builtins_;
  std::vector<ValueId> outputs_;
};

}  // namespace

absl::Status LowerStageInterface(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  for (const FunctionId function : module.functions()) {
    if (module[function].stage != Stage::kNone && !b.exhausted()) StageInterface(b, function).Run();
  }
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
