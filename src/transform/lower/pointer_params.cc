// In WGSL a function takes any pointer. Vulkan takes only whole variables, and none in a buffer.
// So a callee is copied for each way in which its arguments are derived: the copy names
// module-scope variables itself, and takes the indices that lead from there. Textures and samplers
// go the same way, since SPIRV-Cross has to know the variable behind each.
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "src/support/labels.h"
#include "src/transform/editor.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

class Specializer {
 public:
  Specializer(Module& module, Growth* growth)
      : b_(module, growth), editor_(module), module_(module) {}

  void Run() {
    for (const FunctionId function : module_.functions()) {
      if (module_[function].stage != Stage::kNone) Reach(function);
    }
    while (!pending_.empty() && !b_.exhausted()) {
      const FunctionId function = pending_.back();
      pending_.pop_back();
      ForEachInst(module_, module_[function].body, [&](InstId inst) {
        if (module_.op(inst) == Op::kCall && !b_.exhausted()) LowerCall(inst);
      });
    }
  }

 private:
  // How a copy comes by one of the original's parameters.
  struct Source {
    bool operator==(const Source&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Source& source) {
      return Hash::combine(std::move(hash), source.global, source.argument, source.members);
    }

    ValueId global = {};       // It starts from this variable,
    TypeId argument = {};      // or else from an argument of this type,
    ValueVector members = {};  // and takes these indices. Each that is none is an argument too.
  };
  using Signature = std::pair<FunctionId, std::vector<Source>>;

  void Reach(FunctionId function) {
    if (reached_.Get(function) == 0) pending_.push_back(function);
    reached_.Set(function, 1);
  }

  bool IsHandle(ValueId value) const {
    const TypeKind kind = module_.type_info(value).kind;
    return kind == TypeKind::kTexture || kind == TypeKind::kSampler ||
           kind == TypeKind::kComparisonSampler;
  }

  // Adds to `arguments` what the copy needs to rebuild `value`.
  Source Describe(ValueId value, ValueVector& arguments) {
    if (IsHandle(value) && b_.op(value) == Op::kLoad) {
      return {.global = MemoryView(module_, value).pointer()};
    }
    const bool is_pointer = module_.type_info(value).kind == TypeKind::kPointer;
    const AccessPath path = is_pointer ? b_.PathOf(value) : AccessPath{.root = value};
    Source source;
    if (is_pointer && module_[path.root].block == Module::root()) {
      source.global = path.root;
    } else {
      source.argument = b_.type_of(path.root);
      arguments.push_back(path.root);
    }
    TypeId type = module_.type_info(path.root).element;
    for (const ValueId index : path.indices) {
      const bool is_member = b_.info(type).kind == TypeKind::kStruct;
      source.members.push_back(is_member ? index : ValueId());
      if (!is_member) arguments.push_back(index);
      type = b_.types().Part(type, is_member ? static_cast<uint32_t>(module_.bits(index)) : 0);
    }
    return source;
  }

  void LowerCall(InstId call) {
    Signature signature = {CallView(module_, call).callee(), {}};
    ValueVector arguments;
    bool plain = true;
    for (const ValueId value : b_.operands(call)) {
      if (b_.exhausted()) return;
      const Source& source = signature.second.emplace_back(Describe(value, arguments));
      plain = plain && !source.global && source.members.empty();
    }
    if (!plain) {
      FunctionId& copy = specialized_[signature];
      if (!copy) copy = Copy(signature);
      module_.Replace(call, Op::kCall, arguments, copy.index);
    }
    Reach(CallView(module_, call).callee());
  }

  ValueId Rebuild(ValueId param, const Source& source) {
    AccessPath path = {.root = source.global, .indices = source.members};
    if (!path.root) path.root = b_.Param(ShortName(module_.name(param)), source.argument);
    for (ValueId& index : path.indices) {
      if (!index) index = b_.Param("index", kU32);
    }
    return IsHandle(param) && source.global ? b_.Load(path.root) : b_.Follow(path);
  }

  FunctionId Copy(const Signature& signature) {
    const BlockId body = module_[signature.first].body;
    const std::string name(ShortName(module_[signature.first].name));
    const FunctionId copy = b_.StartFunction(name, module_[signature.first].return_type);
    b_.Charge(signature.second.size() * sizeof(Source));
    for (size_t at = 0; at < signature.second.size(); ++at) {
      const ValueId param = module_.params(body)[at];
      editor_.Map(param, Rebuild(param, signature.second[at]));
    }
    editor_.AtEnd(b_.block());
    for (const InstId inst : InstsOf(module_, body)) editor_.Clone(inst);
    return copy;
  }

  Rewriter b_;
  transform::Editor editor_;
  Module& module_;
  std::vector<FunctionId> pending_;
  IdMap<FunctionId, uint8_t> reached_;
  absl::flat_hash_map<Signature, FunctionId> specialized_;
};

}  // namespace

absl::Status SpecializePointerParams(Module& module, Lowering& lowering) {
  Specializer(module, &lowering.growth).Run();
  if (!lowering.growth.exhausted()) RemoveDeadCode(module);
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
