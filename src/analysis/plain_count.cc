// The commonest case of the monotone rule, `i < b; i++` or `i > b; i--`, recognised by its spelling
// so that nothing has to be lifted for it. The test leaves room for the step, whatever b is.
#include "src/analysis/trip.h"

namespace loopguard::analysis {
namespace {

// Whether each trip that reaches the back edge has run all of a block, once.
bool RunsOnEachTrip(const Outline& outline, const LoopOutline& loop, BlockId block) {
  const Module& module = outline.module();
  const BlockId continuing = LoopView(module, loop.inst).continuing();
  if (block == continuing) return true;
  const InstId first_continue = outline[outline[continuing].join.edges].front().inst;
  return block == loop.body && first_continue == module[block].last;
}

}  // namespace

std::optional<Proof> ProvePlainCount(Trip& trip) {
  const Module& module = trip.engine().module;
  const Outline& outline = trip.engine().outline;
  const Effects& effects = trip.engine().effects;
  const LoopOutline& loop = trip.loop();
  // In SPIR-V a counter may be undefined, and whether it is takes terms to tell.
  if (module.dialect() != Dialect::kWgsl || trip.tests().empty()) return std::nullopt;
  const auto is = [&](InstId inst, Op op) {
    return module.op(inst) == op && !IsWeakened(module, inst) &&
           outline.position(inst) > loop.begin;
  };

  const Test& test = outline[trip.tests().front()];
  const bool rises = is(test.condition, Op::kLess);
  if (!test.holds || (!rises && !is(test.condition, Op::kGreater))) return std::nullopt;
  const ValueId tested = BinaryView(module, test.condition).lhs();
  if (!is(tested, Op::kLoad) || module.type_info(tested).kind != TypeKind::kInt)
    return std::nullopt;
  const ValueId counter = MemoryView(module, tested).pointer();
  if (module.op(counter) != Op::kVar || effects.StorageOf(counter) != Storage::kTracked)
    return std::nullopt;

  // With one write in the loop, each load before it gives what the trip started with.
  const InstId write = effects.SoleWrite(counter, loop.begin, loop.end);
  if (!is(write, Op::kStore) || outline.position(write) < outline.position(tested) ||
      !RunsOnEachTrip(outline, loop, module[write].block)) {
    return std::nullopt;
  }
  const MemoryView store(module, write);
  if (store.pointer() != counter || !is(store.stored(), rises ? Op::kAdd : Op::kSub))
    return std::nullopt;
  const BinaryView step(module, store.stored());
  if (!is(step.lhs(), Op::kLoad) || MemoryView(module, step.lhs()).pointer() != counter ||
      !module.IsConstant(step.rhs()) || module.bits(step.rhs()) != 1) {
    return std::nullopt;
  }
  const TermId header = trip.engine().lifter.Header(loop.body, counter, 0);
  if (!trip.engine().lifter.IsSteady(header)) return std::nullopt;
  return Proof{Rule::kMonotone, {{header, rises, module.type_info(tested).is_signed}}};
}

}  // namespace loopguard::analysis
