// What the passes that restructure loops share: copying, moving and replacing code.
#pragma once

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/builder.h"
#include "loopguard/passes.h"

namespace loopguard::transform {

// A list of values that outlasts changes to the module.
using ValueVector = std::vector<ValueId>;
inline ValueVector Copy(Values values) { return {values.begin(), values.end()}; }

// Tells the observer why `pass` leaves `loop` as it is.
void Decline(const Module& module, InstId loop, std::string_view pass, std::string_view reason,
             const PassOptions& options);

// A builder for one run of a pass, which ends with Finish. Loops are to be edited inner first.
class Editor : public Builder {
 public:
  explicit Editor(Module& module);

  // Copies an instruction, and all that is nested in it, with positions, names, flags, origins and
  // diagnostic filters. Later copies use it in place of the original.
  InstId Clone(InstId inst);
  // Makes later copies use `to` in place of `from`, which is a value or the target of jumps.
  void Map(InstId from, InstId to) { copies_.Set(from, to); }
  // The same for parameters or results.
  void Bind(Values receivers, Values values);
  InstId Mapped(InstId original) const;
  ValueVector Mapped(Values originals) const;

  // Moves here the instructions from `first` up to `end`, or else to the end of their block.
  void Move(InstId first, InstId end = {});
  // Moves the loop's initializer before it, and the builder there too.
  void MoveInitializerOut(const LoopView& loop);
  // Gives each user of these parameters or results a `let` of the new value, emitted here.
  void Replace(Values receivers, Values values);

  // New parameters or results, with the types and names of `models`.
  ValueVector AddParams(BlockId block, Values models);
  ValueVector AddResults(InstId control, Values models);

  // Whether a diagnostic filter stands on `control` or on one of its own blocks.
  bool HasFilter(InstId control) const { return filters_.contains(control); }
  // The memory that a copy of those filters takes.
  size_t FilterBytes(InstId control) const;
  // Why the loop's blocks may not be rearranged, or empty.
  std::string_view ObstacleToRearranging(const LoopView& loop) const;

  // Makes the replacements, and removes what the pass has added and nothing uses.
  void Finish();

 private:
  InstId CloneShallow(InstId inst);
  InstId CloneControl(InstId control);
  ValueId Inherit(ValueId original, ValueId copy);
  BlockId CopyOf(BlockId block) const;

  uint32_t first_new_id_;
  IdMap<InstId, InstId> copies_;
  IdMap<ValueId, ValueId> replacements_;
  absl::flat_hash_map<InstId, std::vector<ScopedFilter>> filters_;
  absl::flat_hash_map<InstId, size_t> filter_bytes_;
};

}  // namespace loopguard::transform
