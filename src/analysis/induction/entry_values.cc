#include "src/analysis/induction/entry_values.h"

#include <algorithm>
#include <utility>

#include "src/ir/core/own_instructions.h"

namespace loopguard::analysis {
namespace {

using Node = EntryExpression::Node;

using Slice = absl::InlinedVector<InstId, 32>;

// What the tests are computed from among a loop's own instructions, in program order: operands, the
// stores to each variable that is read, and the jumps that give each result or block parameter its
// value.
Slice SliceOf(LoopQuery& query, std::span<const TestId> tests) {
  const Module& module = query.engine().module;
  const Outline& outline = query.engine().outline;
  // A variable or a control instruction, and one of its sources.
  absl::InlinedVector<std::pair<ValueId, InstId>, 32> feeds;
  ForEachOwnInst(module, LoopView(module, query.loop().inst), [&](InstId inst) {
    const Op op = module.op(inst);
    if (op == Op::kStore || op == Op::kStoreLane) {
      feeds.emplace_back(outline.root(MemoryView(module, inst).pointer()), inst);
    } else if (Has(op, kJump) && !module.operands(inst).empty()) {
      feeds.emplace_back(JumpView(module, inst).target(), inst);
    }
  });
  std::sort(feeds.begin(), feeds.end());

  Slice slice;
  Slice pending;
  Memo<IdKey, bool> reached(query.engine().arena, 32);
  const auto reach = [&](ValueId value) {
    if (outline.position(value) != 0 && !std::exchange(reached[{value.index}], true)) {
      pending.push_back(value);
    }
  };
  for (const TestId test : tests) reach(outline[test].condition);
  while (!pending.empty()) {
    const ValueId value = pending.back();
    pending.pop_back();
    const Inst& inst = module[value];
    reach(outline.root(value));
    if (inst.op == Op::kResult) reach(InstId(inst.aux));
    if (inst.op == Op::kParam) reach(module[inst.block].parent);
    const auto* feed = std::lower_bound(feeds.begin(), feeds.end(), std::pair{value, InstId()});
    for (; feed != feeds.end() && feed->first == value; ++feed) reach(feed->second);
    if (outline.position(value) < query.loop().begin || Has(inst.op, kDetached)) continue;
    slice.push_back(value);
    for (const ValueId operand : module.operands(value)) reach(operand);
  }
  std::sort(slice.begin(), slice.end(),
            [&](InstId a, InstId b) { return outline.position(a) < outline.position(b); });
  return slice;
}

}  // namespace

Counter CounterOf(const Engine& engine, const Term& phi) {
  const Type& type = engine.module.type_info(phi.value);
  const TypeId whole =
      type.kind == TypeKind::kPointer ? type.element : engine.module.type_of(phi.value);
  Counter counter = {.variable = phi.value};
  counter.type = ScalarAt(engine.module.types(), whole, phi.offset, &counter.path);
  return counter;
}

// Calls `visit` with the term and the source of each lifted lane of an integer or bool value.
template <typename Visit>
void EntryValues::ForEachLiftedLane(ValueId value, const Visit& visit) {
  const TypeId type = engine_.module.type_of(value);
  if (!IsScalarOrVector(type)) return;
  const uint32_t size = engine_.module.types().layout(ScalarOf(type)).size;
  for (uint32_t lane = 0; lane < LanesOf(type); ++lane) {
    const TermId term = engine_.lifter.Peek(value, lane * size);
    if (!term || engine_.terms[term].is_float) continue;
    visit(term, Source{Op::kLet, ScalarOf(type), value,
                       IsVector(type) ? std::optional(lane) : std::nullopt});
  }
}

EntryValues::EntryValues(LoopQuery& query, std::span<const TestId> tests)
    : query_(query), engine_(query.engine()), sources_(engine_.arena, 16) {
  const Module& module = engine_.module;
  const LoopView loop(module, query.loop().inst);
  if (!tests.empty()) {
    for (const InstId inst : SliceOf(query, tests)) Consider(inst);
  } else {
    ForEachOwnInst(module, loop, [&](InstId inst) { Consider(inst); });
  }
  const Values arguments = JumpView(module, module[loop.initializer()].last).arguments();
  for (const ValueId param : module.params(loop.body())) {
    ForEachLiftedLane(param, [&](TermId term, Source source) {
      source.value = arguments[module.index_of(param)];
      if (query.IsPhi(term)) Offer(engine_.lifter.Entry(term), source);
    });
  }
}

void EntryValues::Consider(InstId inst) {
  const Module& module = engine_.module;
  engine_.motion.Consider(inst);
  for (const ValueId operand : module.operands(inst)) {
    if (engine_.outline.position(operand) < query_.loop().begin) Offer(operand);
  }
  if (engine_.motion.CanHoist(inst, query_.id())) {
    Offer(inst);
  } else if (module.op(inst) == Op::kLoad || module.op(inst) == Op::kLoadLane) {
    ConsiderLoad(MemoryView(module, inst));
  }
}

// A load of a counter, made again on entry, gives the counter's start.
void EntryValues::ConsiderLoad(const MemoryView& load) {
  const Module& module = engine_.module;
  if (!engine_.motion.CanHoist(load.pointer(), query_.id())) return;
  if (load.lane() && !module.IsConstant(load.lane())) return;
  ForEachLiftedLane(load.id(), [&](TermId term, Source source) {
    if (!query_.IsPhi(term)) return;
    // Another variable may hold a copy of the phi by now, and something else on entry.
    const Place place = Locate(engine_.outline, load);
    const uint32_t size = module.types().layout(source.type).size;
    const Term& phi = engine_.terms[term];
    if (place.root != phi.value || place.offset + (source.lane.value_or(0) * size) != phi.offset) {
      return;
    }
    source.op = Op::kLoad;
    Offer(engine_.lifter.Entry(term), source);
  });
}

void EntryValues::Offer(ValueId value) {
  ForEachLiftedLane(value, [&](TermId term, const Source& source) { Offer(term, source); });
}

void EntryValues::Offer(TermId term, const Source& source) {
  sources_.Intern({term.index}, [&] { return source; });
}

class EntryValues::Writer {
 public:
  explicit Writer(const EntryValues& values) : values_(values), terms_(values.engine_.terms) {
    nodes.reserve(8);
  }

  // The node for a term, read as signed or not.
  std::optional<uint32_t> Write(TermId id, bool is_signed, int depth = 0) {
    const Term& term = terms_[id];
    const TypeId type = term.width == 1 ? kBool : IntType(term.width, is_signed);
    for (const auto& [other, node] : written_) {
      if (other == id) return As(type, node);
    }
    if (depth > kMaxExpressionDepth || nodes.size() > kMaxNodes ||
        !values_.engine_.budget.Spend(2 * kRecord))
      return std::nullopt;
    if (const auto bits = terms_.constant(id)) return Add({.type = type, .bits = *bits});
    const Source* const source = values_.sources_.Find({id.index});
    const std::optional<uint32_t> node = source != nullptr ? Add({.op = source->op,
                                                                  .type = source->type,
                                                                  .value = source->value,
                                                                  .lane = source->lane})
                                                           : Operation(term, is_signed, depth);
    if (!node) return std::nullopt;
    written_.emplace_back(id, *node);
    return As(type, *node);
  }

  std::vector<Node> nodes;

 private:
  uint32_t Add(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<uint32_t>(nodes.size() - 1);
  }

  uint32_t As(TypeId type, uint32_t node) {
    return nodes[node].type == type ? node
                                    : Add({.op = Op::kBitcast, .type = type, .operands = {node}});
  }

  std::optional<uint32_t> Operation(Term term, bool is_signed, int depth) {
    if (term.kind != Term::Kind::kOperation) return std::nullopt;
    if (term.op == Op::kNot && terms_[term.a()].kind == Term::Kind::kOperation &&
        IsComparison(terms_[term.a()].op)) {
      term = terms_[term.a()];
      term.op = term.op == Op::kLess ? Op::kGreaterEqual : Op::kNotEqual;
    }
    // People write a constant on the right.
    if ((term.op == Op::kLess || term.op == Op::kGreaterEqual) && terms_.constant(term.a())) {
      std::swap(term.operands[0], term.operands[1]);
      term.op = term.op == Op::kLess ? Op::kGreater : Op::kLessEqual;
    }
    // Bitwise operations take the sign that suits. Arithmetic is unsigned, which wraps everywhere.
    const bool is_bitwise = term.op == Op::kAnd || term.op == Op::kOr || term.op == Op::kXor;
    if (!is_bitwise) is_signed = term.is_signed;
    Node node = {.op = term.op, .type = term.width == 1 ? kBool : IntType(term.width, is_signed)};
    node.operands.reserve(term.operands.size());
    for (const TermId operand : term.operands) {
      const bool is_count = term.op == Op::kShiftRight && !node.operands.empty();
      if (!operand) break;
      const std::optional<uint32_t> written = Write(operand, is_signed && !is_count, depth + 1);
      if (!written) return std::nullopt;
      node.operands.push_back(*written);
    }
    return Add(std::move(node));
  }

  const EntryValues& values_;
  const Terms& terms_;
  absl::InlinedVector<std::pair<TermId, uint32_t>, 16> written_;
};

std::optional<EntryExpression> EntryValues::Express(TermId term, TypeId type,
                                                    std::span<const TermId> shared) const {
  Writer writer(*this);
  for (const TermId one : shared) {
    if (!writer.Write(one, engine_.module.types()[sources_.Find({one.index})->type].is_signed))
      return std::nullopt;
  }
  const std::optional<uint32_t> value = writer.Write(term, engine_.module.types()[type].is_signed);
  if (!value) return std::nullopt;
  if (*value + 1 != writer.nodes.size()) writer.nodes.push_back(Node(writer.nodes[*value]));
  return EntryExpression{std::move(writer.nodes)};
}

}  // namespace loopguard::analysis
