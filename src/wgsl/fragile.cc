#include "src/wgsl/fragile.h"

#include <optional>

#include "absl/container/flat_hash_set.h"
#include "loopguard/ir/walker.h"
#include "src/wgsl/early_operands.h"

namespace loopguard {
namespace {

// Whether `pointer` leads into a variable of its own function. In doubt it does not.
bool IsLocal(const Module& module, ValueId pointer) {
  if (module.op(pointer) == Op::kAccess) pointer = AccessView(module, pointer).base();
  return module.op(pointer) == Op::kVar && module[pointer].block != Module::root();
}

bool TakesLocal(const Module& module, InstId inst) {
  for (const ValueId operand : module.operands(inst)) {
    const Type& type = module.type_info(operand);
    if (type.kind == TypeKind::kPointer && type.space == AddressSpace::kFunction) return true;
  }
  return false;
}

// Whether the `break if` that ends a continuing block depends on a read there that a write follows.
bool ReadsBeforeWrite(const Module& module, InstId break_if) {
  absl::flat_hash_set<uint32_t> needed = {module.operands(break_if)[0].index};
  bool write_follows = false;
  bool is_fragile = false;
  const auto visit = [&](InstId inst, bool is_needed) {
    const Op op = module.op(inst);
    if (!is_needed || op == Op::kVar || Has(op, kWrites)) return;  // Each of these runs once.
    is_fragile |= write_follows && Has(op, kReads);
    for (const ValueId operand : module.operands(inst)) needed.insert(operand.index);
  };
  for (InstId inst = module[break_if].prev; inst && !is_fragile; inst = module[inst].prev) {
    const Op op = module.op(inst);
    if (!Has(op, kControl)) {
      visit(inst, needed.contains(inst.index));
      write_follows |= Has(op, kWrites);
    } else if (module.results(inst).empty()) {
      write_follows = true;
    } else {  // An `&&` or an `||`.
      const bool is_needed = needed.contains(module.results(inst)[0].index);
      visit(inst, is_needed);
      for (const BlockId block : module.blocks(inst)) {
        ForEachInst(module, block, [&](InstId inner) {
          write_follows |= Has(module.op(inner), kWrites);
          visit(inner, is_needed);
        });
      }
    }
  }
  return is_fragile;
}

}  // namespace

bool EvaluationOrder::IsFragileUpdate(const MemoryView& load, InstId store) {
  const bool is_local = IsLocal(module_, load.pointer());
  for (InstId inst = load.id(); inst != store; inst = module_[inst].next) {
    const Op op = module_.op(inst);
    if (!Has(op, kWrites | kControl)) continue;
    if (is_local && !Has(op, kControl) && !TakesLocal(module_, inst)) continue;
    if ((DeedsOf(inst) & kWritesOutside) != 0) return true;
  }
  return false;
}

bool EvaluationOrder::IsFragileRightSide(BlockId block) {
  for (const InstId inst : InstsOf(module_, block)) {
    const Op op = module_.op(inst);
    if (Has(op, kWrites | kControl) && DeedsOf(inst) != 0) return true;
  }
  return false;
}

// Of an instruction that writes or has blocks.
uint8_t EvaluationOrder::DeedsOf(InstId inst) {
  const Op op = module_.op(inst);
  if (op != Op::kCall && !Has(op, kControl)) return kWritesOutside;
  if (deeds_.size() == 0) Summarize();
  if (op == Op::kCall) return deeds_[module_[CallView(module_, inst).callee()].body];
  uint8_t all = 0;
  for (const BlockId block : module_.blocks(inst)) all |= deeds_[block];
  return all;
}

// Each deed spreads outwards from its block, and from a function's body to the blocks of its calls.
void EvaluationOrder::Summarize() {
  struct Spreading {
    BlockId block;
    Deeds deed;
  };
  std::vector<Spreading> pending;
  std::vector<std::vector<BlockId>> callers(module_.function_bound());
  for (const FunctionId function : module_.functions()) {
    ForEachInst(module_, module_[function].body, [&](InstId inst) {
      const Op op = module_.op(inst);
      const BlockId block = module_[inst].block;
      if (op == Op::kLoop) pending.push_back({block, kLoops});
      if (!Has(op, kWrites) || op == Op::kPhony) return;
      if (op == Op::kCall) return callers[CallView(module_, inst).callee().index].push_back(block);
      const std::optional<MemoryView> store = As<MemoryView>(module_, inst);
      if (!store || !IsLocal(module_, store->pointer())) pending.push_back({block, kWritesOutside});
    });
  }
  deeds_ = IdMap<BlockId, uint8_t>(module_.block_bound());
  while (!pending.empty()) {
    const auto [block, deed] = pending.back();
    pending.pop_back();
    if ((deeds_[block] & deed) != 0) continue;
    deeds_[block] |= deed;
    if (const InstId parent = module_[block].parent) {
      pending.push_back({module_[parent].block, deed});
    } else {
      for (const BlockId call : callers[module_[block].function.index]) {
        pending.push_back({call, deed});
      }
    }
  }
}

std::vector<LateUse> FindLateUses(const Module& module, std::span<const InstId> controls) {
  // Where the walks are, as seen from a loop's body.
  enum class Progress : uint8_t { kBefore, kInContinuing, kPast };
  struct Finder : Visitor {
    void Note(BlockId block, Progress now) {
      const std::optional<LoopView> loop = As<LoopView>(module, module[block].parent);
      if (loop && block == loop->continuing()) progress[loop->body()] = now;
    }
    void EnterBlock(BlockId block) { Note(block, Progress::kInContinuing); }
    void LeaveBlock(BlockId block) { Note(block, Progress::kPast); }
    void Visit(InstId inst) {
      const Values operands = module.operands(inst);
      for (uint32_t at = 0; at < operands.size(); ++at) {
        const ValueId value = operands[at];
        if (progress[module.DefiningBlock(value)] == Progress::kInContinuing &&
            module.op(value) != Op::kVar && !IsEarly(module, value)) {
          uses.push_back({inst, at});
        }
      }
    }

    const Module& module;
    IdMap<BlockId, Progress> progress;
    std::vector<LateUse> uses;
  } finder{{}, module, IdMap<BlockId, Progress>(module.block_bound()), {}};
  for (const InstId control : controls) {
    const std::optional<LoopView> loop = As<LoopView>(module, control);
    if (!loop) continue;
    if (finder.progress[loop->body()] == Progress::kBefore)
      Walk(module, loop->continuing(), finder);
    const InstId last = module[loop->continuing()].last;
    if (module.op(last) == Op::kBreakIf && ReadsBeforeWrite(module, last)) {
      finder.uses.push_back({last, 0});
    }
  }
  return std::move(finder.uses);
}

bool IsFragileEndOfCase(const Module& module, InstId exit) {
  // What follows the `discard` may be nothing to naga, as `_ = x` is.
  for (InstId inst = exit; inst; inst = module[inst].prev) {
    if (module.op(inst) == Op::kDiscard) return true;
  }
  return false;
}

bool FollowsLoop(const Module& module, InstId end) {
  const InstId statement = module[end].prev;
  if (!Has(module.op(statement), kControl)) return false;
  bool found = module.op(statement) == Op::kLoop;
  for (const BlockId block : module.blocks(statement)) {
    ForEachInst(module, block, [&](InstId inst) { found |= module.op(inst) == Op::kLoop; });
  }
  return found;
}

}  // namespace loopguard
