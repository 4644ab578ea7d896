#include "src/reader/wgsl/declarations.h"

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "src/reader/wgsl/aliasing.h"
#include "src/reader/wgsl/attribute_reader.h"
#include "src/reader/wgsl/evaluator.h"
#include "src/reader/wgsl/predeclared.h"
#include "src/reader/wgsl/statements.h"
#include "src/reader/wgsl/use_graph.h"
#include "src/reader/wgsl/values.h"
#include "src/reader/wgsl/variables.h"

namespace loopguard::wgsl {
namespace {

// Declarations may come in any order. Types and data are read first, each after what it names.
// Then come all signatures, so that the bodies can be read in the order of the source.
class DeclarationReader {
 public:
  explicit DeclarationReader(Context& c)
      : c_(c), decls_(c.syntax.decls.begin(), c.syntax.decls.end()), evaluator_(c) {}

  bool Run() {
    if (!BindNames()) return false;
    for (const uint32_t index : SortData()) {
      if (decls_[index].keyword != TokenKind::kFn && !TypeOrData(decls_[index])) return false;
    }
    if (!c_.errors.ok()) return false;
    for (const Decl& decl : decls_) {
      if (decl.keyword == TokenKind::kFn && !Signature(decl)) return false;
    }
    c_.in_function = true;
    for (uint32_t index = 0; index < decls_.size(); ++index) {
      const Decl& decl = decls_[index];
      if (decl.keyword != TokenKind::kFn) continue;
      c_.uses.Start(index);
      if (!ReadBody(c_, evaluator_, decl, FunctionId(Meaning(decl).id))) return false;
    }
    const std::vector<uint32_t> order = SortByUse(c_, c_.uses);
    if (!c_.errors.ok() || !CheckAliasing(c_, order)) return false;
    KeepStaticUses(c_, order);
    return true;
  }

 private:
  Operand& Meaning(const Decl& decl) { return c_.scope[decl.head.name.symbol].meaning; }

  bool BindNames() {
    for (uint32_t index = 0; index < decls_.size(); ++index) {
      const Decl& decl = decls_[index];
      if (decl.keyword == TokenKind::kConstAssert) continue;
      if (!c_.CheckName(decl.head.name)) return false;
      Binding& binding = c_.scope[decl.head.name.symbol];
      if (binding.decl != Binding::kNoDecl) {
        return c_.Fail(decl.head.name.offset, "'{}' is already declared", c_.Text(decl.head.name));
      }
      binding.decl = index;
      if (decl.keyword == TokenKind::kFn) binding.meaning.kind = Operand::Kind::kFunction;
    }
    return true;
  }

  // Each after what it names.
  std::vector<uint32_t> SortData() {
    UseGraph graph(decls_.size());
    for (uint32_t index = 0; index < decls_.size(); ++index) {
      if (decls_[index].keyword == TokenKind::kFn) continue;
      graph.Start(index);
      for (const Node& node : c_.syntax.Nodes(decls_[index].nodes)) {
        if (node.kind != NodeKind::kName && node.kind != NodeKind::kTemplatedName) continue;
        const uint32_t used = c_.scope[node.payload].decl;
        if (used != Binding::kNoDecl) graph.Add({used, node.offset});
      }
    }
    return SortByUse(c_, graph);
  }

  bool TypeOrData(const Decl& decl) {
    switch (decl.keyword) {
      case TokenKind::kConstAssert: return CheckAssertion(c_, evaluator_, decl.head.initializer);
      case TokenKind::kStruct: return Structure(decl);
      case TokenKind::kAlias:
        Meaning(decl) = Operand::OfType(evaluator_.Type(decl.head.type));
        return c_.errors.ok();
      case TokenKind::kConst: break;
      default: c_.Locate(decl.head.name.offset);
    }
    if (!ReadVariable(c_, evaluator_, decl.keyword, decl.head, Meaning(decl))) return false;
    if (decl.keyword != TokenKind::kOverride) return true;
    const std::optional<uint32_t> id = c_.module.attributes(Meaning(decl).value).id;
    return !id || override_ids_.insert(*id).second ||
           c_.Fail(decl.head.name.offset, "another override has the id {}", *id);
  }

  bool Structure(const Decl& decl) {
    const Name name = decl.head.name;
    const std::span<const Variable> members = c_.syntax.Variables(decl.variables);
    if (members.empty()) return c_.Fail(name.offset, "a structure needs a member");
    Struct structure = {.name = std::string(c_.Text(name))};
    structure.members.resize(members.size());
    for (size_t at = 0; at < members.size(); ++at) {
      if (!StructMember(members[at], at + 1 == members.size(), structure.members[at])) return false;
    }
    const TypeId type = c_.types.AddStruct(std::move(structure));
    for (uint32_t at = 0; at < members.size(); ++at) {
      const Name member = members[at].name;
      if (!c_.members.try_emplace({type, member.symbol}, at).second) {
        return c_.Fail(member.offset, "'{}' is already a member", c_.Text(member));
      }
    }
    Meaning(decl) = Operand::OfType(type);
    return CheckTypeSize(c_, type, name.offset);
  }

  bool StructMember(const Variable& variable, bool is_last, Member& member) {
    const uint32_t offset = variable.name.offset;
    const TypeId type = evaluator_.Type(variable.type);
    AttributeValues attributes;
    if (!type || !CheckPartType(c_, type, offset) ||
        !ReadAttributes(c_, evaluator_, variable.attributes, Site::kMember, attributes)) {
      return false;
    }
    const Layout& layout = c_.types.layout(type);
    if (layout.runtime_sized && (!is_last || c_.types[type].kind != TypeKind::kArray)) {
      return c_.Fail(offset, "only an array that is the last member can be runtime-sized");
    }
    if (attributes.size && layout.runtime_sized) {
      return c_.Fail(offset, "a runtime-sized array cannot have '@size'");
    }
    if (attributes.size.value_or(layout.size) < layout.size) {
      return c_.Fail(offset, "'@size' is less than the type's size of {}", layout.size);
    }
    if (attributes.align.value_or(layout.align) < layout.align) {
      return c_.Fail(offset, "'@align' is less than the type's alignment of {}", layout.align);
    }
    member.name.append(c_.Text(variable.name));
    member.type = type;
    member.align = attributes.align.value_or(0);
    member.size = attributes.size.value_or(0);
    member.attributes = attributes.interface;
    return true;
  }

  bool Signature(const Decl& decl) {
    const Name name = decl.head.name;
    AttributeValues attributes;
    if (!decl.head.attributes.empty()) c_.Locate(name.offset);  // For the expressions of its sizes.
    if (!ReadAttributes(c_, evaluator_, decl.head.attributes, Site::kFunction, attributes)) {
      return false;
    }
    const Site site = attributes.stage == Stage::kNone ? Site::kSignature : Site::kStageInterface;
    AttributeValues result;
    const TypeId type = decl.head.type.empty() ? kVoid : evaluator_.Type(decl.head.type);
    if (!type || !ReadAttributes(c_, evaluator_, decl.result_attributes, site, result) ||
        !CheckFunction(name.offset, attributes, type)) {
      return false;
    }
    const FunctionId id = c_.module.AddFunction(c_.Text(name), type);
    Meaning(decl).id = id.index;
    Function& function = c_.module.edit(id);
    function.stage = attributes.stage;
    function.must_use = attributes.must_use;
    function.workgroup_size = attributes.workgroup_size;
    function.subgroup_size = attributes.subgroup_size;
    function.return_attributes = result.interface;
    function.unknown_attributes = std::move(attributes.unknown);
    function.filters = std::move(attributes.filters);
    for (const Variable& parameter : c_.syntax.Variables(decl.variables)) {
      if (!Parameter(parameter, site, function.body)) return false;
    }
    return true;
  }

  bool CheckFunction(uint32_t offset, const AttributeValues& attributes, TypeId result) {
    if (result != kVoid && !c_.types.layout(result).constructible) {
      return c_.Fail(offset, "a function cannot return {}", TypeText(c_, result));
    }
    if (attributes.must_use && result == kVoid) {
      return c_.Fail(offset, "'@must_use' needs a function that returns a value");
    }
    if (attributes.stage == Stage::kCompute) {
      return attributes.workgroup_size[0] ||
             c_.Fail(offset, "a compute entry point needs '@workgroup_size'");
    }
    return (!attributes.workgroup_size[0] && !attributes.subgroup_size) ||
           c_.consumer.has_wgpu_wgsl ||
           c_.Fail(offset, "only a compute entry point has a workgroup or subgroup size");
  }

  bool Parameter(const Variable& parameter, Site site, BlockId body) {
    const TypeId type = evaluator_.Type(parameter.type);
    AttributeValues attributes;
    if (!type || !ReadAttributes(c_, evaluator_, parameter.attributes, site, attributes)) {
      return false;
    }
    const bool is_opaque = c_.types[type].kind == TypeKind::kPointer || IsHandle(c_.types[type]);
    if (!c_.types.layout(type).constructible && (!is_opaque || site == Site::kStageInterface)) {
      return c_.Fail(parameter.name.offset, "this parameter cannot be {}", TypeText(c_, type));
    }
    const ValueId value = c_.module.AddParam(body, type);
    c_.module.SetName(value, c_.Text(parameter.name));
    if (!parameter.attributes.empty()) c_.module.SetAttributes(value, attributes.interface);
    return true;
  }

  Context& c_;
  const std::span<const Decl> decls_;
  Evaluator evaluator_;
  absl::flat_hash_set<uint32_t> override_ids_;
};

}  // namespace

bool ReadDeclarations(Context& c) { return DeclarationReader(c).Run(); }

}  // namespace loopguard::wgsl
