#include "src/writer/cross/size_limits.h"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "src/support/status_macros.h"

namespace loopguard::cross {
namespace {

using spirv::Instruction;

struct Limit {
  uint64_t most;
  std::string_view of;

  absl::Status Check(uint64_t amount) const {
    if (amount <= most) return absl::OkStatus();
    return absl::ResourceExhaustedError(
        fmt::format("the shader is too large for MSL and HLSL: the limit is {} {}", most, of));
  }
};

constexpr Limit kBlocks = {16'384, "basic blocks in a function"};
constexpr Limit kCallDepth = {1'024, "nested calls"};
constexpr Limit kFunctions = {4'096, "functions"};
constexpr Limit kInlined = {4'194'304, "instructions, with all calls inlined"};
constexpr Limit kTypeDepth = {64, "levels of arrays and structs"};
constexpr Limit kStructDepth = {16, "levels of structs"};
constexpr Limit kMembers = {65'536, "members in a struct and the structs in it"};
constexpr Limit kElements = {1'048'576, "elements in all array constants and local arrays"};

// In Debian's build for x86-64, the frames take 5 KiB for a block and under 1 KiB for a call.
constexpr size_t kBaseStack = size_t{1} << 20;
constexpr size_t kStackPerBlock = size_t{16} << 10;
constexpr size_t kStackPerCall = size_t{8} << 10;

class Survey {
 public:
  absl::StatusOr<size_t> Run(spirv::WordSpan binary) {
    for (const Instruction inst : spirv::Instructions(binary.subspan(spirv::kHeaderWords))) {
      LOOPGUARD_RETURN_IF_ERROR(Note(inst));
    }
    LOOPGUARD_RETURN_IF_ERROR(FollowCalls());
    LOOPGUARD_RETURN_IF_ERROR(kFunctions.Check(order_.size()));
    return kBaseStack + (most_blocks_ * kStackPerBlock) + (deepest_call_ * kStackPerCall);
  }

 private:
  struct Shape {
    uint64_t elements = 1;  // Scalars, vectors and matrices; it saturates past its limit.
    uint64_t members = 0;
    uint32_t depth = 0;
    uint32_t struct_depth = 0;
  };
  struct Body {
    uint64_t size = 0;  // With its callees', once they are done.
    uint64_t blocks = 0;
    uint64_t depth = 0;
    size_t open_calls = 0;
    std::vector<uint32_t> callers = {};  // One for each call.
  };

  absl::Status Note(Instruction inst) {
    if (function_ != 0) ++bodies_[function_].size;
    switch (inst.opcode()) {
      case SpvOpTypeArray:
      case SpvOpTypeRuntimeArray:
      case SpvOpTypeStruct: return NoteAggregate(inst);
      case SpvOpTypePointer: shapes_[inst[1]] = Shape(shapes_[inst[3]]); break;
      case SpvOpConstant:
      case SpvOpSpecConstant: numbers_[inst[2]] = inst[3]; break;
      case SpvOpVariable:
        if (inst[3] != SpvStorageClassFunction && inst[3] != SpvStorageClassPrivate) break;
        [[fallthrough]];
      case SpvOpConstantNull:
      case SpvOpConstantComposite:
      case SpvOpSpecConstantComposite:
      case SpvOpUndef: return kElements.Check(elements_ += shapes_[inst[1]].elements - 1);
      case SpvOpFunction: function_ = order_.emplace_back(inst[2]); break;
      case SpvOpFunctionCall:
        ++bodies_[function_].open_calls;
        bodies_[inst[3]].callers.push_back(function_);
        break;
      case SpvOpLabel:
        most_blocks_ = std::max(most_blocks_, ++bodies_[function_].blocks);
        return kBlocks.Check(most_blocks_);
      default: break;
    }
    return absl::OkStatus();
  }

  absl::Status NoteAggregate(Instruction inst) {
    const bool is_struct = inst.opcode() == SpvOpTypeStruct;
    Shape whole = {.elements = 0};
    for (const uint32_t id :
         is_struct ? inst.From(2) : inst.From(2).first(inst.size() > 2 ? 1 : 0)) {
      const Shape part = shapes_[id];
      whole.elements += part.elements;
      whole.members += part.members + (is_struct ? 1 : 0);
      whole.depth = std::max(whole.depth, part.depth + 1);
      whole.struct_depth = std::max(whole.struct_depth, part.struct_depth + (is_struct ? 1 : 0));
    }
    if (inst.opcode() == SpvOpTypeArray) whole.elements *= numbers_[inst[3]];
    whole.elements = std::clamp<uint64_t>(whole.elements, 1, kElements.most + 2);
    shapes_[inst[1]] = whole;
    LOOPGUARD_RETURN_IF_ERROR(kTypeDepth.Check(whole.depth));
    LOOPGUARD_RETURN_IF_ERROR(kStructDepth.Check(whole.struct_depth));
    return kMembers.Check(whole.members);
  }

  // From the leaves up. Valid IR has no recursion.
  absl::Status FollowCalls() {
    std::vector<uint32_t> done;
    for (const uint32_t function : order_) {
      if (bodies_[function].open_calls == 0) done.push_back(function);
    }
    while (!done.empty()) {
      const Body callee = std::move(bodies_[done.back()]);
      done.pop_back();
      deepest_call_ = std::max(deepest_call_, callee.depth);
      LOOPGUARD_RETURN_IF_ERROR(kCallDepth.Check(callee.depth));
      LOOPGUARD_RETURN_IF_ERROR(kInlined.Check(callee.size));
      for (const uint32_t id : callee.callers) {
        Body& caller = bodies_[id];
        caller.size += callee.size;
        caller.depth = std::max(caller.depth, callee.depth + 1);
        if (--caller.open_calls == 0) done.push_back(id);
      }
    }
    return absl::OkStatus();
  }

  // All by id.
  absl::flat_hash_map<uint32_t, Shape> shapes_;
  absl::flat_hash_map<uint32_t, uint32_t> numbers_;
  absl::flat_hash_map<uint32_t, Body> bodies_;
  std::vector<uint32_t> order_;
  uint32_t function_ = 0;
  uint64_t elements_ = 0;
  uint64_t most_blocks_ = 0;
  uint64_t deepest_call_ = 0;
};

}  // namespace

absl::StatusOr<size_t> StackNeeded(spirv::WordSpan binary) { return Survey().Run(binary); }

absl::Status RunOnStack(size_t bytes, absl::FunctionRef<void()> work) {
  const auto start = [](void* argument) -> void* {
    (*static_cast<absl::FunctionRef<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  bool started = false;
  if (pthread_attr_init(&attributes) == 0) {
    started = pthread_attr_setstacksize(&attributes, bytes) == 0 &&
              pthread_create(&thread, &attributes, start, &work) == 0;
    pthread_attr_destroy(&attributes);
  }
  if (!started) {
    return absl::ResourceExhaustedError(
        fmt::format("cannot start a thread with {} KiB of stack for SPIRV-Cross", bytes >> 10));
  }
  pthread_join(thread, nullptr);
  return absl::OkStatus();
}

}  // namespace loopguard::cross
