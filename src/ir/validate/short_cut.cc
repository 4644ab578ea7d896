// The loop calls nothing and copies what it reads into a local object, so that the compiler can
// keep all that in registers.
#include "src/ir/validate/short_cut.h"

#include <bit>

#include "src/ir/types/type_rules.h"
#include "src/ir/validate/operations.h"

namespace loopguard::validator {

class ShortCut {
 public:
  ShortCut(ValueTable& values, ControlChecker& control)
      : control_(control), facts_(values.facts_), scope_(values.scope()) {}

  [[gnu::always_inline]] bool Run(Place& place) {
    BlockId block = control_.innermost().block;
    InstId previous = place.previous;
    InstId id = place.next;
    while (scope_.Exists(id) && scope_[id].prev == previous && scope_[id].block == block) {
      const Inst& inst = scope_[id];
      const Step step = Judge(id, inst);
      if (step == Step::kMoveOn) [[likely]] {
        previous = id;
        id = inst.next;
        block = inst.block;  // The same, but reading it again frees a register for the rules.
        continue;
      }
      if (step == Step::kUnsure || (step == Step::kCloseBlock && !control_.innermost().control)) {
        values().scope() = scope_;
        place.previous = inst.prev;
        place.next = id;
        return step == Step::kCloseBlock;
      }
      previous = step == Step::kCloseBlock ? control_.CloseBlock(scope_) : InstId();
      block = control_.innermost().block;
      id = control_.After(previous);
    }
    values().scope() = scope_;
    place = {previous, id};
    return false;
  }

  // The root block is mostly variables and carried operations.
  [[gnu::always_inline]] void RunInRoot(Place& place) {
    while (scope_.Exists(place.next)) {
      const InstId id = place.next;
      const Inst& inst = scope_[id];
      if (inst.prev != place.previous || inst.block != Module::root()) break;
      const bool is_sound =
          inst.op == Op::kVar ? IsGlobal(inst) : inst.op == Op::kSpirvPure && IsCarried(inst);
      if (DefineUnlessVoid(id, inst, is_sound) != Step::kMoveOn) break;
      place = {id, inst.next};
    }
    values().scope() = scope_;
  }

 private:
  enum class Step : uint8_t { kUnsure, kMoveOn, kEnterBlock, kCloseBlock };

  ValueTable& values() const { return control_.values_; }

  [[gnu::always_inline]] Step Judge(InstId id, const Inst& inst) {
    // clang-format off
    switch (inst.op) {
      [[likely]] case Op::kLoad: return Define(id, inst, IsLoad(inst));
      [[likely]] case Op::kStore: return IsStore(inst) ? Step::kMoveOn : Step::kUnsure;
      [[likely]] case Op::kAccess: return Define(id, inst, IsAccess(inst));
      [[likely]] case Op::kLet: return Define(id, inst, IsLet(inst));
      [[likely]] case Op::kAdd: case Op::kSub: case Op::kMul: case Op::kDiv: case Op::kMod:
        return Define(id, inst, IsArithmetic(inst));
      case Op::kEqual: case Op::kNotEqual: case Op::kLess: case Op::kLessEqual: case Op::kGreater:
      case Op::kGreaterEqual: return Define(id, inst, IsComparison(inst));
      case Op::kShiftLeft: case Op::kShiftRight: return Define(id, inst, IsShift(inst));
      case Op::kVar: return Define(id, inst, IsVar(inst));
      case Op::kLoadLane: return Define(id, inst, IsLoadLane(inst));
      case Op::kSwizzle: return Define(id, inst, IsSwizzle(inst));
      case Op::kConstruct: return Define(id, inst, IsVectorOfScalars(inst));
      case Op::kConvert: return Define(id, inst, IsConvert(inst));
      case Op::kCall: return DefineUnlessVoid(id, inst, IsCall(inst));
      case Op::kSpirvPure: case Op::kSpirvEffect: return DefineUnlessVoid(id, inst, IsCarried(inst));
      case Op::kIf: return Open(Op::kIf, id, inst, inst.inline_count == 1 && Is(inst.slots[0], kBool));
      case Op::kLoop: return Open(Op::kLoop, id, inst, inst.inline_count == 0);
      case Op::kExitIf: case Op::kExitSwitch: case Op::kContinue: case Op::kNextIteration:
        return Close(id, inst, IsPlainEnd(inst));
      case Op::kExitLoop: return Close(id, inst, IsExitLoop(inst));
      case Op::kReturn: return Close(id, inst, IsReturn(inst));
      default: return Define(id, inst, IsUniform(inst));
    }
    // clang-format on
  }

  // --- Values.

  [[gnu::always_inline]] Step Define(InstId id, const Inst& inst, bool is_sound) {
    if (!is_sound) [[unlikely]]
      return Step::kUnsure;
    scope_.Define(id, inst.type.index);
    return Step::kMoveOn;
  }

  [[gnu::always_inline]] Step DefineUnlessVoid(InstId id, const Inst& inst, bool is_sound) {
    return is_sound && inst.type == kVoid ? Step::kMoveOn : Define(id, inst, is_sound);
  }

  // The type of an operand. If it is not known to be in scope, none, which no rule below takes.
  [[gnu::always_inline]] TypeId Use(ValueId value) {
    if (const TypeId type = scope_.TypeOf(value)) [[likely]]
      return type;
    return Admit(value);
  }
  // For a type that is not none.
  [[gnu::always_inline]] bool Is(ValueId value, TypeId type) {
    if (scope_.TypeOf(value) == type) [[likely]]
      return true;
    return Admit(value) == type;
  }
  [[gnu::always_inline]] TypeId Admit(ValueId value) {
    if (!scope_.Exists(value) || !IsGoodWord(scope_[value])) return {};
    scope_.Admit(value, scope_[value].type.index);
    return scope_[value].type;
  }
  [[gnu::always_inline]] bool IsIndex(ValueId value) {
    return FactsOf(Use(value)).kind == TypeKind::kInt;
  }

  // Returns false if they lie outside the pool.
  [[gnu::always_inline]] bool GetOperands(const Inst& inst, Values& operands) const {
    if (inst.inline_count <= Inst::kInlineOperands) {
      operands = {inst.slots.data(), inst.inline_count};
      return true;
    }
    const PoolList list = {inst.slots[0].index, inst.slots[1].index};
    if (!control_.HasList(list)) return false;
    operands = control_.View(list);
    return true;
  }

  // Whether the instruction has `count` operands, each in scope and of the type `type_at` gives.
  template <typename TypeAt>
  [[gnu::always_inline]] bool Takes(const Inst& inst, size_t count, const TypeAt& type_at) {
    Values operands;
    if (!GetOperands(inst, operands) || operands.size() != count) return false;
    for (size_t at = 0; at < count; ++at) {
      if (!Is(operands[at], type_at(at))) return false;
    }
    return true;
  }

  const TypeFacts& FactsOf(TypeId type) const { return facts_[type.index]; }
  bool Allows(TypeId type, uint8_t use) const { return (FactsOf(type).uses & use) != 0; }
  // No value in scope has an abstract type.
  static bool IsNumber(TypeId type) { return IsScalarOrVector(type) && type > VectorOf(kBool, 4); }
  // For a type that may be any number.
  bool IsPointer(TypeId type) const {
    return type.index < values().type_bound_ && FactsOf(type).kind == TypeKind::kPointer;
  }

  // --- Control flow.

  // For an `if` or a loop whose blocks have no parameters.
  [[gnu::always_inline]] Step Open(Op op, InstId id, const Inst& inst, bool has_its_operands) {
    if (!has_its_operands || inst.type != kVoid || inst.aux >= control_.controls_.size()) {
      return Step::kUnsure;
    }
    const ModuleInternals::Control& record = control_.controls_.data()[inst.aux];
    const uint32_t count = op == Op::kIf ? 2 : 3;
    const size_t first = record.first_block.index;
    if (record.block_count != count || first + count > control_.block_bound_) return Step::kUnsure;
    for (uint32_t at = 0; at < count; ++at) {
      const Block& block = control_.blocks_[first + at];
      if (block.parent != id || block.function != control_.function_ || !IsUnset(block.list)) {
        return Step::kUnsure;
      }
    }
    if (!IsUnset(record.results) && !IsOneResult(id, record.results)) return Step::kUnsure;
    control_.Push(id, op, inst.aux, scope_.mark());
    return Step::kEnterBlock;
  }

  static bool IsUnset(PoolList list) { return std::bit_cast<uint64_t>(list) == 0; }

  [[gnu::always_inline]] bool IsOneResult(InstId control, PoolList results) {
    if (results.count != 1 || !control_.HasList(results)) return false;
    const ValueId id = control_.View(results)[0];
    if (!scope_.Exists(id)) return false;
    const Inst& result = scope_[id];
    return result.op == Op::kResult && result.aux == control.index && !result.slots[0] &&
           values().Allows(result.type, kAsPlain);
  }

  [[gnu::always_inline]] Step Close(InstId id, const Inst& inst, bool is_sound) {
    if (!is_sound || inst.next || inst.type != kVoid) return Step::kUnsure;
    return control_.blocks_[inst.block.index].last == id ? Step::kCloseBlock : Step::kUnsure;
  }

  [[gnu::always_inline]] bool IsPlainEnd(const Inst& jump) {
    const Frame& here = control_.innermost();
    if (jump.op != here.plain_end || jump.aux != here.control.index) return false;
    if (here.op == Op::kLoop || here.results.count == 0) return jump.inline_count == 0;
    return here.results.count == 1 && jump.inline_count == 1 &&
           Is(jump.slots[0], scope_[control_.View(here.results)[0]].type);
  }

  [[gnu::always_inline]] bool IsExitLoop(const Inst& jump) {
    const Frame& loop = *control_.innermost().loop_or_switch;
    return loop.op == Op::kLoop && loop.control.index == jump.aux && loop.IsIn(kBody) &&
           loop.results.count == 0 && jump.inline_count == 0;
  }

  [[gnu::always_inline]] bool IsReturn(const Inst& inst) {
    if (!control_.innermost().may_return) return false;
    if (inst.inline_count == 0) return control_.return_type_ == kVoid;
    return inst.inline_count == 1 && Is(inst.slots[0], control_.return_type_);
  }

  // Only of an earlier function, which cannot lead back here unless another call goes forward.
  [[gnu::always_inline]] bool IsCall(const Inst& inst) {
    if (inst.aux == 0 || inst.aux >= control_.function_.index) return false;
    const Function& callee = values().module_[FunctionId(inst.aux)];
    const Values params = control_.ListOf(callee.body);
    return callee.stage == Stage::kNone && callee.return_type == inst.type &&
           Takes(inst, params.size(), [&](size_t at) { return scope_[params[at]].type; });
  }

  // --- Memory.

  [[gnu::always_inline]] bool IsLoad(const Inst& inst) {
    if (inst.inline_count != 1) return false;
    const TypeId pointer = scope_.TypeOf(inst.slots[0]);
    return Allows(pointer, kAsSource) && FactsOf(pointer).element == inst.type;
  }

  [[gnu::always_inline]] bool IsLoadLane(const Inst& inst) {
    if (inst.inline_count != 2 || !IsIndex(inst.slots[1])) return false;
    const TypeId pointer = scope_.TypeOf(inst.slots[0]);
    const TypeId vector = FactsOf(pointer).element;
    return Allows(pointer, kAsSource) && IsVector(vector) && ScalarOf(vector) == inst.type;
  }

  [[gnu::always_inline]] bool IsStore(const Inst& inst) {
    if (inst.inline_count != 2 || inst.type != kVoid) return false;
    const TypeId pointer = scope_.TypeOf(inst.slots[0]);
    return Allows(pointer, kAsTarget) && Is(inst.slots[1], FactsOf(pointer).element);
  }

  [[gnu::always_inline]] bool IsVar(const Inst& inst) {
    if (inst.aux != 0 || !values().Allows(inst.type, kAsTarget)) return false;
    const TypeFacts& pointer = FactsOf(inst.type);
    return pointer.space == AddressSpace::kFunction &&
           (inst.inline_count == 0 ||
            (inst.inline_count == 1 && Is(inst.slots[0], pointer.element)));
  }

  // Without an initializer.
  [[gnu::always_inline]] bool IsGlobal(const Inst& inst) const {
    if (inst.inline_count != 0 || !IsPointer(inst.type)) return false;
    const TypeFacts& pointer = FactsOf(inst.type);
    return pointer.space != AddressSpace::kFunction &&
           (pointer.space != AddressSpace::kPrivate || Allows(pointer.element, kAsPlain)) &&
           !values().types_[pointer.element].sized_by &&
           ModuleInternals::HasAttributes(values().module_, inst.aux);
  }

  // With one index.
  [[gnu::always_inline]] bool IsAccess(const Inst& inst) {
    if (inst.inline_count != 2 || !IsIndex(inst.slots[1])) return false;
    const TypeId from = scope_.TypeOf(inst.slots[0]);
    const TypeFacts& base = FactsOf(from);
    if (base.kind == TypeKind::kVector) return base.element == inst.type;
    // A value's parts are values too.
    if (base.kind != TypeKind::kPointer) return IsPart(from, inst.slots[1], inst.type);
    if (!IsPointer(inst.type)) return false;
    const TypeFacts& result = FactsOf(inst.type);
    return result.space == base.space && result.access == base.access &&
           IsPart(base.element, inst.slots[1], result.element);
  }

  [[gnu::always_inline]] bool IsPart(TypeId whole, ValueId index, TypeId part) {
    const TypeFacts& facts = FactsOf(whole);
    if (facts.kind != TypeKind::kStruct) {
      const bool has_elements = facts.kind == TypeKind::kArray || facts.kind == TypeKind::kMatrix ||
                                (facts.kind == TypeKind::kVector && !values().is_wgsl_);
      return has_elements && facts.element == part;
    }
    if (scope_[index].op != Op::kConstant) return false;
    const auto member = std::bit_cast<uint64_t>(scope_[index].slots);
    const Types& types = values().types_;
    return member < types[whole].count && types.structure(whole).members[member].type == part;
  }

  // --- Computation.

  [[gnu::always_inline]] bool IsLet(const Inst& inst) {
    return inst.inline_count == 1 && inst.type && Is(inst.slots[0], inst.type);
  }

  [[gnu::always_inline]] bool IsSwizzle(const Inst& inst) {
    return inst.inline_count == 1 &&
           OperationChecker::IsSwizzle(scope_.TypeOf(inst.slots[0]), {inst.aux}, inst.type);
  }

  [[gnu::always_inline]] bool IsVectorOfScalars(const Inst& inst) {
    const TypeId type = inst.type;
    return IsVector(type) && Takes(inst, LanesOf(type), [&](size_t) { return ScalarOf(type); });
  }

  [[gnu::always_inline]] bool IsConvert(const Inst& inst) {
    if (inst.inline_count != 1) return false;
    const TypeId from = Use(inst.slots[0]);
    return IsScalarOrVector(from) && IsScalarOrVector(inst.type) &&
           LanesOf(from) == LanesOf(inst.type) && Allows(inst.type, kAsValue);
  }

  // On scalars and vectors. One operand may be the other's scalar.
  [[gnu::always_inline]] bool IsArithmetic(const Inst& inst) {
    const TypeId type = inst.type;
    if (inst.inline_count != 2 || !IsNumber(type)) return false;
    if (Is(inst.slots[0], type)) [[likely]]
      return Is(inst.slots[1], type) || Is(inst.slots[1], ScalarOf(type));
    return Is(inst.slots[0], ScalarOf(type)) && Is(inst.slots[1], type);
  }

  [[gnu::always_inline]] bool IsShift(const Inst& inst) {
    if (inst.inline_count != 2) return false;
    const TypeId type = Use(inst.slots[0]);
    return type == inst.type && FactsOf(type).kind == TypeKind::kInt && Is(inst.slots[1], kU32);
  }

  [[gnu::always_inline]] bool IsComparison(const Inst& inst) {
    if (inst.inline_count != 2) return false;
    const TypeId type = Use(inst.slots[0]);
    return IsNumber(type) && inst.type == ShapedLike(kBool, type) && Is(inst.slots[1], type);
  }

  [[gnu::always_inline]] bool IsUniform(const Inst& inst) {
    if (static_cast<uint32_t>(inst.op) >= kOpCount) return false;
    const UniformOverload& uniform = kUniformOverloads[inst.op];
    if (uniform.arity == 0) return false;
    if (uniform.arity > Inst::kInlineOperands) {
      const TypeId type = inst.type;
      return uniform.Takes(type) && uniform.Result(type) == type &&
             Takes(inst, uniform.arity, [&](size_t) { return type; });
    }
    if (inst.inline_count != uniform.arity) return false;
    const TypeId type = Use(inst.slots[0]);
    return uniform.Takes(type) && uniform.Result(type) == inst.type &&
           (uniform.arity == 1 || Is(inst.slots[1], type));
  }

  [[gnu::always_inline]] bool IsCarried(const Inst& inst) {
    Values operands;
    if (values().is_wgsl_ || !values().capabilities_.foreign_ops || !GetOperands(inst, operands))
      return false;
    for (const ValueId operand : operands) {
      if (!Use(operand)) return false;
    }
    return (inst.type == kVoid || values().Allows(inst.type, kAsValue)) &&
           ModuleInternals::HasWords(values().module_, inst.aux);
  }

  ControlChecker& control_;
  const TypeFacts* const facts_;
  Scope scope_;
};

[[gnu::noinline]] bool TakeShortCut(ValueTable& values, ControlChecker& control, Place& place) {
  return ShortCut(values, control).Run(place);
}

void TakeShortCutInRoot(ValueTable& values, ControlChecker& control, Place& place) {
  if (control.innermost().block == Module::root()) ShortCut(values, control).RunInRoot(place);
}

}  // namespace loopguard::validator
