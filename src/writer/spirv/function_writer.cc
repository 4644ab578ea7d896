#include "src/writer/spirv/function_writer.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"

namespace loopguard::spirv {
namespace {

// A block that jumps lead to.
struct Join {
  uint32_t label = 0;
  Words edges = {};  // For each jump: the block that it leaves, then the ids of its arguments.
};

// A control instruction that is being written.
struct Construct {
  InstId control;
  uint32_t first_label = 0;  // Its blocks have consecutive labels. A loop's first is its header.
  Join merge = {};
  Join continuing = {};
  size_t header_phis = 0;  // Where a loop's phis stand in the code, and their first values.
  Words entry = {};
  bool in_continuing = false;  // Of this loop or of one around it.
  size_t innermost_loop = 0;   // These two are places in the stack.
  size_t innermost_breakable = 0;
};

constexpr size_t kHeaderPhiWords = 7;

// `control` without the promises that a loop breaks once some of its trips have been copied out.
Words WithoutTripPromises(const Words& control) {
  constexpr uint32_t kPromises =
      SpvLoopControlMinIterationsMask | SpvLoopControlIterationMultipleMask;
  constexpr uint32_t kWithParameter =
      kPromises | SpvLoopControlDependencyLengthMask | SpvLoopControlMaxIterationsMask;
  Words kept = control;
  for (const uint32_t bit :
       {SpvLoopControlIterationMultipleMask, SpvLoopControlMinIterationsMask}) {
    const size_t at = 1 + std::popcount(kept[0] & kWithParameter & (bit - 1));
    if ((kept[0] & bit) != 0 && at < kept.size()) kept.erase(kept.begin() + at);
  }
  kept[0] &= ~kPromises;
  return kept;
}

class FunctionWriter : public Visitor {
 public:
  FunctionWriter(WriterState& state, FunctionId function)
      : module_(state.module),
        context_(state.context),
        declarations_(state.declarations),
        ids_(state.ids),
        writer_(state.instructions),
        code_(state.instructions.code()),
        function_(function) {}

  void Write(WordSpan original, Words& out) {
    writer_.Start(function_);
    WriteSignature(original, out);
    label_ = context_.NewId();
    Append(out, SpvOpLabel, {label_});
    open_.push_back({});
    Walk(module_, module_[function_].body, *this);
    Append(code_, SpvOpFunctionEnd);
    out.insert(out.end(), writer_.variables().begin(), writer_.variables().end());
    out.insert(out.end(), code_.begin(), code_.end());
  }

  void EnterBlock(BlockId block) {
    const InstId control = module_[block].parent;
    if (!control || control == bare_if_) return;
    const uint32_t index = block.index - module_.blocks(control)[0].index;
    if (module_.op(control) != Op::kLoop) return StartBlock(open_.back().first_label + index);
    const LoopView loop(module_, control);
    if (block == loop.body()) WriteLoopHeader(loop);
    if (block == loop.continuing()) {
      open_.back().in_continuing = true;
      StartJoin(open_.back().continuing, module_.params(block));
    }
  }

  void Visit(InstId inst) {
    if (bare_if_ || label_ == 0) return;
    const Op op = module_.op(inst);
    if (op != Op::kVar && op != Op::kLoop) WriteLine(inst);
    switch (op) {
      case Op::kIf: return WriteIf({module_, inst});
      case Op::kSwitch: return WriteSwitch({module_, inst});
      case Op::kLoop: return OpenLoop(inst);
      case Op::kExitIf:
      case Op::kExitSwitch:
      case Op::kExitLoop:
      case Op::kContinue: return EndBlock(SpvOpBranch, {Jump({module_, inst})});
      case Op::kNextIteration: return WriteNextIteration({module_, inst});
      case Op::kBreakIf: return WriteBreakIf({module_, inst});
      case Op::kReturn: return WriteReturn({module_, inst});
      case Op::kUnreachable: return WriteUnreachable(inst);
      case Op::kTerminate: return WriteKill(inst);
      default: return writer_.Write(inst);
    }
  }

  void LeaveControl(InstId control) {
    if (control == bare_if_) {
      bare_if_ = {};
      return;
    }
    StartJoin(open_.back().merge, module_.results(control));
    open_.pop_back();
  }

 private:
  void WriteSignature(WordSpan original, Words& out) {
    const Function& function = module_[function_];
    const Values params = module_.params(function.body);
    Words signature = {declarations_.Type(function.return_type)};
    for (const ValueId param : params) signature.push_back(writer_.TypeOf(param));
    if (original.empty()) {
      Append(out, SpvOpFunction,
             {signature[0], writer_.FunctionIdOf(function_), SpvFunctionControlMaskNone,
              declarations_.FunctionType(signature)});
    } else {
      const WordSpan first = Instruction(original.data()).words();
      out.insert(out.end(), first.begin(), first.end());
    }
    for (size_t at = 0; at < params.size(); ++at) {
      Append(out, SpvOpFunctionParameter, {signature[1 + at], ids_.Define(params[at])});
    }
  }

  // --- Blocks.

  void StartBlock(uint32_t label) {
    label_ = label;
    line_ = {};  // An OpLine ends with its block.
    Append(code_, SpvOpLabel, {label});
  }

  void EndBlock(uint32_t opcode, std::initializer_list<uint32_t> head = {}, WordSpan tail = {}) {
    Append(code_, opcode, head, tail);
    label_ = 0;
  }

  void WriteLine(InstId inst) {
    const std::vector<FileRun>& files = context_.files;
    if (files.empty()) return;
    // The last run only marks where reading ended. Later instructions belong to the file at hand.
    if (inst < files.back().first) {
      const auto after = std::upper_bound(files.begin(), files.end(), inst,
                                          [](InstId id, FileRun run) { return id < run.first; });
      if (after != files.begin() && (after - 1)->file != 0) file_ = (after - 1)->file;
    }
    const SourcePosition position = file_ == 0 ? SourcePosition() : module_.position(inst);
    const std::array line = {position.line == 0 ? 0 : file_, position.line, position.column};
    if (line == line_) return;
    line_ = line;
    if (position.line == 0) return Append(code_, SpvOpNoLine);
    Append(code_, SpvOpLine, {}, line);
  }

  // Starts the block of `join`, where each of `values` is a phi if it needs to be.
  void StartJoin(const Join& join, Values values) {
    StartBlock(join.label);
    const size_t stride = 1 + values.size();
    Words pairs;
    for (size_t index = 0; index < values.size(); ++index) {
      pairs.clear();
      bool differ = false;
      for (size_t edge = 0; edge < join.edges.size(); edge += stride) {
        pairs.insert(pairs.end(), {join.edges[edge + 1 + index], join.edges[edge]});
        differ |= pairs[pairs.size() - 2] != pairs[0];
      }
      const ValueId value = values[index];
      if (pairs.empty()) {
        Append(code_, SpvOpUndef, {writer_.TypeOf(value), ids_.Define(value)});
      } else if (differ || ids_.NeedsOwnId(value)) {
        Append(code_, SpvOpPhi, {writer_.TypeOf(value), ids_.Define(value)}, pairs);
      } else {
        ids_.Alias(value, pairs[0]);
      }
    }
  }

  // Records an edge from the current block, and returns where it leads.
  uint32_t AddEdge(Join& join, Values arguments) {
    join.edges.push_back(label_);
    for (const ValueId argument : arguments) join.edges.push_back(writer_.Use(argument));
    return join.label;
  }

  // The join of an exit or a `continue`. SPIR-V can leave only the innermost construct of a kind.
  Join& JoinOf(JumpView jump) {
    const Construct& top = open_.back();
    size_t place = top.innermost_loop;
    if (jump.op() == Op::kExitIf) place = open_.size() - 1;
    if (jump.op() == Op::kExitSwitch) place = top.innermost_breakable;
    if (open_[place].control != jump.target()) {
      writer_.Refuse("SPIR-V has no form for an exit from several selections at once");
      return stray_ = {};
    }
    return jump.op() == Op::kContinue ? open_[place].continuing : open_[place].merge;
  }

  uint32_t Jump(JumpView jump) { return AddEdge(JoinOf(jump), jump.arguments()); }

  // --- Selections.

  Construct& Open(InstId control) {
    const Construct& outer = open_.back();
    const Op op = module_.op(control);
    Construct construct = {
        .control = control,
        .first_label = context_.bound,
        .in_continuing = outer.in_continuing,
        .innermost_loop = op == Op::kLoop ? open_.size() : outer.innermost_loop,
        .innermost_breakable = op != Op::kIf ? open_.size() : outer.innermost_breakable};
    context_.bound += module_.blocks(control).size();
    construct.merge.label = context_.NewId();
    return open_.emplace_back(std::move(construct));
  }

  Words ControlOf(InstId control) const {
    const auto found = context_.controls.find(module_.origin(control));
    return found == context_.controls.end() ? Words{0} : found->second;
  }

  // Returns the label of the first block.
  uint32_t OpenSelection(InstId control) {
    const Construct& construct = Open(control);
    Append(code_, SpvOpSelectionMerge, {construct.merge.label}, ControlOf(control));
    return construct.first_label;
  }

  // Whether the `if` does nothing but jump, at least once beyond itself. That needs no merge, and
  // with one it could not leave an enclosing `if`.
  bool IsBare(IfView branch) const {
    const auto first = As<JumpView>(module_, module_[branch.true_block()].first);
    const auto second = As<JumpView>(module_, module_[branch.false_block()].first);
    if (!first || !second) return false;
    if (first->op() == second->op() && first->target() == second->target()) return false;
    if (first->target() == branch.id() || second->target() == branch.id()) return true;
    return Has(module_.op(module_[branch.id()].next), kTerminator);  // Which is then dead.
  }

  void WriteIf(IfView branch) {
    const uint32_t condition = writer_.Use(branch.condition());
    if (!IsBare(branch)) {
      const uint32_t first = OpenSelection(branch.id());
      return EndBlock(SpvOpBranchConditional, {condition, first, first + 1});
    }
    Join next;
    const auto target = [&](BlockId block) {
      const JumpView jump(module_, module_[block].first);
      if (jump.target() != branch.id()) return Jump(jump);
      next.label = context_.NewId();
      return AddEdge(next, jump.arguments());
    };
    EndBlock(SpvOpBranchConditional,
             {condition, target(branch.true_block()), target(branch.false_block())});
    if (next.label != 0) StartJoin(next, branch.results());
    bare_if_ = branch.id();
  }

  void WriteSwitch(SwitchView choice) {
    const uint32_t selector = writer_.Use(choice.selector());
    const bool wide = module_.type_info(choice.selector()).bits == 64;
    uint32_t label = OpenSelection(choice.id());
    uint32_t default_label = 0;
    Words cases;
    for (const BlockId block : choice.blocks()) {
      for (const ValueId value : module_.selectors(block)) {
        if (!value) {
          default_label = label;
          continue;
        }
        const auto literal = static_cast<uint64_t>(module_.int_value(value));
        cases.push_back(static_cast<uint32_t>(literal));
        if (wide) cases.push_back(static_cast<uint32_t>(literal >> 32));
        cases.push_back(label);
      }
      ++label;
    }
    EndBlock(SpvOpSwitch, {selector, default_label}, cases);
  }

  // --- Loops.

  void OpenLoop(InstId loop) {
    Construct& construct = Open(loop);
    construct.continuing.label = construct.first_label + 2;
  }

  // Whether a pass has copied any of the function's instructions.
  bool HasCopies() {
    if (!counted_origins_) {
      counted_origins_ = true;
      absl::flat_hash_set<uint32_t> seen;
      ForEachInst(module_, module_[function_].body, [&](InstId inst) {
        const uint32_t origin = module_.origin(inst);
        has_copies_ |= origin != 0 && origin != kImpliedCast && !seen.insert(origin).second;
      });
    }
    return has_copies_;
  }

  void WriteLoopHeader(LoopView loop) {
    Construct& construct = open_.back();
    StartBlock(construct.first_label);
    construct.header_phis = code_.size();
    const Values params = module_.params(loop.body());
    construct.entry.resize(1 + params.size());
    for (size_t at = 0; at < params.size(); ++at) {
      // The back edge fills in the last two words.
      Append(code_, SpvOpPhi,
             {writer_.TypeOf(params[at]), ids_.Define(params[at]), construct.entry[1 + at],
              construct.entry[0], 0, 0});
    }
    WriteLine(loop.id());
    Words control = ControlOf(loop.id());
    if (control.size() > 1 && HasCopies()) control = WithoutTripPromises(control);
    Append(code_, SpvOpLoopMerge, {construct.merge.label, construct.continuing.label}, control);
    EndBlock(SpvOpBranch, {construct.first_label + 1});
    StartBlock(construct.first_label + 1);
  }

  // Returns the label of the header.
  uint32_t AddBackEdge(WordSpan values) {
    const Construct& loop = open_.back();
    size_t end = loop.header_phis;
    for (const uint32_t value : values) {
      end += kHeaderPhiWords;
      code_[end - 2] = value;
      code_[end - 1] = label_;
    }
    return loop.first_label;
  }

  Words UseAll(Values values) {
    Words ids;
    for (const ValueId value : values) ids.push_back(writer_.Use(value));
    return ids;
  }

  void WriteNextIteration(JumpView jump) {
    const Words values = UseAll(jump.arguments());
    if (module_[jump.id()].block == LoopView(module_, jump.target()).continuing()) {
      return EndBlock(SpvOpBranch, {AddBackEdge(values)});
    }
    Construct& loop = open_.back();
    loop.entry = {label_};
    loop.entry.insert(loop.entry.end(), values.begin(), values.end());
    EndBlock(SpvOpBranch, {loop.first_label});
  }

  void WriteBreakIf(BreakIfView jump) {
    const uint32_t merge = AddEdge(open_.back().merge, jump.exit_arguments());
    const uint32_t header = AddBackEdge(UseAll(jump.next_arguments()));
    EndBlock(SpvOpBranchConditional, {writer_.Use(jump.condition()), merge, header});
  }

  // --- Leaving the function.

  void WriteReturn(ReturnView ret) {
    if (open_.back().in_continuing) {
      return writer_.Refuse("SPIR-V has no form for a return from a continue construct");
    }
    if (!ret.value()) return EndBlock(SpvOpReturn);
    EndBlock(SpvOpReturnValue, {writer_.Use(ret.value())});
  }

  void WriteKill(InstId kill) {
    if (!open_.back().in_continuing) return writer_.Write(kill);
    writer_.Refuse("SPIR-V has no form for 'terminate_invocation' in a continuing block");
  }

  Words Undefs(Values like) {
    Words ids;
    for (const ValueId value : like) ids.push_back(declarations_.Undef(module_.type_of(value)));
    return ids;
  }

  // Every path through a continue construct must lead to its back edge, even one never taken.
  void WriteUnreachable(InstId inst) {
    Construct& construct = open_.back();
    if (!construct.in_continuing) return EndBlock(SpvOpUnreachable);
    if (module_.op(construct.control) == Op::kLoop) {
      const LoopView loop(module_, construct.control);
      if (module_[inst].block == loop.continuing()) {
        return EndBlock(SpvOpBranch, {AddBackEdge(Undefs(module_.params(loop.body())))});
      }
    }
    const Words values = Undefs(module_.results(construct.control));
    construct.merge.edges.push_back(label_);
    construct.merge.edges.insert(construct.merge.edges.end(), values.begin(), values.end());
    EndBlock(SpvOpBranch, {construct.merge.label});
  }

  const Module& module_;
  SpirvContext& context_;
  Declarations& declarations_;
  IdTable& ids_;
  InstructionWriter& writer_;
  Words& code_;
  const FunctionId function_;
  std::vector<Construct> open_;  // The first stands for the function.
  uint32_t label_ = 0;           // Of the block being written, or 0 after its terminator.
  InstId bare_if_;               // It has been written whole, and the walk is still inside it.
  Join stray_;
  uint32_t file_ = 0;
  std::array<uint32_t, 3> line_ = {};
  bool counted_origins_ = false;
  bool has_copies_ = false;
};

}  // namespace

absl::Status WriteFunction(WriterState& state, FunctionId function, WordSpan original, Words& out) {
  FunctionWriter(state, function).Write(original, out);
  return state.instructions.status();
}

}  // namespace loopguard::spirv
