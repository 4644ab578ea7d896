#include "src/reader/spirv/phis.h"

namespace loopguard::spirv {

// Returns the offset that follows the last phi.
template <typename Visit>
uint32_t Phis::ForEachPhi(BlockIndex block, const Visit& visit) {
  const Binary& binary = state_.binary;
  Instruction inst = binary.At(graph_[block].label).next();
  uint32_t end = binary.OffsetOf(inst);
  for (; state_.ok() && (inst.opcode() == SpvOpPhi || IsLine(inst.opcode())); ++inst) {
    if (inst.opcode() != SpvOpPhi) continue;
    const TypeId type = state_.TypeFor(inst, inst[1]);
    if (type == kVoid || state_.module.types()[type].kind == TypeKind::kPointer) {
      state_.Fail(inst, "OpPhi cannot have the type %{}", inst[1]);
    }
    const uint32_t offset = binary.OffsetOf(inst);
    incoming_.resize(graph_.size());
    for (uint32_t at = 3; at < inst.size(); at += 2) {
      incoming_[graph_.Find(inst, inst[at + 1])] = {offset, inst[at]};
    }
    if (state_.ok()) visit(inst, type);
    end = offset + inst.size();
  }
  return end;
}

ValueId Phis::ValueOn(BlockIndex from, Instruction phi) {
  if (incoming_[from].phi != state_.binary.OffsetOf(phi)) {
    state_.Fail(phi, "OpPhi has no value for the edge from %{}", graph_.LabelOf(from));
    return {};
  }
  const ValueId value = lifter_.Use(phi, incoming_[from].id);
  if (state_.module.type_of(value) != state_[phi[1]].type) {
    state_.Fail(phi, "OpPhi takes %{}, which has another type", incoming_[from].id);
  }
  return value;
}

template <typename Add>
void Phis::Arrive(Edges edges, BlockIndex block, const Add& add) {
  entries_.clear();
  joined_ = edges.size() > 1;
  rest_ = ForEachPhi(block, [&](Instruction phi, TypeId type) {
    const size_t at = entries_.size();
    const auto value_on = [&](const Edge& edge) {
      return at < edge.relayed.size() ? edge.relayed[at] : ValueOn(edge.from, phi);
    };
    if (!joined_) return entries_.push_back({phi, value_on(edges[0])});
    entries_.push_back({phi, add(type)});
    for (const Edge& edge : edges) state_.module.AddOperand(edge.jump, value_on(edge));
  });
}

std::vector<ValueId> Phis::Relay(InstId control, Edges edges, Edges others, BlockIndex block) {
  Module& module = state_.module;
  std::vector<ValueId> results;
  ForEachPhi(block, [&](Instruction phi, TypeId type) {
    results.push_back(module.AddResult(control, type));
    for (const Edge& edge : edges) module.AddOperand(edge.jump, ValueOn(edge.from, phi));
    for (const Edge& edge : others) module.AddOperand(edge.jump, module.Undef(type));
  });
  return results;
}

void Phis::ArriveAfter(InstId control, Edges edges, BlockIndex block) {
  Arrive(edges, block, [&](TypeId type) { return state_.module.AddResult(control, type); });
}

void Phis::ArriveIn(BlockId continuing, Edges edges, BlockIndex block) {
  Arrive(edges, block, [&](TypeId type) { return state_.module.AddParam(continuing, type); });
}

void Phis::Open() {
  for (const auto& [phi, value] : entries_) {
    const TypeId type = state_.module.type_of(value);
    state_.Bind(phi, joined_ ? value : state_.builder.Emit(Op::kLet, type, {value}));
  }
}

void Phis::OpenLoop(LoopView loop) {
  Module& module = state_.module;
  state_.builder.AtEnd(loop.initializer());
  const InstId start = state_.builder.NextIteration(loop);
  for (const auto& [phi, value] : entries_) {
    module.AddOperand(start, value);
    state_.Bind(phi, module.AddParam(loop.body(), module.type_of(value)));
  }
  state_.builder.AtEnd(loop.body());
}

void Phis::CloseLoop(Edge edge, BlockIndex header) {
  ForEachPhi(header, [&](Instruction phi, TypeId /*type*/) {
    state_.module.AddOperand(edge.jump, ValueOn(edge.from, phi));
  });
}

}  // namespace loopguard::spirv
