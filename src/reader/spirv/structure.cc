// Follows branches from the entry block, with a stack of the constructs that are open. Each block
// is read once. So a branch must lead to a block that nothing else does, or out of a construct in
// one of the ways that SPIR-V allows, and any other control flow is refused.
//
// The IR's cases do not fall through. A switch that does becomes a chain of `if`s, inside a
// one-case switch for `break` to leave:
//
//   switch 0 {
//     %case = switch %selector { 0 or 1 or 2 }
//     %next = if %case == 0 { first case; exit_if true } else { exit_if %case == 1 }
//     if %next { second case; exit_switch }
//     third case
//   }
//
// The arms of a selection may also meet before its merge block. What follows is a second `if`:
//
//   %met = if %c { first arm; exit_if true } else { second arm; exit_if false, if it leaves early }
//   if %met { the blocks from where they meet }
#include "src/reader/spirv/structure.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/reader/spirv/flow_graph.h"
#include "src/reader/spirv/grammar.h"
#include "src/reader/spirv/lifter.h"
#include "src/reader/spirv/phis.h"

namespace loopguard::spirv {
namespace {

constexpr size_t kUsualDepth = 6;

enum class FrameKind : uint8_t {
  kFunction,
  kIf,
  kSwitch,
  kLoop,
  kChain,  // A switch that falls through.
  kLink,   // The `if` around one of a chain's cases. Its merge is the case that it falls into.
};

using EdgeList = absl::InlinedVector<Edge, 2>;

struct Frame {
  FrameKind kind = FrameKind::kFunction;
  InstId control = {};
  BlockIndex header = 0;
  std::optional<BlockIndex> merge = {};
  EdgeList exits = {};
  std::optional<BlockIndex> meeting = {};  // Where the arms of an `if` meet before its merge.
  EdgeList meets = {};

  // Where each block of an `if`, or each case, leads.
  absl::InlinedVector<BlockIndex, 2> arms = {};
  uint32_t arms_started = 0;
  ValueId chosen_arm = {};  // Of a chain, with the next of its arms that nothing falls into.
  uint32_t next_head = 0;

  BlockIndex continue_target = 0;
  EdgeList continues = {};
  bool in_continuing = false;  // Of this loop or of one around it.
  bool continuing_started = false;

  uint32_t depth = 0;
  uint32_t loop = 0;  // The innermost frames of these kinds, or 0.
  uint32_t breakable = 0;
};

// What an open construct has made of a block.
struct Claim {
  enum Role : uint8_t { kFree, kMerge, kContinue, kCase, kRead };

  Role role = kFree;
  uint32_t frame = 0;
  uint32_t arm = 0;
};

class StructureReader {
 public:
  StructureReader(ReaderState& state, const FunctionOutline& outline, FunctionId function)
      : state_(state),
        module_(state.module),
        b_(state.builder),
        function_(function),
        graph_(state, outline),
        lifter_(state),
        phis_(state, graph_, lifter_),
        claims_(graph_.size()) {
    frames_.reserve(std::min<size_t>(graph_.size(), kUsualDepth));
    frames_.emplace_back();
  }

  void Read() {
    b_.AtEnd(module_[function_].body);
    phis_.ArriveFrom(0, 0);
    next_ = 0;
    while (state_.ok() && (next_ || frames_.size() > 1)) {
      if (next_) {
        ReadBlock(*std::exchange(next_, std::nullopt));
      } else {
        Advance();
      }
    }
  }

 private:
  Frame& top() { return frames_.back(); }
  uint32_t top_index() const { return static_cast<uint32_t>(frames_.size() - 1); }

  void Unstructured(BlockIndex from, BlockIndex to, std::string_view why) {
    state_.Fail(graph_.TerminatorOf(from),
                "control flow is not structured: the branch from %{} to %{} {}",
                graph_.LabelOf(from), graph_.LabelOf(to), why);
  }

  // --- Blocks.

  void ReadBlock(BlockIndex block) {
    claims_[block] = {Claim::kRead};
    const BasicBlock& outline = graph_[block];
    const uint32_t end = outline.merge != 0 ? outline.merge : outline.terminator;
    const uint32_t merge_opcode = outline.merge != 0 ? state_.binary.At(end).opcode() : 0;
    ReadLines(outline.label, phis_.rest());
    if (merge_opcode == SpvOpLoopMerge) {
      OpenLoop(block);
    } else {
      phis_.Open();
    }
    for (const Instruction inst : Instructions(state_.binary.Between(phis_.rest(), end))) {
      if (state_.ok()) lifter_.Read(inst);
    }
    if (state_.ok()) ReadTerminator(block, merge_opcode);
  }

  // Reads just the OpLines among these instructions.
  void ReadLines(uint32_t begin, uint32_t end) {
    for (const Instruction inst : Instructions(state_.binary.Between(begin, end))) {
      if (inst.opcode() == SpvOpLabel) state_.SetLine(0, {});
      lifter_.ReadLine(inst);
    }
  }

  void ReadTerminator(BlockIndex block, uint32_t merge_opcode) {
    const Instruction inst = graph_.TerminatorOf(block);
    const uint32_t opcode = inst.opcode();
    const bool selects = merge_opcode == SpvOpSelectionMerge;
    if (opcode == SpvOpBranchConditional) return ReadConditional(block, merge_opcode);
    if (opcode == SpvOpSwitch && selects) return OpenSwitch(block);
    if (opcode == SpvOpBranch && !selects) return Branch(block, graph_.Find(inst, inst[1]));
    if (opcode == SpvOpSwitch || merge_opcode != 0) {
      return state_.Fail(inst,
                         "control flow is not structured: {} has no fitting merge instruction",
                         OpcodeName(opcode));
    }
    if (opcode == SpvOpUnreachable) {
      b_.Unreachable();
    } else if (top().in_continuing) {
      state_.Fail(inst, "control flow is not structured: {} leaves a continue construct",
                  OpcodeName(opcode));
    } else if (opcode == SpvOpReturn || opcode == SpvOpReturnValue) {
      ReadReturn(inst);
    } else {
      lifter_.ReadTerminate(inst);
    }
  }

  void ReadReturn(Instruction inst) {
    const ValueId value = inst.opcode() == SpvOpReturn ? ValueId() : lifter_.Use(inst, inst[1]);
    if ((value ? module_.type_of(value) : kVoid) != module_[function_].return_type) {
      return state_.Fail(inst, "{} does not fit the function's type", OpcodeName(inst.opcode()));
    }
    b_.Emit(Op::kReturn, kVoid, Values(&value, value ? 1 : 0));
  }

  // --- Branches.

  bool IsBackEdge(BlockIndex to) const {
    const uint32_t loop = frames_.back().loop;
    return loop != 0 && frames_[loop].header == to;
  }
  bool IsFree(BlockIndex block) const { return claims_[block].role == Claim::kFree; }

  void Branch(BlockIndex from, BlockIndex to) {
    if (!state_.ok()) return;
    if (IsBackEdge(to)) return ReadBackEdge(from, {});
    if (!IsFree(to)) return Jump(from, to);
    Frame& frame = top();
    if (frame.kind == FrameKind::kIf && frame.arms.size() == 2 && graph_.CountEntries(to) > 1 &&
        frame.meeting.value_or(to) == to) {
      frame.meeting = to;
      return frame.meets.push_back({from, b_.Exit({module_, frame.control})});
    }
    phis_.ArriveFrom(from, to);
    next_ = to;
  }

  void Jump(BlockIndex from, BlockIndex to) {
    const Claim claim = claims_[to];
    if (claim.role == Claim::kRead) {
      return Unstructured(from, to, "leads to a block that is neither a merge nor a loop's header");
    }
    Frame& frame = frames_[claim.frame];
    uint32_t innermost = top().breakable;
    if (frame.kind == FrameKind::kIf) innermost = top_index();
    if (frame.kind == FrameKind::kLoop) innermost = top().loop;
    if (claim.role == Claim::kCase) {
      if (claim.frame + 1 != top_index() || top().kind != FrameKind::kLink ||
          top().merge.value_or(to) != to) {
        return Unstructured(from, to, "is not a case's one way of falling through");
      }
      top().merge = to;
      top().exits.push_back({from, b_.Exit({module_, top().control}, {b_.Bool(true)})});
    } else if (claim.frame != innermost) {
      Unstructured(from, to, "leaves more constructs than it may");
    } else if (frame.continuing_started) {
      Unstructured(from, to, "leaves a continue construct before its back edge");
    } else if (claim.role == Claim::kContinue) {
      frame.continues.push_back({from, b_.Continue({module_, frame.control})});
    } else {
      frame.exits.push_back({from, b_.Exit({module_, frame.control})});
    }
  }

  void ReadConditional(BlockIndex block, uint32_t merge_opcode) {
    const Instruction inst = graph_.TerminatorOf(block);
    const ValueId condition = lifter_.Use(inst, inst[1]);
    const BlockIndex yes = graph_.Find(inst, inst[2]);
    const BlockIndex no = graph_.Find(inst, inst[3]);
    if (module_.type_of(condition) != kBool) {
      return state_.Fail(inst, "the condition %{} is not a bool", inst[1]);
    }
    if (merge_opcode == SpvOpSelectionMerge) {
      // One block cannot be read twice, so where the arms are the same, only the first is taken.
      OpenSelection(FrameKind::kIf, b_.If(yes == no ? b_.Bool(true) : condition).id(), block);
      top().arms = {yes};
      if (yes != no) return top().arms.push_back(no);
      return b_.In(module_.blocks(top().control)[1], [&] { b_.Unreachable(); });
    }
    if (yes == no) return Branch(block, yes);
    if (IsBackEdge(yes) || IsBackEdge(no)) {
      const BlockIndex out = IsBackEdge(yes) ? no : yes;
      if (out != frames_[top().loop].merge)
        return Unstructured(block, out, "is beside a back edge");
      return ReadBackEdge(block, out == yes ? condition : b_.Not(condition));
    }
    if (IsFree(yes) && IsFree(no)) return Unstructured(block, no, "has no merge instruction");
    const IfView branch = b_.If(condition);
    for (const auto& [arm, to] :
         {std::pair(branch.true_block(), yes), {branch.false_block(), no}}) {
      b_.In(arm, [&, to = to] { IsFree(to) ? void(b_.Exit(branch)) : Jump(block, to); });
    }
    if (IsFree(yes) || IsFree(no)) return Branch(block, IsFree(yes) ? yes : no);
    b_.Unreachable();
  }

  // --- Constructs.

  Frame& Push(FrameKind kind, InstId control, BlockIndex header) {
    const Frame& outer = top();
    const auto index = static_cast<uint32_t>(frames_.size());
    const bool is_if = kind == FrameKind::kIf || kind == FrameKind::kLink;
    Frame frame = {.kind = kind,
                   .control = control,
                   .header = header,
                   .in_continuing = outer.in_continuing,
                   .depth = outer.depth + (kind == FrameKind::kLink ? 0 : 1),
                   .loop = kind == FrameKind::kLoop ? index : outer.loop,
                   .breakable = is_if ? outer.breakable : index};
    return frames_.emplace_back(std::move(frame));
  }

  BlockIndex ClaimBlock(Instruction merge, uint32_t label, Claim::Role role) {
    const BlockIndex block = graph_.Find(merge, label);
    if (!IsFree(block)) {
      state_.Fail(merge, "control flow is not structured: %{} belongs to another construct", label);
    }
    claims_[block] = {role, top_index()};
    return block;
  }

  // For the frame on top: reads its merge instruction, whose control mask is word `mask`.
  void ReadMerge(uint32_t mask) {
    Frame& frame = top();
    const Instruction merge = state_.binary.At(graph_[frame.header].merge);
    if (frame.depth > kMaxConstructDepth) {
      state_.Fail(merge, "constructs nest deeper than the limit of {}", kMaxConstructDepth);
    }
    frame.merge = ClaimBlock(merge, merge[1], Claim::kMerge);
    if (merge[mask] == 0) return;
    const uint32_t origin = graph_.LabelOf(frame.header);
    module_.SetOrigin(frame.control, origin);
    state_.context.controls[origin].assign(merge.From(mask).begin(), merge.From(mask).end());
  }

  void OpenSelection(FrameKind kind, InstId control, BlockIndex header) {
    Push(kind, control, header);
    ReadMerge(2);
  }

  // The block being read has ended, so the innermost construct moves on.
  void Advance() {
    Frame& frame = top();
    if (frame.kind == FrameKind::kLink) return CloseLink();
    if (frame.kind == FrameKind::kLoop && !frame.continuing_started) return StartContinuing();
    if (frame.arms_started == frame.arms.size()) return frame.meeting ? GoOnFromMeeting() : Close();
    if (frame.kind == FrameKind::kChain) return StartChainHead();
    state_.SetLine(0, {});
    b_.AtEnd(module_.blocks(frame.control)[frame.arms_started]);
    const BlockIndex to = frame.arms[frame.arms_started++];
    Branch(frame.header, to);
  }

  // Ends the selection's first `if`, and makes the frame that of the second.
  void GoOnFromMeeting() {
    Frame& frame = top();
    const InstId first = frame.control;
    const EdgeList early = std::exchange(frame.exits, {});
    const EdgeList meets = std::exchange(frame.meets, {});
    next_ = std::exchange(frame.meeting, std::nullopt);
    frame.arms.clear();
    frame.arms_started = 0;

    ValueId has_met = b_.Bool(true);
    if (!early.empty()) {
      has_met = module_.AddResult(first, kBool);
      for (const Edge& edge : meets) module_.AddOperand(edge.jump, b_.Bool(true));
      for (const Edge& edge : early) module_.AddOperand(edge.jump, b_.Bool(false));
    }
    b_.AtEnd(module_[first].block);
    const IfView second = b_.If(has_met);
    frame.control = second.id();
    b_.AtEnd(second.false_block());
    if (early.empty()) {
      b_.Unreachable();
    } else {
      frame.exits.push_back({.from = early[0].from,
                             .jump = b_.Exit(second),
                             .relayed = phis_.Relay(first, early, meets, *frame.merge)});
    }
    phis_.ArriveAlong({.relayed = phis_.Relay(first, meets, early, *next_)}, *next_);
    b_.AtEnd(second.true_block());
  }

  void Close() {
    const Frame frame = std::move(top());
    frames_.pop_back();
    b_.AtEnd(module_[frame.control].block);
    claims_[*frame.merge] = {Claim::kRead};
    if (frame.exits.empty()) {
      b_.Unreachable();
    } else {
      phis_.ArriveAfter(frame.control, frame.exits, *frame.merge);
      next_ = frame.merge;
    }
  }

  // --- Loops.

  void OpenLoop(BlockIndex header) {
    // The loop's own line is the one in force at its merge instruction.
    const Instruction merge = state_.binary.At(graph_[header].merge);
    ReadLines(graph_[header].label, graph_[header].merge);
    const LoopView loop = b_.Loop();
    ReadLines(graph_[header].label, phis_.rest());
    Push(FrameKind::kLoop, loop.id(), header);
    ReadMerge(3);
    const bool is_own_target = merge[2] == graph_.LabelOf(header);
    top().continue_target = is_own_target ? header : ClaimBlock(merge, merge[2], Claim::kContinue);
    phis_.OpenLoop(loop);
  }

  void EnterContinuing(Frame& frame) {
    frame.continuing_started = frame.in_continuing = true;
    b_.AtEnd(LoopView(module_, frame.control).continuing());
  }

  void StartContinuing() {
    Frame& frame = top();
    const LoopView loop(module_, frame.control);
    EnterContinuing(frame);
    claims_[frame.continue_target] = {Claim::kRead};
    if (!frame.continues.empty()) {
      phis_.ArriveIn(loop.continuing(), frame.continues, frame.continue_target);
      next_ = frame.continue_target;
      return;
    }
    // It cannot run, so what it gives does not matter.
    const InstId jump = b_.NextIteration(loop);
    for (size_t at = 0; at < module_.params(loop.body()).size(); ++at) {
      module_.AddOperand(jump, module_.params(loop.body())[at]);
    }
  }

  // `stop` is the condition on which the loop is left instead, if there is one.
  void ReadBackEdge(BlockIndex from, ValueId stop) {
    Frame& frame = frames_[top().loop];
    const LoopView loop(module_, frame.control);
    const bool is_own_target = frame.continue_target == frame.header;
    if (top().loop != top_index() || !(frame.continuing_started || is_own_target)) {
      return Unstructured(from, frame.header, "goes back, but does not end a continue construct");
    }
    if (is_own_target) {
      b_.Continue(loop);
      EnterContinuing(frame);
    }
    const Edge edge = {from, stop ? b_.BreakIf(loop, stop) : b_.NextIteration(loop)};
    phis_.CloseLoop(edge, frame.header);
    if (stop) frame.exits.push_back(edge);
  }

  // --- Switches.

  bool IsFallenInto(BlockIndex block) {
    const Claim claim = claims_[block];
    const bool is_case = claim.role == Claim::kFree || claim.role == Claim::kCase;
    return is_case && graph_.CountEntries(block) > 1;
  }

  void OpenSwitch(BlockIndex header) {
    const Instruction inst = graph_.TerminatorOf(header);
    const ValueId selector = lifter_.Use(inst, inst[1]);
    if (module_.type_info(selector).kind != TypeKind::kInt) {
      return state_.Fail(inst, "the selector %{} is not an integer", inst[1]);
    }
    const std::vector<Case> cases = graph_.CasesOf(inst, module_.type_of(selector));
    const uint32_t merge = state_.binary.At(graph_[header].merge)[1];
    bool falls = false;
    for (const Case& one : cases) {
      falls |= graph_.LabelOf(one.target) != merge && IsFallenInto(one.target);
    }
    if (falls) {
      const SwitchView outer = b_.Switch(b_.U32(0), 1);
      module_.SetSelectors(outer.blocks()[0], std::array{ValueId()});
      OpenSelection(FrameKind::kChain, outer.id(), header);
      b_.AtEnd(outer.blocks()[0]);
    }
    const SwitchView choice = b_.Switch(selector, static_cast<uint32_t>(cases.size()));
    if (!falls) OpenSelection(FrameKind::kSwitch, choice.id(), header);
    if (falls) top().chosen_arm = module_.AddResult(choice.id(), kU32);
    for (uint32_t arm = 0; arm < cases.size(); ++arm) {
      const BlockIndex target = cases[arm].target;
      module_.SetSelectors(choice.blocks()[arm], cases[arm].selectors);
      top().arms.push_back(target);
      if (!falls) continue;
      b_.In(choice.blocks()[arm], [&] { b_.Exit(choice, {b_.U32(arm)}); });
      if (IsFree(target)) claims_[target] = {Claim::kCase, top_index(), arm};
    }
  }

  // Opens the `if` for the chain's next case. The last case needs none.
  void OpenLink(ValueId taken) {
    const BlockIndex header = top().header;
    if (++top().arms_started == top().arms.size()) return;
    const IfView link = b_.If(taken);
    Push(FrameKind::kLink, link.id(), header);
    b_.AtEnd(link.true_block());
  }

  void StartChainHead() {
    Frame& chain = top();
    const auto is_head = [&](BlockIndex block) {
      return claims_[block].role != Claim::kRead && !IsFallenInto(block);
    };
    while (chain.next_head < chain.arms.size() && !is_head(chain.arms[chain.next_head])) {
      ++chain.next_head;
    }
    if (chain.next_head == chain.arms.size()) {
      return state_.Fail(graph_.TerminatorOf(chain.header),
                         "control flow is not structured: a case is entered from elsewhere");
    }
    const uint32_t arm = chain.next_head++;
    const BlockIndex header = chain.header;
    const BlockIndex to = chain.arms[arm];
    if (claims_[to].role == Claim::kCase && claims_[to].frame == top_index()) claims_[to] = {};
    OpenLink(b_.Equal(chain.chosen_arm, b_.U32(arm)));
    Branch(header, to);
  }

  void CloseLink() {
    Frame link = std::move(top());
    frames_.pop_back();
    const IfView branch(module_, link.control);
    b_.AtEnd(branch.false_block());
    if (!link.merge) {
      b_.Exit(branch);
      return b_.AtEnd(module_[link.control].block);
    }
    const ValueId chosen = b_.Equal(top().chosen_arm, b_.U32(claims_[*link.merge].arm));
    link.exits.push_back({link.header, b_.Exit(branch, {chosen})});
    b_.AtEnd(module_[link.control].block);
    const ValueId taken = module_.AddResult(link.control, kBool);
    phis_.ArriveAfter(link.control, link.exits, *link.merge);
    OpenLink(taken);
    next_ = link.merge;
  }

  ReaderState& state_;
  Module& module_;
  Builder& b_;
  const FunctionId function_;
  FlowGraph graph_;
  Lifter lifter_;
  Phis phis_;
  std::vector<Claim> claims_;
  std::vector<Frame> frames_;
  std::optional<BlockIndex> next_;  // The block to read, once it has been arrived at.
};

}  // namespace

void ReadStructure(ReaderState& state, const FunctionOutline& outline, FunctionId function) {
  StructureReader(state, outline, function).Read();
}

}  // namespace loopguard::spirv
