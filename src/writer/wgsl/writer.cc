// The declarations at module scope, and the order of the writer's steps.
#include "src/writer/wgsl/writer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/support/consumers.h"
#include "src/support/status_macros.h"
#include "src/writer/wgsl/expressions.h"
#include "src/writer/wgsl/hidden_builtins.h"
#include "src/writer/wgsl/legalize.h"
#include "src/writer/wgsl/spell_out.h"
#include "src/writer/wgsl/statements.h"
#include "src/writer/wgsl/survey.h"

namespace loopguard {
namespace wgsl_writer {
namespace {

class ModuleWriter {
 public:
  ModuleWriter(const Module& module, const Plan& plan, Names& names, Style style, Marks* marks)
      : module_(module),
        types_(module.types()),
        names_(names),
        marks_(marks),
        out_(names, (size_t{12} * module.inst_bound()) + 256, style),
        expressions_(module, plan, names, out_),
        statements_(module, plan, names, expressions_, out_, marks) {}

  absl::StatusOr<std::string> Write(const std::vector<TypeId>& builtin_structs) {
    if (marks_ != nullptr) {
      marks_->clear();
      names_.NumberLocals();
    }
    LOOPGUARD_RETURN_IF_ERROR(names_.NameModuleScope());
    expressions_.NameAliases();
    for (const TypeId type : AddedTypes(types_)) {
      if (types_[type].kind != TypeKind::kStruct) continue;
      if (!types_.structure(type).name.starts_with("__") ||
          std::binary_search(builtin_structs.begin(), builtin_structs.end(), type)) {
        Structure(type);
      }
    }
    expressions_.DeclareConstants();
    expressions_.DeclareAliases();
    Globals();
    for (const FunctionId function : module_.functions()) WriteFunction(function);
    // The directives come first, but only now is it known which extensions the text needs.
    std::string text = out_.Take();
    WriteDirectives();
    if (marks_ != nullptr) {
      for (Mark& mark : *marks_) mark.offset += static_cast<uint32_t>(out_.size());
    }
    text.insert(0, out_.Take());
    LOOPGUARD_RETURN_IF_ERROR(out_.status());
    if (!text.empty()) text.pop_back();  // Each section ends in a blank line.
    return text;
  }

 private:
  void Refuse(const std::string& what) {
    out_.Fail(absl::UnimplementedError("WGSL cannot express " + what));
  }

  void WriteDirectives() {
    const Directives& directives = module_.directives();
    const std::vector<std::string>& enables = directives.enables;
    const size_t start = out_.size();
    // No naga takes `enable subgroups;`, and only later ones `enable primitive_index;`.
    const bool is_wgpu = out_.is_wgpu_wgsl();
    for (const std::string& name : enables) {
      if (!is_wgpu || name != "subgroups") out_ << "enable " << name << ";\n";
    }
    for (size_t at = 0; at < std::size(kExtensionNames); ++at) {
      const auto extension = static_cast<Extension>(at);
      if (is_wgpu &&
          (extension == Extension::kSubgroups || extension == Extension::kPrimitiveIndex))
        continue;
      if (out_.Requires(extension) &&
          std::find(enables.begin(), enables.end(), kExtensionNames[at]) == enables.end()) {
        out_ << "enable " << kExtensionNames[at] << ";\n";
      }
    }
    for (const std::string& name : directives.requirements) out_ << "requires " << name << ";\n";
    for (const DiagnosticFilter& filter : directives.filters) {
      WriteFilter(filter, out_);
      out_ << ";\n";
    }
    if (out_.size() != start) out_ << '\n';
  }

  void Structure(TypeId type) {
    out_ << "struct " << names_.Use(type) << " {\n";
    if (types_.structure(type).start != 0) Refuse("a struct that starts with a gap");
    uint32_t index = 0;
    for (const Member& member : types_.structure(type).members) {
      out_.Indent(1);
      if (member.align != 0) NumberAttribute("@align(", member.align);
      if (member.size != 0) NumberAttribute("@size(", member.size);
      WriteAttributes(member.attributes);
      out_ << names_.member(type, index++) << ": ";
      expressions_.TypeName(member.type);
      out_ << ",\n";
    }
    out_ << "}\n\n";
  }

  void Globals() {
    const size_t start = out_.size();
    for (const InstId inst : InstsOf(module_, Module::root())) {
      const auto global = As<VarView>(module_, inst);
      if (!global) continue;
      WriteAttributes(module_.attributes(inst));
      global->op() == Op::kVar ? VarKeyword(module_.type_info(inst))
                               : static_cast<void>(out_ << "override");
      out_ << ' ' << names_.Use(inst);
      const TypeId type = global->op() == Op::kVar ? global->stored_type() : module_.type_of(inst);
      if (!global->initializer() || expressions_.CanSpell(type)) {
        out_ << ": ";
        expressions_.TypeName(type);
      }
      if (global->initializer()) {
        out_ << " = ";
        expressions_.Value(global->initializer());
      }
      out_ << ";\n";
    }
    if (out_.size() != start) out_ << '\n';
  }

  void VarKeyword(const Type& pointer) {
    out_ << "var";
    if (pointer.space == AddressSpace::kHandle) return;
    if (pointer.space == AddressSpace::kOther) Refuse("an unknown address space");
    (out_ << '<').Predeclared(Spelling(pointer.space));
    const std::string_view access = Spelling(pointer.access);
    if (pointer.space == AddressSpace::kStorage &&
        (pointer.access != Access::kRead || !names_.IsHidden(access))) {
      (out_ << ", ").Predeclared(access);
    }
    out_ << '>';
  }

  void WriteFunction(FunctionId id) {
    const Function& function = module_[id];
    FunctionAttributes(function);
    out_ << "fn " << names_.Use(id) << '(';
    names_.StartFunction();
    names_.OpenScope();
    names_.set_in_signature(true);
    std::string_view separator;
    for (const ValueId param : module_.params(function.body)) {
      out_ << std::exchange(separator, ", ");
      WriteAttributes(module_.attributes(param));
      out_ << names_.Choose(param) << ": ";
      expressions_.TypeName(module_.type_of(param));
      names_.Bind(param);
    }
    out_ << ')';
    if (function.return_type != kVoid) {
      out_ << " -> ";
      WriteAttributes(function.return_attributes);
      expressions_.TypeName(function.return_type);
    }
    names_.set_in_signature(false);
    out_ << ' ';
    statements_.Body(function);
    names_.CloseScope();
    out_ << "\n\n";
  }

  void FunctionAttributes(const Function& function) {
    for (const DiagnosticFilter& filter : function.filters) {
      WriteFilter(filter, out_ << '@');
      out_ << '\n';
    }
    if (function.must_use) out_ << "@must_use\n";
    for (const auto& [word, arguments] : function.unknown_attributes) {
      out_ << '@' << word;
      if (!arguments.empty()) out_ << '(' << arguments[0].word << ')';
      out_ << '\n';
    }
    if (function.stage == Stage::kNone) return;
    if (function.stage == Stage::kOther && !function.unknown_attributes.empty()) {
      if (!function.workgroup_size[0]) return;
      Sizes("@workgroup_size(", function.workgroup_size);
    } else {
      out_ << '@' << Spelling(function.stage);
    }
    if (function.stage == Stage::kCompute) Sizes(" @workgroup_size(", function.workgroup_size);
    if (function.subgroup_size) {
      out_.Require(Extension::kSubgroups);
      out_.Require(Extension::kSubgroupSizeControl);
      Sizes(" @subgroup_size(", {&function.subgroup_size, 1});
    }
    out_ << '\n';
  }

  // Constants are written as abstract, and so agree with an override of either integer type.
  void Sizes(std::string_view opening, Values sizes) {
    const auto is_one = [&](ValueId size) {
      return module_.IsConstant(size) && module_.bits(size) == 1;
    };
    while (sizes.size() > 1 && is_one(sizes.back())) sizes = sizes.first(sizes.size() - 1);
    for (const ValueId size : sizes) {
      out_ << std::exchange(opening, ", ");
      if (module_.IsConstant(size) && module_.bits(size) <= INT32_MAX) {
        out_.Number(module_.int_value(size));
      } else {
        expressions_.Value(size);
      }
    }
    out_ << ')';
  }

  void NumberAttribute(std::string_view opening, uint32_t number) {
    (out_ << opening).Number(number);
    number > INT32_MAX ? out_ << "u) " : out_ << ") ";
  }

  void WordAttribute(std::string_view opening, std::string_view first, std::string_view second) {
    out_ << opening << first;
    if (!second.empty()) out_ << ", " << second;
    out_ << ") ";
  }

  void WriteAttributes(const Attributes& attributes) {
    if (attributes.group) NumberAttribute("@group(", *attributes.group);
    if (attributes.binding) NumberAttribute("@binding(", *attributes.binding);
    if (attributes.id) NumberAttribute("@id(", *attributes.id);
    if (attributes.location) NumberAttribute("@location(", *attributes.location);
    if (attributes.blend_src) NumberAttribute("@blend_src(", *attributes.blend_src);
    if (attributes.blend_src) out_.Require(Extension::kDualSourceBlending);
    if (attributes.builtin != BuiltinValue::kNone) {
      WordAttribute("@builtin(", Spelling(attributes.builtin), Spelling(attributes.depth_mode));
      RequireFor(attributes.builtin);
    }
    if (attributes.interpolation != Interpolation::kNone) {
      WordAttribute("@interpolate(", Spelling(attributes.interpolation),
                    Spelling(attributes.sampling));
    }
    if (attributes.invariant) out_ << "@invariant ";
    if (!attributes.unknown.empty()) out_ << attributes.unknown << ' ';
  }

  void RequireFor(BuiltinValue builtin) {
    switch (builtin) {
      case BuiltinValue::kClipDistances: return out_.Require(Extension::kClipDistances);
      case BuiltinValue::kPrimitiveIndex: return out_.Require(Extension::kPrimitiveIndex);
      case BuiltinValue::kNumSubgroups:
      case BuiltinValue::kSubgroupId:
      case BuiltinValue::kSubgroupInvocationId:
      case BuiltinValue::kSubgroupSize: return out_.Require(Extension::kSubgroups);
      default: return;
    }
  }

  const Module& module_;
  const Types& types_;
  Names& names_;
  Marks* marks_;
  Output out_;
  ExpressionWriter expressions_;
  StatementWriter statements_;
};

absl::StatusOr<std::string> Write(const Module& given, Allowance allowance,
                                  const PassOptions& options, WgslManner manner) {
  if (given.dialect() != Dialect::kWgsl) {
    return absl::UnimplementedError(
        "a module in the SPIR-V dialect cannot be written as WGSL, whose operations differ");
  }
  std::unique_ptr<Module> copy;
  for (const auto step : {SpellOutOperations, ReplaceHiddenBuiltins}) {
    if (step == SpellOutOperations && !manner.spells_out) continue;
    LOOPGUARD_ASSIGN_OR_RETURN(std::unique_ptr<Module> next, step(copy ? *copy : given, options));
    if (next) copy = std::move(next);
  }
  const Module& input = copy ? *copy : given;
  const auto survey_of = [&](const Module& module) {
    Survey survey = SurveyModule(module);
    survey.spells_out = manner.spells_out;
    return survey;
  };
  Survey survey = survey_of(input);
  const absl::StatusOr<Legalized> legal = LegalizeIfNeeded(input, survey, options);
  if (!legal.ok()) return legal.status();
  const Module& module = legal->rewritten ? *legal->rewritten : input;
  if (legal->rewritten) survey = survey_of(module);
  const Plan plan(module, std::move(survey));
  const auto write = [&](Style style) {
    style.is_wgpu_wgsl = InfoOf(options.analysis.consumer).has_wgpu_wgsl;
    const bool avoids_nagas_names = style.is_wgpu_wgsl && manner.renames;
    Names names(module, {}, avoids_nagas_names);
    absl::StatusOr<std::string> text =
        ModuleWriter(module, plan, names, style, manner.marks).Write(legal->builtin_structs);
    if (!text.ok() || names.clashes().empty()) return text;
    std::string().swap(*text);
    Names unique(module, names.clashes(), avoids_nagas_names);
    return ModuleWriter(module, plan, unique, style, manner.marks).Write(legal->builtin_structs);
  };
  absl::StatusOr<std::string> text = write({.limit = allowance.output() / 2});
  if (!absl::IsResourceExhausted(text.status())) return text;
  return write({.terse = true, .limit = allowance.output()});
}

}  // namespace
}  // namespace wgsl_writer

absl::StatusOr<std::string> WriteWgsl(const Module& module, Allowance allowance,
                                      const PassOptions& options, WgslManner manner) {
  return wgsl_writer::Write(module, allowance, options, manner);
}

}  // namespace loopguard
