// A module flattened for the interpreter. Shaders do not recurse, so every value and variable has
// fixed cells, one per scalar, and every step works on cells.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "test/reference/arithmetic.h"

namespace loopguard::reference {

// What the step does with `out` and `in`. A cell's number stands for its content unless noted.
enum class Code : uint8_t {
  kEvaluate,  // out = operation(in...)
  // The commonest operations on integers without flags.
  kAdd,
  kSub,
  kAnd,
  kOr,
  kEqual,
  kLess,
  kCopy,       // out = in[0]
  kCopyMany,   // The same for the count in[1].
  kChoose,     // out = any value
  kUndefine,   // out = any value, and perhaps another at each use
  kZero,       // Zeroes the count in[1] of cells at `out`.
  kZeroAgain,  // The same, unless a driver leaves it out.
  // out = pointer in[0] at index in[1], with the numbers: count in[2], stride in[3]. The count 0
  // stands for the length of the buffer.
  kIndex,
  kLength,   // out = the length of the buffer that in[0] points into
  kLoad,     // out = *in[0], for the count in[1]
  kStore,    // *out = in[0], for the count in[1]
  kObserve,  // Reports in[0] as the value whose id is `out`.
  kSettle,   // Chooses one reading of in[0] for the jumps that follow.
  kDiscard,
  // A kill or an `unreachable`, whose id is `out`; the number in[0] is 1 for a kill. It ends the
  // invocation, or goes on with the next step, which returns, or with the one after, which falls
  // out of the block.
  kStop,
  // In these `out` is a step's number.
  kJump,
  kJumpUnless,   // in[0]
  kJumpIfEqual,  // in[0], in[1]
  kCall,
  kReturn,
  // In these `out` is a loop's number.
  kEnterLoop,
  kTopOfBody,
  kTrip,
  kLeaveLoop,
  kAbandonLoop,  // Leaves it with the help of a guard.
};

struct Step {
  Code code = Code::kEvaluate;
  Operation operation = {};
  uint32_t out = 0;
  std::array<uint32_t, 4> in = {};
};

struct Cells {
  uint32_t first = 0;
  uint32_t count = 0;
};

// A variable, or a composite value that is indexed at run time.
struct Region {
  Cells cells;
  bool shared = false;     // Other invocations may write it.
  bool undefined = false;  // Its cells start as kUnset.
  // If it ends in a runtime-sized array: how many elements are bound, and the cells of each.
  uint32_t length = 0;
  uint32_t stride = 0;
};

// Marks a cell of a SPIR-V variable that nothing has written.
inline constexpr uint64_t kUnset = 0xbad5'eed0'0f11'1234;

// A pointer, as one cell holds it.
struct Pointer {
  uint32_t cell = 0;
  uint32_t region : 31 = 0;
  uint32_t stray : 1 = 0;  // An index was out of range, and `cell` comes from clamping it.
};

struct LoopCode {
  InstId inst;
  Cells params;             // Those of its body.
  uint32_t guard_exit = 0;  // The step that leaves it with zero results.
};

struct FunctionCode {
  uint32_t entry = 0;
  Cells params;
  Cells result;
};

struct BytecodeOptions {
  // The most elements that a runtime-sized array can be given, and what it has at first.
  uint32_t runtime_array_length = 8;
  // Whether read-only storage stays the same in SPIR-V too, as it does if that came from WGSL.
  bool read_only_is_fixed = false;
  // Whether an operation that breaks the promise of its InstFlags gives any value.
  bool honor_flags = false;
  // If false, so does signed overflow.
  bool signed_wrap = true;
  // Whether to report each scalar integer to the interpreter's observer.
  bool observe = false;
};

struct Bytecode {
  std::vector<Step> steps;  // The root block's come first.
  std::vector<uint64_t> initial_cells;
  std::vector<Scalar> cell_types;
  std::vector<Region> regions;
  std::vector<LoopCode> loops;
  IdMap<FunctionId, FunctionCode> functions;
  // The storage of each module-scope variable, and of each override that no expression gives.
  IdMap<ValueId, Cells> storage;
  IdMap<ValueId, uint32_t> region_of;  // Each variable's.
  IdMap<ValueId, uint32_t> first_cell;
  // Variables take the first cells: the invocation's own, and then the shared ones.
  uint32_t own_end = 0;
  uint32_t shared_end = 0;
  uint32_t runtime_array_length = 0;
  bool has_undefined = false;  // Whether it is SPIR-V in which an undefined value arises.
};

// `module` is valid. An operation that the interpreter does not know is an error that names it.
absl::StatusOr<Bytecode> Compile(const Module& module, const BytecodeOptions& options = {});

}  // namespace loopguard::reference
