// The SPIR-V ids of the values in functions that are written from IR.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/spirv/context.h"
#include "src/spirv/declarations.h"

namespace loopguard::spirv {

// A value keeps the id that it was read with. Its copies get new ones, and inherit its names and
// decorations.
class IdTable {
 public:
  IdTable(const Module& module, SpirvContext& context, Declarations& declarations);

  // Frees the ids of a function that is about to be written again.
  void Release(const Excerpt& excerpt);
  // Keeps `id` for the instruction that defines `value`. False if either is spoken for.
  bool Reserve(uint32_t id, ValueId value);
  // Keeps `id` from all values.
  void Withhold(uint32_t id) { reserved_.insert(id); }

  // The result id for the instruction that defines `value`.
  uint32_t Define(ValueId value);
  // Whether `value` has decorations or a reserved id. If not, it may share an equal value's id.
  bool NeedsOwnId(ValueId value) const { return module_.origin(value) != 0 || ids_[value] != 0; }
  void Alias(ValueId value, uint32_t id) { ids_[value] = id; }
  // 0 for a value that has not been defined.
  uint32_t Of(ValueId value);
  // The id of the variable or parameter that was read with this id, or 0 if it is gone. Any other
  // id is its own answer.
  uint32_t VariableFor(uint32_t origin) const;

  void Name(uint32_t id, std::string_view name);
  // Brings the context's names and decorations up to date, after the last function.
  absl::Status MoveAnnotations();

 private:
  struct Heir {
    uint32_t id;
    ValueId value;
  };
  using Heirs = absl::InlinedVector<Heir, 1>;

  void MoveGroupDecoration(Instruction inst, Words& out) const;
  Words Moved(const Words& section) const;

  const Module& module_;
  SpirvContext& context_;
  Declarations& declarations_;
  IdMap<ValueId, uint32_t> ids_;
  absl::flat_hash_map<uint32_t, Heirs> heirs_;  // By origin.
  absl::flat_hash_set<uint32_t> free_;
  absl::flat_hash_set<uint32_t> reserved_;
  Words names_;
};

}  // namespace loopguard::spirv
