#include "src/reader/spirv/flow_graph.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "src/reader/spirv/grammar.h"

namespace loopguard::spirv {

BlockIndex FlowGraph::Find(Instruction user, uint32_t label) {
  const Definition& definition = state_.binary[label];
  if (state_.binary.OpcodeOf(label) == SpvOpLabel && definition.owner == state_.owner) {
    return definition.index;
  }
  state_.Fail(user, "{} names %{}, which is not a block of this function",
              OpcodeName(user.opcode()), label);
  return 0;
}

std::vector<Case> FlowGraph::CasesOf(Instruction choice, TypeId selector_type) {
  const uint32_t width = state_.module.types()[selector_type].bits == 64 ? 2 : 1;
  if ((choice.size() - 3) % (width + 1) != 0) state_.Fail(choice, "OpSwitch ends inside a case");
  std::vector<Case> cases = {{Find(choice, choice[2]), {ValueId()}}};
  absl::flat_hash_map<BlockIndex, size_t> place_of = {{cases[0].target, 0}};
  absl::flat_hash_set<ValueId> seen;
  for (uint32_t at = 3; at < choice.size() && state_.ok(); at += width + 1) {
    const uint64_t high = width == 2 ? choice[at + 1] : 0;
    const ValueId selector = state_.module.Int(selector_type, high << 32 | choice[at]);
    if (!seen.insert(selector).second) {
      state_.Fail(choice, "OpSwitch has the case {} twice", state_.module.int_value(selector));
    }
    const BlockIndex target = Find(choice, choice[at + width]);
    const auto [found, added] = place_of.try_emplace(target, cases.size());
    if (added) cases.push_back({target});
    cases[found->second].selectors.push_back(selector);
  }
  return cases;
}

FlowGraph::Targets FlowGraph::Successors(BlockIndex block) {
  const Instruction inst = TerminatorOf(block);
  Targets targets;
  if (inst.opcode() == SpvOpBranch) targets = {Find(inst, inst[1])};
  if (inst.opcode() == SpvOpBranchConditional) targets = {Find(inst, inst[2]), Find(inst, inst[3])};
  if (inst.opcode() == SpvOpSwitch) {
    // The selector may not have been read yet, so its type comes from its definition.
    const Definition& selector = state_.binary[inst[1]];
    const TypeId type =
        selector.has_type ? state_[state_.binary.At(selector.offset)[1]].type : kU32;
    const uint32_t step = state_.module.types()[type].bits == 64 ? 3 : 2;
    for (uint32_t at = 2; at < inst.size(); at += step) targets.push_back(Find(inst, inst[at]));
  }
  std::sort(targets.begin(), targets.end());
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  return targets;
}

// A depth-first search, in which a back edge is one that leads to a block on the path.
void FlowGraph::CountAllEntries() {
  enum class Visit : uint8_t { kNew, kOnPath, kDone };
  std::vector<Visit> visits(size());
  std::vector<std::pair<BlockIndex, Targets>> path = {{0, Successors(0)}};
  visits[0] = Visit::kOnPath;
  entries_.resize(size());
  while (!path.empty()) {
    auto& [block, targets] = path.back();
    if (targets.empty()) {
      visits[block] = Visit::kDone;
      path.pop_back();
      continue;
    }
    const BlockIndex target = targets.back();
    targets.pop_back();
    if (visits[target] != Visit::kOnPath) ++entries_[target];
    if (visits[target] == Visit::kNew) {
      visits[target] = Visit::kOnPath;
      path.emplace_back(target, Successors(target));
    }
  }
}

uint32_t FlowGraph::CountEntries(BlockIndex block) {
  if (entries_.empty()) CountAllEntries();
  return entries_[block];
}

}  // namespace loopguard::spirv
