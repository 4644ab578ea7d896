// The validator's inner loop. It accepts runs of the most common instructions and never refuses: it
// stops at the first that it is unsure of, which the full rules then judge.
#pragma once

#include <bit>

#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/ir/type_rules.h"
#include "src/ir/validator_values.h"

namespace loopguard::validator {

// `Validate` without short cuts, for the test that the two agree.
absl::Status ValidateInFull(const Module& module);

// Between two instructions of a block. `next` is not checked yet.
struct Place {
  InstId previous;
  InstId next;
};

// It copies what it reads into a local object, which the compiler keeps in registers.
class ShortCut {
 public:
  // Moves `place` on in a function's block, and brings the values that it passes into scope.
  // Returns the instruction at which it stops if its id and links are sound, and otherwise null.
  [[gnu::always_inline]] static const Inst* Skip(ValueTable& values, BlockId block, Place& place) {
    const ShortCut self(values);
    ValueTable::Mark top = values.top_;
    const Inst* stop = nullptr;
    auto [previous, id] = place;
    while (id.index < self.bound_) {
      const Inst& inst = self.insts_[id.index];
      if (inst.prev != previous || inst.block != block) break;
      if (self.YieldsSoundly(inst)) {
        self.visible_[id.index] = static_cast<SmallType>(inst.type.index);
        *top++ = id.index;
      } else if (inst.op != Op::kStore || !self.IsStore(inst)) {
        stop = &inst;
        break;
      }
      previous = id;
      id = inst.next;
    }
    values.top_ = top;
    place = {previous, id};
    return stop;
  }

 private:
  explicit ShortCut(ValueTable& values)
      : values_(values),
        insts_(&values.module_[InstId()]),
        facts_(values.facts_.data()),
        visible_(values.visible_.data()),
        bound_(values.value_bound_) {}

  // The type of an operand. If it is not known to be in scope, none, which no rule below takes.
  [[gnu::always_inline]] TypeId Use(ValueId value) const {
    if (value.index >= bound_) return {};
    if (const SmallType type = visible_[value.index]) [[likely]]
      return TypeId(type);
    const Inst& constant = insts_[value.index];
    if (!IsGoodWord(constant)) return {};
    visible_[value.index] = static_cast<SmallType>(constant.type.index);
    return constant.type;
  }
  const TypeFacts& FactsOf(TypeId type) const { return facts_[type.index]; }
  bool Allows(TypeId type, uint8_t use) const { return (FactsOf(type).uses & use) != 0; }
  // For a type that may be any number.
  bool IsPointer(TypeId type) const {
    return type.index < values_.type_bound_ && FactsOf(type).kind == TypeKind::kPointer;
  }

  [[gnu::always_inline]] bool YieldsSoundly(const Inst& inst) const {
    if (inst.inline_count == 2) {
      const TypeId first = Use(inst.slots[0]);
      const TypeId second = Use(inst.slots[1]);
      if (inst.op >= Op::kAdd && inst.op <= Op::kMod && first == second) {
        return first == inst.type && Allows(first, kAsNumber);
      }
      if (inst.op == Op::kAccess) return IsAccess(inst, first, second);
      return IsUniform(inst, 2, first, second);
    }
    if (inst.inline_count != 1) return false;
    const TypeId type = Use(inst.slots[0]);
    if (inst.op == Op::kLoad) return Allows(type, kAsSource) && FactsOf(type).element == inst.type;
    if (inst.op == Op::kLet) return type == inst.type && type;
    if (inst.op == Op::kVar) return IsVar(inst, type);
    if (inst.op == Op::kConvert) return IsConvert(type, inst.type);
    return IsUniform(inst, 1, type, type);
  }

  [[gnu::always_inline]] bool IsStore(const Inst& inst) const {
    return inst.inline_count == 2 && inst.type == kVoid &&
           CanStore(Use(inst.slots[0]), Use(inst.slots[1]));
  }

  bool CanStore(TypeId pointer, TypeId value) const {
    return Allows(pointer, kAsTarget) && FactsOf(pointer).element == value;
  }

  bool IsVar(const Inst& inst, TypeId initializer) const {
    return inst.aux == 0 && inst.type.index < values_.type_bound_ &&
           CanStore(inst.type, initializer) && FactsOf(inst.type).space == AddressSpace::kFunction;
  }

  bool IsConvert(TypeId from, TypeId to) const {
    return IsScalarOrVector(from) && IsScalarOrVector(to) && LanesOf(from) == LanesOf(to) &&
           Allows(to, kAsValue);
  }

  // An access with one index.
  [[gnu::always_inline]] bool IsAccess(const Inst& inst, TypeId from, TypeId index) const {
    if (FactsOf(index).kind != TypeKind::kInt) return false;
    const TypeFacts& base = FactsOf(from);
    if (base.kind == TypeKind::kVector) return base.element == inst.type;
    // A value's parts are values too.
    if (base.kind != TypeKind::kPointer) return IsPart(from, inst.slots[1], inst.type);
    if (!IsPointer(inst.type)) return false;
    const TypeFacts& result = FactsOf(inst.type);
    return result.space == base.space && result.access == base.access &&
           IsPart(base.element, inst.slots[1], result.element);
  }

  // For an array or a struct.
  [[gnu::always_inline]] bool IsPart(TypeId whole, ValueId index, TypeId part) const {
    const TypeFacts& facts = FactsOf(whole);
    if (facts.kind == TypeKind::kArray) return facts.element == part;
    if (facts.kind != TypeKind::kStruct || insts_[index.index].op != Op::kConstant) return false;
    const auto member = std::bit_cast<uint64_t>(insts_[index.index].slots);
    const Types& types = values_.types_;
    return member < types[whole].count && types.structure(whole).members[member].type == part;
  }

  static bool IsUniform(const Inst& inst, size_t arity, TypeId first, TypeId last) {
    const auto op = static_cast<uint32_t>(inst.op);
    if (op >= kOpCount || kUniformOverloads[op].arity != arity) return false;
    const UniformOverload& uniform = kUniformOverloads[op];
    const TypeId type = uniform.Join(first, last);
    return uniform.Takes(type) && uniform.Result(type) == inst.type;
  }

  const ValueTable& values_;
  const Inst* insts_;
  const TypeFacts* facts_;
  SmallType* visible_;
  uint32_t bound_;
};

}  // namespace loopguard::validator
