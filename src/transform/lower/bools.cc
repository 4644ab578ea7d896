// In MSL, SPIRV-Cross keeps a bool of a struct or of workgroup memory as a `short`, and converts it
// on only some of the ways in and out: a store to lane 1 lands in lane 0. So such a bool, and one
// in an array, is a u32 before SPIRV-Cross sees it.
#include "absl/container/flat_hash_set.h"
#include "src/transform/lower/annotator.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/redeclarer.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
namespace {

// Recursion follows the nesting of a type, which the readers have bounded.
class BoolWidener {
 public:
  explicit BoolWidener(Module& module) : b_(module), module_(module), redeclarer_(module) {}

  // Returns false if it meets a bool that it cannot change.
  bool Run() {
    for (const InstId inst : InstsOf(module_, Module::root())) {
      if (module_.op(inst) != Op::kVar || !HoldsBools(module_, inst)) continue;
      const AddressSpace space = VarView(module_, inst).space();
      if (space != AddressSpace::kPrivate && space != AddressSpace::kWorkgroup) return false;
      Widen(inst);
      redeclarer_.Declare(inst);
    }
    for (const FunctionId function : module_.functions()) WidenSignature(function);
    for (const FunctionId function : module_.functions()) {
      ForEachInst(module_, module_[function].body, [&](InstId inst) { Widen(inst); });
    }
    DropNarrowConstants();
    // The writer would copy each function's old type from its excerpt.
    for (Excerpt& excerpt : redeclarer_.context().excerpts) {
      if (excerpt.function) excerpt.size = 0;
    }
    redeclarer_.Commit();
    return ok_;
  }

 private:
  static bool IsBools(TypeId type) { return IsScalarOrVector(type) && ScalarOf(type) == kBool; }

  // Nothing uses them now, but SPIRV-Cross would print them.
  void DropNarrowConstants() {
    absl::flat_hash_set<uint32_t> narrow;
    for (const TypeId type : b_.types().all()) {
      const TypeKind kind = b_.info(type).kind;
      if ((kind == TypeKind::kArray || kind == TypeKind::kStruct) &&
          b_.types().layout(type).has_bool)
        narrow.insert(redeclarer_.context().type_ids.Get(type));
    }
    for (const Instruction inst : SectionOf(module_, kGlobals)) {
      if (DeclaresValue(inst) && narrow.contains(inst[1])) redeclarer_.Drop(inst[2]);
    }
  }

  TypeId Wide(TypeId type) {
    if (IsBools(type)) return ShapedLike(kU32, type);
    Type info = b_.info(type);
    if (info.kind == TypeKind::kPointer)
      return b_.types().Pointer(info.space, Wide(info.element), info.access);
    if (!b_.types().layout(type).has_bool) return type;
    if (!types_.Get(type)) {
      const TypeId wide = info.kind == TypeKind::kStruct ? WideStruct(type) : WideArray(info);
      types_.Set(type, wide);
    }
    return types_[type];
  }

  TypeId WideArray(Type array) {
    array.element = Wide(array.element);
    const TypeId type = b_.types().Intern(array);
    SpirvContext& context = redeclarer_.context();
    if (array.sized_by && context.type_ids.Get(type) == 0) {
      const uint32_t element = redeclarer_.declarations().Type(array.element);
      context.type_ids.Set(type, context.NewId());
      Append(context.sections[kGlobals], SpvOpTypeArray,
             {context.type_ids[type], element, module_.origin(array.sized_by)});
    }
    return type;
  }

  TypeId WideStruct(TypeId narrow) {
    Struct structure = b_.types().structure(narrow);
    for (Member& member : structure.members) {
      member = {.name = member.name, .type = Wide(member.type)};
    }
    const TypeId type =
        b_.types().AddStruct({.name = structure.name, .members = structure.members});
    const uint32_t id = redeclarer_.declarations().Type(type);
    Annotator notes(redeclarer_.context());
    notes.Name(id, structure.name);
    for (uint32_t at = 0; at < structure.members.size(); ++at) {
      notes.NameMember(id, at, structure.members[at].name);
    }
    return type;
  }

  ValueId WideConstant(ValueId constant) {
    const TypeId type = Wide(b_.type_of(constant));
    if (type == b_.type_of(constant)) return constant;
    if (IsScalar(type)) return module_.Int(type, module_.bits(constant));
    if (!constants_.Get(constant)) {
      ValueVector parts = b_.operands(constant);
      for (ValueId& part : parts) part = WideConstant(part);
      constants_.Set(constant, module_.Composite(type, parts));
      widened_.Set(constants_[constant], 1);
    }
    return constants_[constant];
  }

  void Retype(ValueId value) {
    module_.SetType(value, Wide(b_.type_of(value)));
    redeclarer_.context().pointer_types.erase(module_.origin(value));
    widened_.Set(value, 1);
  }

  void RetypeAll(Values values) {
    for (const ValueId value : ValueVector(values.begin(), values.end())) {
      if (HoldsBools(module_, value)) Retype(value);
    }
  }

  void WidenSignature(FunctionId function) {
    RetypeAll(module_.params(module_[function].body));
    const TypeId returned = module_[function].return_type;
    if (!IsBools(returned)) module_.edit(function).return_type = Wide(returned);
  }

  // Whether the bools among its operands become parts of something wide.
  bool PutsBools(InstId inst, bool first_is_wide) const {
    const auto is = [&](SpvOp opcode) { return IsCarriedAs(module_, inst, opcode); };
    const Op op = b_.op(inst);
    if (op == Op::kStore || op == Op::kStoreLane || is(SpvOpStore)) return first_is_wide;
    return HoldsBools(module_, inst) &&
           (op == Op::kConstruct || is(SpvOpCompositeConstruct) || is(SpvOpCompositeInsert));
  }

  void WidenOperands(InstId inst) {
    for (uint32_t at = 0; at < module_.operands(inst).size(); ++at) {
      const ValueId value = module_.operands(inst)[at];
      if (HoldsBools(module_, value)) {
        ok_ = ok_ && module_.IsConstant(value);
        if (ok_) module_.SetOperand(inst, at, WideConstant(value));
      } else if (const std::optional<CallView> call = As<CallView>(module_, inst)) {
        ok_ = ok_ &&
              b_.type_of(value) == b_.type_of(module_.params(module_[call->callee()].body)[at]);
      }
    }
  }

  void Widen(InstId inst) {
    WidenOperands(inst);
    if (Has(b_.op(inst), kControl)) {
      RetypeAll(module_.results(inst));
      for (const BlockId block : module_.blocks(inst)) RetypeAll(module_.params(block));
      return;
    }
    const ValueVector operands = b_.operands(inst);
    const bool first_is_wide =
        b_.op(inst) != Op::kCall && !operands.empty() && widened_.Get(operands[0]) != 0;
    b_.Before(inst);
    for (uint32_t at = 0; at < operands.size() && PutsBools(inst, first_is_wide); ++at) {
      const TypeId type = b_.type_of(operands[at]);
      if (IsBools(type)) module_.SetOperand(inst, at, b_.Convert(Wide(type), operands[at]));
    }
    const Type result = module_.type_info(inst);
    if (HoldsBools(module_, inst) ||
        (first_is_wide && result.kind == TypeKind::kPointer && IsBools(result.element))) {
      Retype(inst);
    } else if (first_is_wide && IsBools(b_.type_of(inst))) {
      const ValueId wide = b_.MoveOut(inst, Wide(b_.type_of(inst)));
      module_.Replace(inst, Op::kConvert, {&wide, 1});
    }
  }

  Rewriter b_;
  Module& module_;
  Redeclarer redeclarer_;
  IdMap<TypeId, TypeId> types_;
  IdMap<ValueId, ValueId> constants_;
  IdMap<ValueId, uint8_t> widened_;
  bool ok_ = true;
};

}  // namespace

absl::Status WidenBools(Module& module, Lowering& lowering) {
  bool is_needed = false;
  for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
    is_needed = is_needed || HoldsBools(module, value);
  }
  if (!is_needed || BoolWidener(module).Run()) return absl::OkStatus();
  return Refuse("a bool in a stage's interface, or a pointer to one as an argument",
                lowering.consumer);
}

}  // namespace loopguard::spirv
