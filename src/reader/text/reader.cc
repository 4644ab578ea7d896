#include "src/reader/text/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "loopguard/ir/views.h"
#include "src/reader/text/labels.h"
#include "src/reader/text/term_reader.h"
#include "src/support/line_map.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"

namespace loopguard::text {
namespace {

class Reader {
 public:
  Reader(const Source& source, Module& module)
      : module_(module),
        scanner_(source),
        labels_(scanner_, module),
        terms_(scanner_, module, labels_.values()),
        lines_(source.text) {}

  absl::Status Read() {
    while (!scanner_.AtEnd()) ReadDeclaration();
    terms_.CheckCountsWereDeclared();
    labels_.ResolveCalls();
    module_.SetPosition({});
    return scanner_.status();
  }

 private:
  struct Declaration {
    std::string_view label;
    TypeId type;
    AttributeList attributes;
  };

  // An open control instruction, or the root block or a function's body.
  struct Frame {
    InstId control;
    BlockId block;                                             // None between two blocks.
    std::vector<std::pair<std::string_view, BlockId>> unread;  // The next is the last.
    std::vector<BlockId> omitted;
    InstId innermost_if, innermost_switch, innermost_loop;
  };

  void MarkPosition(size_t offset) {
    const LineColumn at = lines_.At(offset);
    module_.SetPosition({at.line, at.column});
  }

  // --- Module scope.

  void ReadDeclaration() {
    if (scanner_.Peek() == '%') return ReadFunction();
    if (scanner_.Peek() == '$') {
      function_ = {};
      labels_.EnterRoot();
      return ReadTree(Module::root());
    }
    if (scanner_.Accept("const")) return terms_.ReadConstantDeclaration();
    Directives& directives = module_.directives();
    if (scanner_.Accept("dialect")) {
      const bool spirv = scanner_.Accept("spirv");
      if (!spirv && !scanner_.Accept("wgsl")) scanner_.Fail("expected 'wgsl' or 'spirv'");
      module_.set_dialect(spirv ? Dialect::kSpirv : Dialect::kWgsl);
    } else if (scanner_.Accept("enable")) {
      directives.enables.emplace_back(scanner_.Word("an extension"));
    } else if (scanner_.Accept("requires")) {
      directives.requirements.emplace_back(scanner_.Word("a language feature"));
    } else if (scanner_.Accept("diagnostic")) {
      directives.filters.push_back(terms_.ReadFilter());
    } else {
      return terms_.ReadTypeDeclaration();
    }
    scanner_.EndLine();
  }

  void ReadFunction() {
    MarkPosition(scanner_.offset());
    const std::string_view label = scanner_.Label('%');
    scanner_.Expect('=');
    function_ = module_.AddFunction(NameInLabel(label), kVoid);
    labels_.EnterFunction(label, function_);
    Function& function = module_.edit(function_);
    while (scanner_.Accept('@')) ReadFunctionAttribute(function);
    scanner_.Expect("func");
    scanner_.Expect('(');
    ReadParams(function.body);
    scanner_.Expect(':');
    function.return_type = terms_.ReadType();
    function.return_attributes = ReadBracketed(kOnInterface).interface;
    scanner_.Expect('{');
    for (const Annotation::Name& name : EndLine().names) {
      if (name.label == label) function.name = name.name;
    }
    ReadTree(function.body);
    scanner_.Expect('}');
    scanner_.EndLine();
  }

  void ReadFunctionAttribute(Function& function) {
    const std::string_view name = scanner_.Word("an attribute");
    if (const std::optional<Stage> stage = FromSpelling<Stage>(name)) {
      function.stage = *stage;
    } else if (name == "workgroup_size") {
      ReadSizes(function.workgroup_size);
    } else if (name == "subgroup_size") {
      ReadSizes({&function.subgroup_size, 1});
    } else if (name == "must_use") {
      function.must_use = true;
    } else if (name == "unknown") {
      function.unknown_attributes.push_back(terms_.ReadName(scanner_.Word("an attribute")));
    } else if (name == "exported") {
      function.exported = true;
    } else if (name == "diagnostic") {
      function.filters.push_back(terms_.ReadFilter());
    } else {
      scanner_.FailAt(name, fmt::format("'@{}' is not an attribute of a function", name));
    }
  }

  void ReadSizes(std::span<ValueId> sizes) {
    scanner_.Expect('(');
    size_t count = 0;
    do {
      sizes[count++] =
          scanner_.Peek() == '%' ? labels_.Lookup(scanner_.Label('%')) : terms_.ReadConstant();
    } while (count < sizes.size() && scanner_.Accept(','));
    scanner_.Expect(')');
  }

  // --- Declarations of values.

  void Define(const Declaration& declaration, ValueId value) {
    labels_.Define(declaration.label, value);
    if (declaration.attributes.flags != 0) module_.SetFlags(value, declaration.attributes.flags);
  }

  // Ends a line, and gives the values declared on it the names that its comment holds.
  Annotation EndLine() {
    Annotation annotation = scanner_.EndLine();
    labels_.Rename(annotation);
    return annotation;
  }

  AttributeList ReadBracketed(uint8_t sites) {
    AttributeList list;
    if (!scanner_.Accept('[')) return list;
    terms_.ReadAttributes(sites, list);
    scanner_.Expect(']');
    return list;
  }

  std::vector<Declaration> ReadDeclarations(uint8_t sites) {
    std::vector<Declaration> list;
    do {
      Declaration& declaration = list.emplace_back();
      declaration.label = scanner_.Label('%');
      scanner_.Expect(':');
      declaration.type = terms_.ReadType();
      declaration.attributes = ReadBracketed(sites);
    } while (scanner_.Accept(','));
    return list;
  }

  // From after the opening parenthesis.
  void ReadParams(BlockId block) {
    if (scanner_.Accept(')')) return;
    for (const Declaration& declaration : ReadDeclarations(kOnInterface | kOnValue)) {
      const ValueId param = module_.AddParam(block, declaration.type);
      module_.SetAttributes(param, declaration.attributes.interface);
      Define(declaration, param);
    }
    scanner_.Expect(')');
  }

  // --- Blocks.

  void ReadTree(BlockId top) {
    frames_ = {{.block = top}};
    scanner_.Label('$');
    ReadBlockOpening(top);
    while (scanner_.ok() && !frames_.empty()) {
      Frame& frame = frames_.back();
      if (!frame.block && !frame.unread.empty()) {
        OpenBlock(frame);
      } else if (frame.block && scanner_.Peek() != '}' && !scanner_.AtEnd()) {
        ReadInst();
      } else {
        scanner_.Expect('}');
        scanner_.EndLine();
        if (!frame.block) FillOmittedBlocks(frame);
        if (!frame.block || !frame.control) {
          frames_.pop_back();
        } else {
          frame.block = {};
        }
      }
    }
    labels_.ResolveOperands();
  }

  void OpenBlock(Frame& frame) {
    const auto [label, block] = frame.unread.back();
    frame.unread.pop_back();
    frame.block = block;
    const size_t start = scanner_.offset();
    if (scanner_.Peek() != '$' || scanner_.Label('$') != label) {
      return scanner_.FailAt(start, fmt::format("expected the block '{}'", label));
    }
    MarkPosition(start);
    if (module_.op(frame.control) != Op::kSwitch && scanner_.Accept('(')) ReadParams(block);
    ReadBlockOpening(block);
  }

  void ReadBlockOpening(BlockId block) {
    scanner_.Expect(':');
    AttributeList list;
    terms_.ReadAttributes(block == Module::root() ? 0 : kOnScope, list);
    AddFilters(list, {}, block);
    scanner_.Expect('{');
    EndLine();
  }

  void AddFilters(const AttributeList& list, InstId control, BlockId block) {
    for (const DiagnosticFilter& filter : list.filters) {
      module_.scoped_filters().push_back({control, block, filter});
    }
  }

  // Such a block only hands control on, with `undef` for any values that it owes.
  void FillOmittedBlocks(const Frame& frame) {
    const InstId control = frame.control;
    const bool is_if = module_.op(control) == Op::kIf;
    for (const BlockId block : frame.omitted) {
      module_.SetPosition(module_.position(control));
      const Values owed =
          is_if ? module_.results(control) : module_.params(LoopView(module_, control).body());
      std::vector<ValueId> values(owed.begin(), owed.end());
      for (ValueId& value : values) value = module_.Undef(module_.type_of(value));
      const Op jump = is_if ? Op::kExitIf : Op::kNextIteration;
      module_.Insert(block, {}, module_.NewInst(jump, kVoid, values, control.index));
    }
  }

  // --- Instructions.

  void ReadInst() {
    std::vector<Declaration> results;
    if (scanner_.Peek() == '%') {
      results = ReadDeclarations(kOnValue);
      scanner_.Expect('=');
    } else if (scanner_.Accept("undef") || scanner_.Accept("unused")) {
      scanner_.Expect('=');  // How Tint prints the result that `phony` lacks.
    }
    MarkPosition(scanner_.offset());
    const std::string_view word = scanner_.Word("an instruction or '}'");
    Op op = FindOp(word).value_or(Op::kNone);
    std::string_view name = word;
    if (Has(op, kNamed)) {
      name = scanner_.Word("the operation's name");
    } else if (op == Op::kNone && !results.empty()) {
      op = InferBuiltin(scanner_, word);  // Tint gives each call a result, if only `void`.
    }
    if (op == Op::kNone || Has(op, kDetached)) {
      return scanner_.FailAt(word, fmt::format("unknown instruction '{}'", word));
    }
    operands_.clear();
    deferred_.clear();
    if (!Has(op, kControl) && results.size() > (Has(op, kTerminator) ? 0 : 1)) {
      return scanner_.FailAt(word, fmt::format("too many results for '{}'", word));
    }
    const InstId inst = Has(op, kControl) ? ReadControl(op, results) : ReadPlain(op, name, results);
    for (const auto& [token, index] : deferred_) labels_.DeferOperand({token, inst, index});
  }

  void ReadOperand() {
    const std::string_view word = scanner_.PeekWord();
    ValueId value;
    std::string_view deferred;
    if (scanner_.Peek() == '%') {
      const std::string_view label = scanner_.Label('%');
      value = labels_.Find(label);
      if (!value) deferred = label;
    } else if (!scanner_.Accept("undef")) {
      value = terms_.ReadConstant();
    } else if (scanner_.Accept('<')) {
      value = module_.Undef(terms_.ReadType());
      scanner_.Expect('>');
    } else {
      deferred = word;
    }
    if (!deferred.empty()) deferred_.emplace_back(deferred, operands_.size());
    operands_.push_back(value);
  }

  void ReadOperands() {
    if (scanner_.AtLineEnd() || scanner_.Peek() == '@' || scanner_.Peek() == ']') return;
    do {
      ReadOperand();
    } while (scanner_.Accept(','));
  }

  InstId ReadPlain(Op op, std::string_view word, std::span<const Declaration> results) {
    const TypeId type = results.empty() ? kVoid : results[0].type;
    // Of an operation that we know, the result's type says the same as a template argument.
    UnknownName name = terms_.ReadName(word);
    if (op == Op::kBitcast && !name.arguments.empty() && name.arguments[0].type != type) {
      scanner_.FailAt(word, "the two types differ");
    }
    uint32_t aux = 0;
    std::string_view callee;
    if (op == Op::kCall) {
      callee = scanner_.Label('%');
      if (scanner_.Accept(',')) ReadOperands();
    } else if (op == Op::kSwizzle) {
      aux = ReadSwizzle(type).packed;
    } else if (op == Op::kBreakIf) {
      ReadBreakIf(word);
    } else {
      ReadOperands();
    }
    if (IsTintOverload(module_, op, type, operands_)) {
      if (op == Op::kConstruct) name = module_.types().unknown_name(type);
      op = UnknownLike(op);
    }
    if (Has(op, kNamed) && scanner_.ok()) aux = module_.types().InternName(name).index;
    const bool declares = op == Op::kVar || op == Op::kOverride;
    if (declares && operands_.size() == 1 && !deferred_.empty() && deferred_[0].first == "undef") {
      deferred_.clear();
      operands_.clear();
    }
    const bool carried = Has(op, kForeign) || op == Op::kTerminate;
    AttributeList list;
    terms_.ReadAttributes(kOnValue | (declares ? kOnInterface : 0) | (carried ? kOnCarried : 0),
                          list);
    if (!list.words.empty()) aux = module_.AddWords(list.words);

    InstId inst =
        results.empty() || function_ ? InstId() : terms_.TakePromisedCount(results[0].label);
    if (inst) {
      module_.Replace(inst, op, operands_, aux);
      module_.SetType(inst, type);
    } else {
      inst = module_.NewInst(op, type, operands_, aux);
    }
    module_.Insert(frames_.back().block, {}, inst);
    module_.SetFlags(inst, list.flags);
    if (declares) module_.SetAttributes(inst, list.interface);
    if (!results.empty()) Define(results[0], inst);
    if (op == Op::kCall) labels_.DeferCallee({callee, inst});
    const Annotation annotation = EndLine();
    if (Has(op, kJump))
      module_.Replace(inst, op, operands_, FindTarget(op, word, annotation).index);
    return inst;
  }

  Lanes ReadSwizzle(TypeId type) {
    ReadOperand();
    scanner_.Expect(',');
    const std::string_view letters = scanner_.Word("lanes, such as 'xy'");
    Lanes lanes;
    if (!IsScalarOrVector(type) || letters.size() != LanesOf(type) ||
        letters.find_first_not_of("xyzw") != std::string_view::npos) {
      scanner_.FailAt(letters, "expected one of 'xyzw' for each lane of the result");
      return lanes;
    }
    for (uint32_t at = 0; at < letters.size(); ++at) {
      lanes.Set(at, std::string_view("xyzw").find(letters[at]));
    }
    return lanes;
  }

  void ReadBreakIf(std::string_view word) {
    ReadOperand();
    const auto list = [&](std::string_view name) {
      if (!scanner_.Accept(name)) return;
      scanner_.Expect(':');
      scanner_.Expect('[');
      ReadOperands();
      scanner_.Expect(']');
    };
    list("next_iteration");
    const size_t given = operands_.size() - 1;
    list("exit_loop");
    // The IR keeps the two lists as one, so the validator sees only whether the total is wrong.
    const std::optional<LoopView> loop = As<LoopView>(module_, frames_.back().innermost_loop);
    if (!loop) return;
    const size_t wanted = module_.params(loop->body()).size();
    if (given != wanted && operands_.size() == 1 + wanted + loop->results().size()) {
      scanner_.FailAt(word, fmt::format("the loop's body takes {} values, not {}", wanted, given));
    }
  }

  // The control instruction that the comment names, or else the innermost one that fits.
  InstId FindTarget(Op op, std::string_view word, const Annotation& annotation) {
    const std::string_view label =
        annotation.control.empty() ? annotation.block : annotation.control;
    if (const auto found = targets_.find(label); found != targets_.end()) {
      if (module_[module_[found->second].block].function == function_) return found->second;
    }
    if (!annotation.control.empty()) {
      scanner_.FailAt(label, fmt::format("'{}' is not declared above in this function", label));
    }
    const Frame& frame = frames_.back();
    InstId target = frame.innermost_loop;
    if (op == Op::kExitIf) target = frame.innermost_if;
    if (op == Op::kExitSwitch) target = frame.innermost_switch;
    if (!target) scanner_.FailAt(word, fmt::format("'{}' has nothing to jump to here", word));
    return target;
  }

  InstId ReadControl(Op op, std::span<const Declaration> results) {
    if (op != Op::kLoop) ReadOperand();
    const Frame& outer = frames_.back();
    Frame frame = {.innermost_if = outer.innermost_if,
                   .innermost_switch = outer.innermost_switch,
                   .innermost_loop = outer.innermost_loop};
    AttributeList list;
    terms_.ReadAttributes(kOnValue, list);
    scanner_.Expect('[');
    if (op == Op::kSwitch) {
      ReadCases(frame);
      frame.innermost_switch = frame.control;
    } else {
      ReadBlockList(op, frame);
      (op == Op::kIf ? frame.innermost_if : frame.innermost_loop) = frame.control;
    }
    scanner_.Expect(']');
    std::reverse(frame.unread.begin(), frame.unread.end());
    const InstId control = frame.control;
    module_.Insert(outer.block, {}, control);
    for (const Declaration& result : results)
      Define(result, module_.AddResult(control, result.type));
    terms_.ReadAttributes(kOnScope, list);
    module_.SetFlags(control, list.flags);
    AddFilters(list, control, {});
    scanner_.Expect('{');
    if (const std::string_view label = EndLine().control; !label.empty()) targets_[label] = control;
    frames_.push_back(std::move(frame));
    return control;
  }

  void ReadBlockList(Op op, Frame& frame) {
    const std::string_view keys = op == Op::kIf ? "tf" : "ibc";
    frame.control = module_.NewControl(op, operands_, keys.size(), function_);
    for (uint32_t at = 0; at < keys.size(); ++at) {
      const BlockId block = module_.blocks(frame.control)[at];
      if (scanner_.Accept(keys.substr(at, 1))) {
        scanner_.Expect(':');
        frame.unread.emplace_back(scanner_.Label('$'), block);
        if (op == Op::kLoop) targets_[frame.unread.back().first] = frame.control;
        scanner_.Accept(',');
      } else if (keys[at] == 't' || keys[at] == 'b') {
        scanner_.Fail(fmt::format("expected '{}:'", keys[at]));
      } else {
        frame.omitted.push_back(block);
      }
    }
  }

  void ReadCases(Frame& frame) {
    std::vector<std::vector<ValueId>> selectors;
    do {
      scanner_.Expect("c");
      scanner_.Expect(':');
      scanner_.Expect('(');
      selectors.emplace_back();
      while (scanner_.ok() && !scanner_.Accept(',')) {
        selectors.back().push_back(scanner_.Accept("default") ? ValueId() : terms_.ReadConstant());
      }
      frame.unread.emplace_back(scanner_.Label('$'), BlockId());
      scanner_.Expect(')');
    } while (scanner_.Accept(','));
    frame.control = module_.NewControl(Op::kSwitch, operands_, selectors.size(), function_);
    for (uint32_t at = 0; at < selectors.size(); ++at) {
      frame.unread[at].second = module_.blocks(frame.control)[at];
      module_.SetSelectors(frame.unread[at].second, selectors[at]);
    }
  }

  Module& module_;
  Scanner scanner_;
  Labels labels_;
  TermReader terms_;
  LineMap lines_;
  LabelMap<InstId> targets_;  // By the labels of control instructions, and of loops' blocks.
  FunctionId function_;
  std::vector<Frame> frames_;
  std::vector<ValueId> operands_;
  std::vector<std::pair<std::string_view, uint32_t>> deferred_;  // Tokens of the missing operands.
};

}  // namespace
}  // namespace loopguard::text

namespace loopguard {

absl::StatusOr<Module> ReadText(const Source& source) {
  LOOPGUARD_RETURN_IF_ERROR(CheckText(source));
  Module module;
  LOOPGUARD_RETURN_IF_ERROR(text::Reader(source, module).Read());
  return module;
}

}  // namespace loopguard
