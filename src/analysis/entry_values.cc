#include "src/analysis/entry_values.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace loopguard::analysis {
namespace {

using Node = EntryExpression::Node;

constexpr size_t kMaxNodes = 256;
constexpr int kMaxExpressionDepth = 24;

// Calls `visit` with the term and a node for each lifted lane of an integer or bool value.
template <typename Visit>
void ForEachLiftedLane(Engine& engine, ValueId value, const Visit& visit) {
  const TypeId type = engine.module.type_of(value);
  if (!IsScalarOrVector(type)) return;
  const uint32_t size = engine.module.types().layout(ScalarOf(type)).size;
  for (uint32_t lane = 0; lane < LanesOf(type); ++lane) {
    const TermId term = engine.lifter.Peek(value, lane * size);
    if (!term || engine.terms[term].is_float) continue;
    Node node = {.op = Op::kLet, .type = ScalarOf(type), .value = value};
    if (IsVector(type)) node.lane = lane;
    visit(term, node);
  }
}

// What `test` is computed from among a loop's own instructions: operands, the stores to each
// variable that is read, and the jumps that give each result or block parameter its value.
absl::flat_hash_set<ValueId> SliceOf(const Engine& engine, std::span<const InstId> own,
                                     ValueId test) {
  const Module& module = engine.module;
  std::vector<std::pair<ValueId, InstId>>
      feeds;  // A variable or control instruction, and a source.
  for (const InstId inst : own) {
    const Op op = module.op(inst);
    if (op == Op::kStore || op == Op::kStoreLane) {
      feeds.emplace_back(engine.outline.root(MemoryView(module, inst).pointer()), inst);
    } else if (Has(op, kJump) && !module.operands(inst).empty()) {
      feeds.emplace_back(JumpView(module, inst).target(), inst);
    }
  }
  std::sort(feeds.begin(), feeds.end());
  const Position begin = engine.outline.position(own.front());
  absl::flat_hash_set<ValueId> slice = {test};
  std::vector<ValueId> pending = {test};
  const auto reach = [&](ValueId value) {
    if (value && slice.insert(value).second) pending.push_back(value);
  };
  while (!pending.empty()) {
    const ValueId value = pending.back();
    pending.pop_back();
    const Inst& inst = module[value];
    reach(engine.outline.root(value));
    if (inst.op == Op::kResult) reach(InstId(inst.aux));
    if (inst.op == Op::kParam) reach(module[inst.block].parent);
    auto feed = std::lower_bound(feeds.begin(), feeds.end(), std::pair{value, InstId()});
    for (; feed != feeds.end() && feed->first == value; ++feed) reach(feed->second);
    if (engine.outline.position(value) < begin) continue;
    for (const ValueId operand : module.operands(value)) reach(operand);
  }
  return slice;
}

}  // namespace

Counter CounterOf(const Engine& engine, const Term& header) {
  const Type& type = engine.module.type_info(header.value);
  const TypeId whole =
      type.kind == TypeKind::kPointer ? type.element : engine.module.type_of(header.value);
  Counter counter = {.variable = header.value};
  counter.type = ScalarAt(engine.module.types(), whole, header.offset, &counter.path);
  return counter;
}

EntryValues::EntryValues(Trip& trip, std::span<const InstId> own, ValueId test)
    : engine_(trip.engine()) {
  const Module& module = engine_.module;
  const absl::flat_hash_set<ValueId> slice =
      test ? SliceOf(engine_, own, test) : absl::flat_hash_set<ValueId>();
  for (const InstId inst : own) {
    if (test && !slice.contains(inst)) continue;
    engine_.motion.Consider(inst);
    for (const ValueId operand : module.operands(inst)) {
      if (engine_.outline.position(operand) < trip.loop().begin) Offer(operand);
    }
    if (engine_.motion.CanHoist(inst, trip.id())) {
      Offer(inst);
    } else if (module.op(inst) == Op::kLoad || module.op(inst) == Op::kLoadLane) {
      const MemoryView load(module, inst);
      if (!engine_.motion.CanHoist(load.pointer(), trip.id())) continue;
      if (load.lane() && !module.IsConstant(load.lane())) continue;
      ForEachLiftedLane(engine_, inst, [&](TermId term, Node node) {
        if (!trip.IsHeader(term)) return;
        // Another variable may hold a copy of the header by now, and something else on entry.
        const Place place = Locate(engine_.outline, load);
        const uint32_t size = module.types().layout(node.type).size;
        const Term& header = engine_.terms[term];
        if (place.root != header.value ||
            place.offset + (node.lane.value_or(0) * size) != header.offset)
          return;
        node.op = Op::kLoad;
        OfferStart(term, node);
      });
    }
  }
  const Values arguments =
      JumpView(module, module[LoopView(module, trip.loop().inst).initializer()].last).arguments();
  for (const ValueId param : module.params(trip.loop().body)) {
    ForEachLiftedLane(engine_, param, [&](TermId term, Node node) {
      node.value = arguments[module.index_of(param)];
      if (trip.IsHeader(term)) OfferStart(term, node);
    });
  }
}

void EntryValues::Offer(ValueId value) {
  ForEachLiftedLane(engine_, value,
                    [&](TermId term, const Node& node) { sources_.try_emplace(term, node); });
}

void EntryValues::OfferStart(TermId header, const Node& source) {
  sources_.try_emplace(engine_.lifter.Entry(header), source);
}

bool EntryValues::CanMove(TermId term) const { return sources_.contains(term); }

class EntryValues::Writer {
 public:
  explicit Writer(const EntryValues& values) : values_(values), terms_(values.engine_.terms) {}

  // The node for a term, read as signed or not.
  std::optional<uint32_t> Write(TermId id, bool is_signed, int depth = 0) {
    const Term& term = terms_[id];
    const TypeId type = term.width == 1 ? kBool : IntType(term.width, is_signed);
    for (const auto& [other, node] : written_) {
      if (other == id) return As(type, node);
    }
    if (depth > kMaxExpressionDepth || nodes.size() > kMaxNodes) return std::nullopt;
    if (const auto bits = terms_.constant(id)) return Add({.type = type, .bits = *bits});
    const auto source = values_.sources_.find(id);
    const std::optional<uint32_t> node =
        source != values_.sources_.end() ? Add(source->second) : Operation(term, is_signed, depth);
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
  std::vector<std::pair<TermId, uint32_t>> written_;
};

std::optional<EntryExpression> EntryValues::Express(TermId term, TypeId type,
                                                    std::span<const TermId> shared) const {
  Writer writer(*this);
  for (const TermId one : shared) {
    if (!writer.Write(one, engine_.module.types()[sources_.find(one)->second.type].is_signed))
      return std::nullopt;
  }
  const std::optional<uint32_t> value = writer.Write(term, engine_.module.types()[type].is_signed);
  if (!value) return std::nullopt;
  if (*value + 1 != writer.nodes.size()) writer.nodes.push_back(Node(writer.nodes[*value]));
  return EntryExpression{std::move(writer.nodes)};
}

}  // namespace loopguard::analysis
