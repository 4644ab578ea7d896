// Runs a module on inputs that a seed chooses.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "test/reference/interpreter.h"

namespace loopguard::reference {

// The integer constants of a module, near which inputs are most likely to matter.
std::vector<uint64_t> ConstantsOf(const Module& module);

// Modules with the same bindings get the same data from the same inputs.
struct Inputs {
  uint64_t seed = 0;
  std::span<const uint64_t> favorites = {};
  // Whether overrides keep their defaults, and builtins are those of the only invocation.
  bool as_declared = false;
};

class Trial {
 public:
  static absl::StatusOr<Trial> Create(const Module& module, const BytecodeOptions& options = {});

  Interpreter& interpreter() { return interpreter_; }
  // The buffers, in the order of their bindings.
  const std::vector<ValueId>& buffers() const { return buffers_; }

  // Chooses the buffers and their lengths, the overrides and the arguments. See CanFill.
  void Fill(FunctionId function, const Inputs& inputs);
  // The cells of the buffers that the shader may write, by binding.
  std::map<uint32_t, std::vector<uint64_t>> Outputs();

 private:
  Trial(const Module& module, Bytecode code);
  void FillArguments(FunctionId function, const Inputs& inputs);

  const Module* module_;
  Interpreter interpreter_;
  std::vector<ValueId> buffers_;
  std::vector<ValueId> overrides_;
};

// Whether a trial can make up the function's arguments: none is a pointer or a handle.
bool CanFill(const Module& module, FunctionId function);
// The functions that nothing calls, and that a trial can run.
std::vector<FunctionId> Starts(const Module& module);
// The function with this name, or none.
FunctionId FindFunction(const Module& module, std::string_view name);

}  // namespace loopguard::reference
