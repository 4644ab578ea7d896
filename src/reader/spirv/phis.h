// Turns phis into results, block parameters and the arguments of jumps.
#pragma once

#include <span>
#include <vector>

#include "src/reader/spirv/flow_graph.h"
#include "src/reader/spirv/lifter.h"
#include "src/reader/spirv/state.h"

namespace loopguard::spirv {

// An edge of the binary, and the jump that stands for it.
struct Edge {
  BlockIndex from = 0;
  InstId jump = {};
  // If the jump stands for several edges that have joined already: the value of each phi.
  std::vector<ValueId> relayed = {};
};
using Edges = std::span<const Edge>;

// A block is first arrived at, which settles the values that enter its phis, and then opened.
class Phis {
 public:
  Phis(ReaderState& state, FlowGraph& graph, Lifter& lifter)
      : state_(state), graph_(graph), lifter_(lifter) {}

  // By one edge, which needs no jump.
  void ArriveFrom(BlockIndex from, BlockIndex block) { ArriveAlong({.from = from}, block); }
  void ArriveAlong(const Edge& edge, BlockIndex block) { ArriveAfter({}, {&edge, 1}, block); }
  // By the exits of `control`, which gets a result for each phi.
  void ArriveAfter(InstId control, Edges edges, BlockIndex block);
  // By the `continue`s that lead to `continuing`, which gets a parameter for each phi.
  void ArriveIn(BlockId continuing, Edges edges, BlockIndex block);

  // Gives `control` a result for each phi of `block`, to which only some of its exits lead. On the
  // others it is undefined.
  std::vector<ValueId> Relay(InstId control, Edges edges, Edges others, BlockIndex block);

  // Gives the phis of the block last arrived at their values.
  void Open();
  // The same for a loop's header: they are the body's parameters, and the initializer gives them.
  void OpenLoop(LoopView loop);
  // Has a back edge give the phis of `header` their next values.
  void CloseLoop(Edge edge, BlockIndex header);

  // The first instruction of the block last arrived at that is neither its label nor a phi.
  uint32_t rest() const { return rest_; }

 private:
  struct Entry {
    Instruction phi;
    ValueId value;
  };
  struct Incoming {
    uint32_t phi = 0;  // The offset of the phi that `id` is for.
    uint32_t id = 0;
  };

  template <typename Add>
  void Arrive(Edges edges, BlockIndex block, const Add& add);
  template <typename Visit>
  uint32_t ForEachPhi(BlockIndex block, const Visit& visit);
  ValueId ValueOn(BlockIndex from, Instruction phi);

  ReaderState& state_;
  FlowGraph& graph_;
  Lifter& lifter_;
  std::vector<Incoming> incoming_;  // By predecessor, once there has been a phi.
  std::vector<Entry> entries_;
  bool joined_ = false;  // The entries' values were made for them.
  uint32_t rest_ = 0;
};

}  // namespace loopguard::spirv
