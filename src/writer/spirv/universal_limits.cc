#include "src/writer/spirv/universal_limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "loopguard/ir/walker.h"

namespace loopguard::spirv {
namespace {

struct UniversalLimit {
  size_t most;
  std::string_view of;
};

constexpr UniversalLimit kWordsLimit = {kMaxInstructionWords, "words in an instruction"};
constexpr UniversalLimit kIdsLimit = {kMaxIdBound, "ids"};
constexpr UniversalLimit kNestingLimit = {kMaxConstructDepth, "levels of control flow"};
constexpr UniversalLimit kNameLimit = {65'535, "bytes in an entry point's name"};
constexpr UniversalLimit kModesLimit = {255, "execution modes of an entry point"};
constexpr UniversalLimit kGlobalsLimit = {65'535, "global variables"};
// The specification counts those of one function, and spirv-val those of all.
constexpr UniversalLimit kLocalsLimit = {524'287, "local variables"};
constexpr UniversalLimit kParametersLimit = {255, "parameters of a function"};
constexpr UniversalLimit kArgumentsLimit = {255, "arguments"};
constexpr UniversalLimit kIndicesLimit = {255, "indices"};
constexpr UniversalLimit kSelectorsLimit = {16'383, "selectors in a switch"};
constexpr UniversalLimit kMembersLimit = {16'383, "members of a struct"};
constexpr UniversalLimit kStructsLimit = {255, "levels of structs"};

// Each `else if` is one level more.
uint32_t DeepestNesting(const Module& module) {
  struct Depth : Visitor {
    void EnterBlock(BlockId /*block*/) { deepest = std::max(deepest, now++); }
    void LeaveBlock(BlockId /*block*/) { --now; }
    uint32_t now = 0;
    uint32_t deepest = 0;
  } depth;
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, depth);
  return depth.deepest;
}

class LimitChecker {
 public:
  absl::Status Run(const Module& module, WordSpan binary) {
    Check(kNestingLimit, DeepestNesting(module));
    Check(kIdsLimit, binary[3]);
    size_t size = kHeaderWords;
    for (const Instruction inst : Instructions(binary.subspan(kHeaderWords))) {
      size += inst.size();
      Note(inst);
    }
    // Append gives an instruction that is too long the size 0, at which the walk stops.
    if (size != binary.size()) Refuse(kWordsLimit);
    return status_;
  }

 private:
  void Refuse(const UniversalLimit& limit) {
    if (!status_.ok()) return;
    status_ = absl::ResourceExhaustedError(
        fmt::format("the output would exceed SPIR-V's limit of {} {}", limit.most, limit.of));
  }
  void Check(const UniversalLimit& limit, size_t amount) {
    if (amount > limit.most) Refuse(limit);
  }

  void Note(Instruction inst) {
    const auto from = [&](size_t word) { return inst.From(word).size(); };
    if (wide_types_.contains(inst[1])) wide_values_.insert(inst[2]);
    switch (inst.opcode()) {
      case SpvOpEntryPoint: return Check(kNameLimit, DecodeString(inst.From(3)).size());
      case SpvOpExecutionMode:
      case SpvOpExecutionModeId: return Check(kModesLimit, ++modes_[inst[1]]);
      case SpvOpVariable:
        return inst[3] == SpvStorageClassFunction ? Check(kLocalsLimit, ++locals_)
                                                  : Check(kGlobalsLimit, ++globals_);
      case SpvOpTypeFunction: return Check(kParametersLimit, from(3));
      case SpvOpFunctionCall: return Check(kArgumentsLimit, from(4));
      case SpvOpExtInstImport:
        if (DecodeString(inst.From(2)).starts_with("GLSL")) glsl_ = inst[1];
        return;
      // Debug information lists a struct's members as arguments, and compilers do not count them.
      case SpvOpExtInst: return Check(kArgumentsLimit, inst[3] == glsl_ ? from(5) : 0);
      case SpvOpAccessChain:
      case SpvOpInBoundsAccessChain:
      case SpvOpCompositeExtract: return Check(kIndicesLimit, from(4));
      case SpvOpPtrAccessChain:
      case SpvOpInBoundsPtrAccessChain:
      case SpvOpCompositeInsert: return Check(kIndicesLimit, from(5));
      case SpvOpSwitch:
        return Check(kSelectorsLimit, from(3) / (wide_values_.contains(inst[1]) ? 3 : 2));
      case SpvOpTypeInt:
        if (inst[2] == 64) wide_types_.insert(inst[1]);
        return;
      case SpvOpTypeArray:
      case SpvOpTypeRuntimeArray: struct_depths_[inst[1]] = StructDepth(inst[2]); return;
      case SpvOpTypeStruct: return NoteStruct(inst);
      default: return;
    }
  }

  uint32_t StructDepth(uint32_t type) const {
    const auto found = struct_depths_.find(type);
    return found == struct_depths_.end() ? 0 : found->second;
  }

  void NoteStruct(Instruction inst) {
    uint32_t deepest = 0;
    for (const uint32_t member : inst.From(2)) deepest = std::max(deepest, StructDepth(member));
    Check(kMembersLimit, inst.From(2).size());
    Check(kStructsLimit, struct_depths_[inst[1]] = deepest + 1);
  }

  absl::Status status_;
  size_t globals_ = 0;
  size_t locals_ = 0;
  uint32_t glsl_ = 0;
  // All by id.
  absl::flat_hash_map<uint32_t, uint32_t> modes_;
  absl::flat_hash_map<uint32_t, uint32_t> struct_depths_;
  // 64-bit integers. A selector of that type takes two words.
  absl::flat_hash_set<uint32_t> wide_types_;
  absl::flat_hash_set<uint32_t> wide_values_;
};

}  // namespace

absl::Status CheckUniversalLimits(const Module& module, WordSpan binary) {
  return LimitChecker().Run(module, binary);
}

}  // namespace loopguard::spirv
