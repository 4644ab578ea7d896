// Changes the declarations of a module that has them already, from a binary or from declare-module.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "src/spirv/declarations.h"

namespace loopguard::spirv {

// The instructions of one section. IR text has none.
std::vector<Instruction> SectionOf(const Module& module, Section section);

// Whether it declares a variable or a constant, and so has a type and then an id.
bool DeclaresValue(Instruction inst);

// Works on a copy of the module's context, which Commit puts in its place.
class Redeclarer {
 public:
  explicit Redeclarer(Module& module);

  SpirvContext& context() { return *context_; }
  Declarations& declarations() { return declarations_; }

  // Declares a variable of the root block as the IR has it now. One that had an id keeps it.
  ValueId Declare(ValueId var);
  // Removes the declaration of a constant or a variable.
  void Drop(uint32_t id) { dropped_.insert(id); }
  // The last call on this object.
  void Commit();

 private:
  void AddToInterfaces();

  Module& module_;
  std::shared_ptr<SpirvContext> context_;
  Declarations declarations_;
  size_t old_globals_;  // In words.
  absl::flat_hash_set<uint32_t> dropped_;
  Words added_;
};

}  // namespace loopguard::spirv
