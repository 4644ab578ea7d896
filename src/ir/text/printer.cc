#include "src/ir/text/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "loopguard/ir/views.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/text/excerpt.h"
#include "src/ir/text/term_printer.h"
#include "src/ir/types/unknown.h"
#include "src/support/escape.h"

namespace loopguard::text {
namespace {

// Without a cap, a chain of `else if`s would print in quadratic space.
constexpr uint32_t kMaxIndentLevels = 32;
constexpr size_t kTypicalLineBytes = 40;

size_t IndentOf(size_t depth) { return 2 * std::min<size_t>(depth, kMaxIndentLevels); }

class Printer {
 public:
  Printer(const Module& module, InstId marked, size_t limit)
      : module_(module),
        terms_(module, limit),
        limit_(limit),
        marked_(marked),
        printed_(module.inst_bound()),
        control_numbers_(module.inst_bound()),
        block_numbers_(module.block_bound()),
        continued_(module.inst_bound()) {}

  std::string Print() {
    out_.reserve(std::min(IndexModule(), 2 * limit_));
    PrintDirectives();
    for (const TypeId type : module_.types().all()) {
      IsUnknown(module_.types()[type].kind) ? PrintUnknownType(type) : PrintStruct(type);
    }
    const size_t code_start = out_.size();
    if (module_[Module::root()].first) {
      PrintTree(Module::root());
      out_ += '\n';
    }
    for (const FunctionId function : module_.functions()) PrintFunction(function);
    if (IsFull() || terms_.constants().empty()) return std::move(out_);
    out_.insert(code_start, terms_.constants() + "\n");
    if (mark_ != std::string::npos) mark_ += terms_.constants().size() + 1;
    return std::move(out_);
  }

  // If so, the text stops short.
  bool IsFull() { return terms_.IsFull(out_); }
  // An offset in the marked line, or npos.
  size_t mark() const { return mark_; }

 private:
  // What is left to print of an open block or control instruction.
  struct Frame {
    InstId control;  // None if this is a block.
    InstId next_inst;
    uint32_t next_block = 0;
  };

  bool Exists(InstId inst) const {
    return inst && inst.index < module_.inst_bound() &&
           static_cast<uint32_t>(module_.op(inst)) < kOpCount &&
           ModuleInternals::HasOperands(module_, module_[inst]);
  }
  bool IsControl(InstId inst) const {
    if (!Exists(inst) || !Has(module_.op(inst), kControl)) return false;
    if (!ModuleInternals::HasControl(module_, module_[inst].aux)) return false;
    const IdRange<BlockId> blocks = module_.blocks(inst);
    return module_[blocks[0]].parent == inst;
  }
  // A block's parameters or selectors.
  Values ListOf(BlockId block) const {
    const bool intact = ModuleInternals::HasList(module_, module_[block].list);
    return intact ? module_.selectors(block) : Values();
  }
  bool IsLoop(InstId inst) const {
    return IsControl(inst) && module_.op(inst) == Op::kLoop && module_.blocks(inst).size() == 3;
  }

  // Returns an estimate of the size of the text, so that a large one is not copied as it grows.
  size_t IndexModule() {
    for (const ScopedFilter& scoped : module_.scoped_filters()) {
      std::string& text =
          scoped.block ? block_filters_[scoped.block] : control_filters_[scoped.control];
      text += " @" + SpellFilter(scoped.filter);
    }
    // Only what stands in a function counts, since a removed `continue` is not printed.
    std::vector<std::pair<BlockId, size_t>> pending;  // With their depths.
    for (const FunctionId id : module_.functions()) pending.emplace_back(module_[id].body, 2);
    IdMap<InstId, uint8_t> seen(module_.inst_bound());
    size_t bytes = 0;
    while (!pending.empty()) {
      const auto [block, depth] = pending.back();
      pending.pop_back();
      const size_t line_bytes = IndentOf(depth) + kTypicalLineBytes;
      bytes += 2 * line_bytes;
      if (!block_numbers_.contains(block)) continue;
      for (InstId inst = module_[block].first; Exists(inst) && !seen[inst];
           inst = module_[inst].next) {
        seen[inst] = 1;
        bytes += line_bytes;
        const InstId target(module_[inst].aux);
        if (module_.op(inst) == Op::kContinue && Exists(target)) continued_[target] = 1;
        if (!IsControl(inst)) continue;
        for (const BlockId nested : module_.blocks(inst)) pending.emplace_back(nested, depth + 2);
      }
    }
    return bytes;
  }

  // --- Lines.

  void Indent(size_t depth) { out_.append(IndentOf(depth), ' '); }

  void Note(std::string_view note) {
    comment_ += comment_.empty() ? "  # " : ", ";
    comment_ += note;
  }

  void NoteName(std::string_view sigil, std::string_view label, std::string_view name) {
    if (label != name) Note(fmt::format("{}{}: {}", sigil, label, Quote(name)));
  }

  void EndLine() {
    out_ += comment_;
    out_ += '\n';
    comment_.clear();
  }

  void AppendEach(std::string_view before, const std::vector<std::string>& list) {
    for (const std::string& item : list) (out_ += before) += item;
  }

  void AppendBracketed(const std::vector<std::string>& list) {
    if (!list.empty()) absl::StrAppend(&out_, " [", absl::StrJoin(list, ", "), "]");
  }

  void AppendValues(Values values) {
    for (size_t at = 0; at < values.size(); ++at) {
      if (at != 0) out_ += ", ";
      terms_.AppendValue(out_, values[at]);
    }
  }

  std::vector<std::string> AttributesOf(ValueId value) const {
    const Op op = module_.op(value);
    if (op != Op::kVar && op != Op::kOverride && op != Op::kParam) return {};
    if (!ModuleInternals::HasAttributes(module_, module_[value].aux)) return {"@<invalid>"};
    return SpellAttributes(module_.attributes(value), op == Op::kParam);
  }

  void Declare(ValueId value) {
    if (IsFull()) return;
    if (value == marked_) mark_ = out_.size();
    const std::string label = terms_.Label(value);
    ((out_ += '%') += label) += ':';
    if (!Exists(value)) return;
    out_ += terms_.TypeName(module_.type_of(value));
    if (!module_.name(value).empty()) NoteName("%", label, module_.name(value));
  }

  // Parameters or results.
  void DeclareAll(Values values) {
    for (size_t at = 0; at < values.size(); ++at) {
      if (at != 0) out_ += ", ";
      Declare(values[at]);
      if (!Exists(values[at])) continue;
      std::vector<std::string> list = AttributesOf(values[at]);
      for (std::string& flag : SpellFlags(module_[values[at]].flags)) list.push_back(flag);
      AppendBracketed(list);
    }
  }

  std::string BlockLabel(BlockId block) {
    if (block_numbers_[block] == 0) block_numbers_[block] = ++block_count_;
    return fmt::format("$B{}", block_numbers_[block]);
  }

  std::string ControlLabel(InstId control) {
    if (!IsControl(control)) return "<invalid>";
    const Op op = module_.op(control);
    uint32_t& count = op == Op::kIf ? if_count_ : (op == Op::kLoop ? loop_count_ : switch_count_);
    if (control_numbers_[control] == 0) control_numbers_[control] = ++count;
    return fmt::format("{}_{}", Spelling(op), control_numbers_[control]);
  }

  // --- Declarations.

  void PrintDirectives() {
    if (module_.dialect() == Dialect::kSpirv) out_ += "dialect spirv\n";
    const Directives& directives = module_.directives();
    for (const std::string& name : directives.enables) {
      out_ += fmt::format("enable {}\n", EscapeForTerminal(name));
    }
    for (const std::string& name : directives.requirements) {
      out_ += fmt::format("requires {}\n", EscapeForTerminal(name));
    }
    for (const DiagnosticFilter& filter : directives.filters) out_ += SpellFilter(filter) + "\n";
    if (!out_.empty()) out_ += '\n';
  }

  void PrintUnknownType(TypeId id) {
    if (IsFull()) return;
    const Type& type = module_.types()[id];
    out_ += terms_.TypeName(id) + " = unknown ";
    for (const auto& [kind, word] : kUnknownKinds) {
      if (kind == type.kind) out_ += word;
    }
    out_ += " " + terms_.Spell(module_.types().unknown_name(id));
    if (type.element) out_ += " of " + terms_.TypeName(type.element);
    out_ += "\n\n";
  }

  void PrintStruct(TypeId type) {
    const Types& types = module_.types();
    if (types[type].kind != TypeKind::kStruct || types.layout(type).abstract) return;
    out_ +=
        fmt::format("{} = struct @align({}) {{", terms_.TypeName(type), types.layout(type).align);
    NoteName("", terms_.TypeName(type), types.structure(type).name);
    EndLine();
    LabelSet labels;
    for (const Member& member : types.structure(type).members) {
      if (IsFull()) break;
      const std::string label = labels.Add(member.name);
      out_ +=
          fmt::format("  {}:{} @offset({})", label, terms_.TypeName(member.type), member.offset);
      if (member.align != 0) out_ += fmt::format(", @align({})", member.align);
      if (member.size != 0) out_ += fmt::format(", @size({})", member.size);
      AppendEach(", ", SpellAttributes(member.attributes, false));
      NoteName("", label, member.name);
      EndLine();
    }
    out_ += "}\n\n";
  }

  void PrintFunction(FunctionId id) {
    if (IsFull()) return;
    const Function& function = module_[id];
    out_ += fmt::format("%{} = ", terms_.Label(id));
    if (!function.name.empty()) NoteName("%", terms_.Label(id), function.name);
    if (function.stage != Stage::kNone) out_ += fmt::format("@{} ", Spelling(function.stage));
    const auto sizes = [&](std::string_view attribute, Values values) {
      while (!values.empty() && !values.back()) values = values.first(values.size() - 1);
      if (values.empty()) return;
      out_ += fmt::format("@{}(", attribute);
      AppendValues(values);
      out_ += ") ";
    };
    sizes("workgroup_size", function.workgroup_size);
    sizes("subgroup_size", {&function.subgroup_size, 1});
    for (const UnknownName& name : function.unknown_attributes) {
      out_ += fmt::format("@unknown {} ", terms_.Spell(name));
    }
    if (function.must_use) out_ += "@must_use ";
    if (function.exported) out_ += "@exported ";
    for (const DiagnosticFilter& filter : function.filters) out_ += "@" + SpellFilter(filter) + " ";
    const bool has_body = block_numbers_.contains(function.body);
    out_ += "func(";
    if (has_body) DeclareAll(ListOf(function.body));
    (out_ += "):") += terms_.TypeName(function.return_type);
    AppendBracketed(SpellAttributes(function.return_attributes, true));
    out_ += " {";
    EndLine();
    if (has_body) PrintTree(function.body);
    out_ += "}\n";
  }

  // --- Blocks.

  // Unlike Walk, this ends whatever the links are.
  void PrintTree(BlockId top) {
    const size_t base = top == Module::root() ? 0 : 1;
    std::vector<Frame> stack = {OpenBlock(top, top == Module::root() ? "root" : "", base)};
    while (!stack.empty() && !IsFull()) {
      Frame& frame = stack.back();
      const size_t depth = base + stack.size();
      if (frame.control && frame.next_block < module_.blocks(frame.control).size()) {
        const InstId control = frame.control;
        const uint32_t at = frame.next_block++;
        if (IsImplied(control, at)) continue;
        stack.push_back(OpenBlock(module_.blocks(control)[at], RoleOf(control, at).comment, depth));
      } else if (const InstId inst = frame.next_inst) {
        Indent(depth);
        if (!Exists(inst) || printed_[inst]) {
          out_ += "<broken link>\n";
          frame.next_inst = {};
          continue;
        }
        printed_[inst] = 1;
        frame.next_inst = module_[inst].next;
        PrintInst(inst);
        if (IsControl(inst)) stack.push_back({.control = inst});
      } else {
        Indent(depth - 1);
        out_ += "}\n";
        stack.pop_back();
      }
    }
  }

  Frame OpenBlock(BlockId block, std::string_view role, size_t depth) {
    Indent(depth);
    out_ += BlockLabel(block);
    if (!role.empty()) Note(role);
    if (IsControl(module_[block].parent) && module_.op(module_[block].parent) != Op::kSwitch &&
        !ListOf(block).empty()) {
      out_ += " (";
      DeclareAll(ListOf(block));
      out_ += ')';
    }
    out_ += ':';
    if (const auto found = block_filters_.find(block); found != block_filters_.end()) {
      out_ += found->second;
    }
    out_ += " {";
    EndLine();
    return {.next_inst = module_[block].first};
  }

  struct Role {
    char key;
    std::string_view comment;
  };

  Role RoleOf(InstId control, uint32_t at) const {
    static constexpr Role kLoopRoles[] = {{'i', "initializer"}, {'b', "body"}, {'c', "continuing"}};
    if (module_.op(control) == Op::kIf) return at == 0 ? Role{'t', "true"} : Role{'f', "false"};
    return IsLoop(control) ? kLoopRoles[at] : Role{'c', "case"};
  }

  // Whether a block is what the reader supplies when the text leaves it out.
  bool IsImplied(InstId control, uint32_t at) const {
    const BlockId block = module_.blocks(control)[at];
    const InstId only = module_[block].first;
    if (!Exists(only) || only == marked_ || module_[only].next) return false;
    if (module_[only].aux != control.index || !module_.operands(only).empty()) return false;
    if (!ListOf(block).empty() || block_filters_.contains(block)) return false;
    if (module_.op(control) == Op::kIf) {
      return at == 1 && module_.op(only) == Op::kExitIf && module_.results(control).empty();
    }
    if (!IsLoop(control) || module_.op(only) != Op::kNextIteration) return false;
    if (!ListOf(LoopView(module_, control).body()).empty()) return false;
    return at == 0 || (at == 2 && !continued_[control]);
  }

  // --- Instructions.

  void PrintInst(InstId inst) {
    if (inst == marked_) mark_ = out_.size();
    const Op op = module_.op(inst);
    if (IsControl(inst)) {
      Note(ControlLabel(inst));
      DeclareAll(module_.results(inst));
      if (!module_.results(inst).empty()) out_ += " = ";
    } else if (module_.type_of(inst) != kVoid || op == Op::kCall || Has(op, kBuiltin)) {
      Declare(inst);
      out_ += " = ";
    }
    out_ += op == Op::kNone ? "<invalid>" : Spelling(op);
    PrintOperands(inst);
    AppendEach(" ", AttributesOf(inst));
    AppendEach(" ", SpellFlags(module_[inst].flags));
    if (Has(op, kForeign) || op == Op::kTerminate) PrintWords(module_[inst].aux);
    if (Has(op, kJump)) NoteTarget(inst);
    if (IsControl(inst)) PrintBlockList(inst);
    EndLine();
  }

  void PrintOperands(InstId inst) {
    const Op op = module_.op(inst);
    const Values operands = module_.operands(inst);
    if (op == Op::kBreakIf && PrintBreakIf(inst)) return;
    if (op == Op::kBitcast) out_ += fmt::format("<{}>", terms_.TypeName(module_.type_of(inst)));
    if (Has(op, kNamed) && module_.types().contains(UnknownNameId(module_[inst].aux))) {
      out_ += " " + terms_.Spell(module_.unknown_name(inst));
    }
    if (op == Op::kCall) {
      out_ += fmt::format(" %{}", terms_.Label(CallView(module_, inst).callee()));
      if (!operands.empty()) out_ += ',';
    }
    if (!operands.empty()) {
      out_ += ' ';
      AppendValues(operands);
    } else if (op == Op::kVar || op == Op::kOverride) {
      out_ += " undef";
    }
    if (op == Op::kSwizzle) {
      out_ += ", ";
      const TypeId type = module_.type_of(inst);
      for (uint32_t at = 0; at < (IsVector(type) ? LanesOf(type) : 1); ++at) {
        out_ += "xyzw"[SwizzleView(module_, inst).lanes()[at]];
      }
    }
  }

  // Returns false if the operands are too broken to be told apart.
  bool PrintBreakIf(InstId inst) {
    const BreakIfView jump(module_, inst);
    if (!IsLoop(jump.target())) return false;
    const size_t for_body = ListOf(LoopView(module_, jump.target()).body()).size();
    if (module_.operands(inst).size() <= for_body) return false;
    out_ += ' ';
    terms_.AppendValue(out_, jump.condition());
    const auto list = [&](std::string_view name, Values values) {
      if (values.empty()) return;
      out_ += fmt::format(" {}: [ ", name);
      AppendValues(values);
      out_ += " ]";
    };
    // The view would trust the body's list of parameters.
    list("next_iteration", module_.operands(inst).subspan(1, for_body));
    list("exit_loop", module_.operands(inst).subspan(1 + for_body));
    return true;
  }

  void PrintWords(uint32_t aux) {
    if (!ModuleInternals::HasWords(module_, aux) || module_.words(aux).empty()) return;
    absl::StrAppend(&out_, " @words(", absl::StrJoin(module_.words(aux), ", "), ")");
  }

  void NoteTarget(InstId jump) {
    const Op op = module_.op(jump);
    const InstId target = JumpView(module_, jump).target();
    const std::string label = ControlLabel(target);
    if (!IsLoop(target)) return Note(label);
    const LoopView loop(module_, target);
    switch (op) {
      case Op::kContinue: return Note("-> " + BlockLabel(loop.continuing()));
      case Op::kNextIteration: return Note("-> " + BlockLabel(loop.body()));
      case Op::kBreakIf:
        return Note(fmt::format("-> [t: exit_loop {}, f: {}]", label, BlockLabel(loop.body())));
      default: return Note(label);
    }
  }

  void PrintBlockList(InstId control) {
    out_ += " [";
    const IdRange<BlockId> blocks = module_.blocks(control);
    for (uint32_t at = 0; at < blocks.size(); ++at) {
      if (IsImplied(control, at)) continue;
      if (out_.back() != '[') out_ += ", ";
      (out_ += RoleOf(control, at).key) += ": ";
      if (module_.op(control) == Op::kSwitch) {
        PrintCase(blocks[at]);
      } else {
        out_ += BlockLabel(blocks[at]);
      }
    }
    out_ += ']';
    if (const auto found = control_filters_.find(control); found != control_filters_.end()) {
      out_ += found->second;
    }
    out_ += " {";
  }

  void PrintCase(BlockId block) {
    out_ += '(';
    for (const ValueId selector : ListOf(block)) {
      if (out_.back() != '(') out_ += ' ';
      if (selector) {
        terms_.AppendValue(out_, selector);
      } else {
        out_ += "default";
      }
    }
    out_ += fmt::format(", {})", BlockLabel(block));
  }

  const Module& module_;
  TermPrinter terms_;
  size_t limit_;
  InstId marked_;
  size_t mark_ = std::string::npos;
  std::string out_;
  std::string comment_;  // Of the line being printed.
  IdMap<InstId, uint8_t> printed_;
  IdMap<InstId, uint32_t> control_numbers_;
  IdMap<BlockId, uint32_t> block_numbers_;
  IdMap<InstId, uint8_t> continued_;  // The loops that a `continue` targets.
  absl::flat_hash_map<InstId, std::string> control_filters_;
  absl::flat_hash_map<BlockId, std::string> block_filters_;
  uint32_t block_count_ = 0;
  uint32_t if_count_ = 0;
  uint32_t switch_count_ = 0;
  uint32_t loop_count_ = 0;
};

}  // namespace
}  // namespace loopguard::text

namespace loopguard {

std::string PrintModule(const Module& module) {
  return text::Printer(module, {}, SIZE_MAX / 2).Print();
}

absl::StatusOr<std::string> PrintModule(const Module& module, Allowance allowance) {
  text::Printer printer(module, {}, allowance.output());
  std::string text = printer.Print();
  if (printer.IsFull() || text.size() > allowance.output()) {
    return PastAllowance("the IR text", allowance.output());
  }
  return text;
}

std::string PrintError(const Module& module, InstId inst, std::string_view message) {
  text::Printer printer(module, inst, Allowance(0).output());
  const std::string all = printer.Print();
  if (!inst || printer.mark() == std::string::npos) return "";
  return text::Excerpt(all, printer.mark(), message);
}

}  // namespace loopguard
