#include "src/wgsl/fragile.h"

#include <algorithm>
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

// Whether `value` is a constant, and `holds` for the bits of each lane.
template <typename Predicate>
bool EachLane(const Module& module, ValueId value, const Predicate& holds) {
  if (!module.IsConstant(value)) return false;
  if (IsScalar(module.type_of(value))) return holds(module.bits(value));
  for (const ValueId lane : module.operands(value)) {
    if (!holds(module.bits(lane))) return false;
  }
  return true;
}

// The same, or `value` is `op` of such a constant and anything.
template <typename Predicate>
bool IsBounded(const Module& module, ValueId value, Op op, const Predicate& holds) {
  if (module.op(value) != op) return EachLane(module, value, holds);
  const BinaryView bounding(module, value);
  return EachLane(module, bounding.lhs(), holds) || EachLane(module, bounding.rhs(), holds);
}

bool AreInOrder(const Module& module, ValueId low, ValueId high) {
  const Type& type = module.type_info(low);
  // With this bit flipped, signed numbers are ordered as unsigned ones are.
  const uint64_t sign = type.is_signed ? uint64_t{1} << (type.bits - 1) : 0;
  const uint64_t highest = UINT64_MAX >> (64 - type.bits);
  const auto is_below_high = [&](uint64_t a) {
    return a == sign ||
           EachLane(module, high, [&](uint64_t b) { return (a ^ sign) <= (b ^ sign); });
  };
  return EachLane(module, low, is_below_high) ||
         EachLane(module, high, [&](uint64_t b) { return (b ^ sign) == highest; });
}

// Follows what naga folds once it has the overrides' values, which is all that is made of constants
// and overrides, through `let`s too.
class Folding {
 public:
  explicit Folding(const Module& module) : module_(module), folds_(module.inst_bound()) {}

  // Whether it folds `inst` to one of the values that it chooses from. Ask in program order.
  bool IsFoldedChoice(InstId inst) {
    const Op op = module_.op(inst);
    if (op != Op::kLet && op != Op::kIf && op != Op::kAccess && !Has(op, kConst)) return false;
    const Values all = module_.operands(inst);
    const Values operands = op == Op::kAccess ? all.first(std::min<size_t>(all.size(), 2)) : all;
    if (!std::all_of(operands.begin(), operands.end(), [&](ValueId v) { return Folds(v); })) {
      return false;
    }
    // No read can stand among the operands of an override expression. But a part of a zero array
    // becomes the `vec3f()` that naga takes for one lane.
    const bool picks = op == Op::kSelect || op == Op::kAll || op == Op::kAny;
    if (op == Op::kAccess || (picks && !IsEarly(module_, inst))) return true;
    folds_[inst] = 1;
    return false;
  }

 private:
  bool Folds(ValueId value) const {
    return folds_[ProducerOf(module_, value)] != 0 || IsEarly(module_, value);
  }

  const Module& module_;
  IdMap<InstId, uint8_t> folds_;
};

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

std::optional<Remedy> RemedyForEdgeCase(const Module& module, InstId inst) {
  const TypeId id = module.type_of(inst);
  if (!IsScalarOrVector(id) || module.types()[ScalarOf(id)].kind != TypeKind::kInt) return {};
  const Type& type = module.types()[id];
  const Values operands = module.operands(inst);
  const auto unless = [&](bool is_safe, Remedy remedy) {
    return is_safe || IsEarly(module, inst) ? std::nullopt : std::optional(remedy);
  };
  const auto is_narrow = [&](uint64_t count) { return count < type.bits; };
  const auto is_positive = [](uint64_t divisor) { return divisor != 0; };
  switch (module.op(inst)) {
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return unless(IsBounded(module, operands[1], Op::kAnd, is_narrow), Remedy::kMaskCount);
    case Op::kDiv:
    case Op::kMod:
      return unless(type.is_signed || IsBounded(module, operands[1], Op::kMax, is_positive),
                    Remedy::kRaiseDivisor);
    case Op::kClamp: return unless(AreInOrder(module, operands[1], operands[2]), Remedy::kMinOfMax);
    case Op::kAbs: return unless(type.is_signed, Remedy::kOperand);
    case Op::kFirstLeadingBit: return unless(type.is_signed, Remedy::kCountZeros);
    case Op::kConvert: {
      const Type& from = module.types()[ScalarOf(module.type_of(operands[0]))];
      return unless(
          from.kind != TypeKind::kInt || from.bits >= type.bits || from.is_signed == type.is_signed,
          Remedy::kWidenFirst);
    }
    default: return {};
  }
}

std::vector<FragileOperation> FindFragileOperations(const Module& module) {
  std::vector<FragileOperation> found;
  bool has_loop = false;
  std::optional<Folding> folding;
  if (HasOverrides(module)) folding.emplace(module);
  ForEachInst(module, [&](InstId inst) {
    has_loop |= module.op(inst) == Op::kLoop;
    if (const std::optional<Remedy> remedy = RemedyForEdgeCase(module, inst)) {
      found.push_back({inst, *remedy});
    }
    if (folding && module[module[inst].block].function && folding->IsFoldedChoice(inst)) {
      found.push_back({inst, Remedy::kHoldOperand});
    }
  });
  if (!has_loop) {
    std::erase_if(found, [](const auto& one) { return one.remedy != Remedy::kHoldOperand; });
  }
  return found;
}

}  // namespace loopguard
