// Writes the statements of a function's body.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"
#include "src/writer/wgsl/expressions.h"
#include "src/writer/wgsl/marks.h"

namespace loopguard::wgsl_writer {

// `diagnostic(severity, rule)`, for a directive or an attribute.
void WriteFilter(const DiagnosticFilter& filter, Output& out);

class StatementWriter {
 public:
  StatementWriter(const Module& module, const Plan& plan, Names& names,
                  ExpressionWriter& expressions, Output& out, Marks* marks);

  // A function's braces and statements. Their scope, which the parameters share, is already open.
  void Body(const Function& function);

 private:
  // The parts of `for (initializer; test; step)`, any of which may be missing.
  struct ForHead {
    bool usable = false;  // Otherwise the loop is written as `loop`.
    InstId initializer = {};
    InstId test = {};
    InstId step = {};
  };
  // A control instruction that is being written. The methods that open or close a block return the
  // instruction to go on with.
  struct Frame {
    InstId control;
    InstId resume;  // What follows the statement, which an `else if` shares with its chain.
    BlockId block = {};
    bool has_else = false;
    bool has_own_scope = false;
    ForHead head = {};
  };

  InstId Statements(InstId inst);
  InstId Open(InstId control);
  void Simple(InstId inst);
  void Declaration(ValueId value, bool is_variable, ValueId initializer);
  void Assignment(InstId inst);
  void Evaluation(InstId inst);
  void Terminator(InstId inst);
  InstId Advance();

  InstId OpenIf(Frame frame);
  InstId OpenShortCircuit(Frame frame, const ShortCircuit& logical);
  InstId AfterIfBlock(Frame frame);
  InstId ElseIf(BlockId block) const;
  InstId OpenSwitch(Frame frame);
  InstId OpenCase(Frame frame, BlockId block);
  InstId AfterCase(Frame frame);
  InstId OpenLoop(Frame frame);
  ForHead HeadOf(const LoopView& loop) const;
  InstId OpenLoopBody(Frame frame);
  InstId AfterLoopBlock(Frame frame);

  InstId Enter(const Frame& frame, BlockId block);
  void OpenBrace();
  void CloseBrace();
  Output& Line() { return out_.Indent(indent_); }
  void MarkHere(InstId inst, BlockId block = {}) {
    if (marks_ != nullptr) AddMark(inst, block);
  }
  [[gnu::noinline]] void AddMark(InstId inst, BlockId block);

  InstId First(BlockId block) const { return plan_.NextStatement(module_[block].first); }
  InstId After(InstId inst) const { return plan_.NextStatement(module_[inst].next); }
  bool IsSilent(InstId terminator) const;
  bool IsDead(InstId terminator) const;
  bool IsEmpty(BlockId block) const { return IsSilent(First(block)); }
  bool IsDeclaration(InstId inst) const;
  bool IsExitTest(InstId inst) const;
  // Few modules have any filter on a statement.
  std::span<const ScopedFilter* const> FiltersOf(InstId control, BlockId block = {}) const {
    return filters_.empty() ? std::span<const ScopedFilter* const>() : FindFilters(control, block);
  }
  void Filters(InstId control, BlockId block = {}) {
    if (!filters_.empty()) WriteFilters(control, block);
  }
  std::span<const ScopedFilter* const> FindFilters(InstId control, BlockId block) const;
  void WriteFilters(InstId control, BlockId block);

  const Module& module_;
  const Plan& plan_;
  Names& names_;
  ExpressionWriter& expressions_;
  Output& out_;
  Marks* const marks_;                        // Mostly null.
  std::vector<const ScopedFilter*> filters_;  // Sorted by scope.
  std::vector<Frame> frames_;
  size_t indent_ = 1;
};

}  // namespace loopguard::wgsl_writer
