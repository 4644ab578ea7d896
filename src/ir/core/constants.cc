// A module's interned constants.
#include <algorithm>
#include <bit>
#include <vector>

#include "loopguard/ir/module.h"

namespace loopguard {

namespace {

using Table = InternTable<ValueId>;

uint64_t HashOfLeaf(TypeId type, uint64_t bits) { return Table::Mix(type.index, bits); }

uint64_t HashOfComposite(TypeId type, Values parts) {
  uint64_t hash = type.index;
  for (const ValueId part : parts) hash = Table::Mix(hash, part.index);
  return hash;
}

}  // namespace

[[gnu::noinline]] void Module::IndexConstants() {
  for (const ValueId value : IdRange<ValueId>(1, inst_bound())) {
    if (!IsConstant(value) && op(value) != Op::kUndef) continue;
    const Values parts = operands(value);
    const uint64_t hash = parts.empty() ? HashOfLeaf(type_of(value), bits(value))
                                        : HashOfComposite(type_of(value), parts);
    constants_.Intern(hash, [](ValueId) { return false; }, [value] { return value; });
  }
}

ValueId Module::InternLeaf(Op op, TypeId type, uint64_t bits) {
  if (constants_.empty()) IndexConstants();
  const auto matches = [&](ValueId other) {
    return this->bits(other) == bits && insts_[other].type == type && insts_[other].op == op;
  };
  return constants_.Intern(HashOfLeaf(type, bits), matches, [&] {
    return insts_.Add(
        {.op = op, .type = type, .slots = std::bit_cast<decltype(Inst::slots)>(bits)});
  });
}

ValueId Module::Int(TypeId type, uint64_t bits) {
  LOOPGUARD_CHECK(IsScalar(type));
  return InternLeaf(Op::kConstant, type, bits & (UINT64_MAX >> (64 - types_[type].bits)));
}

ValueId Module::Float(TypeId type, double value) {
  LOOPGUARD_CHECK(IsScalar(type));
  return InternLeaf(Op::kConstant, type, std::bit_cast<uint64_t>(value));
}

ValueId Module::Undef(TypeId type) { return InternLeaf(Op::kUndef, type, 0); }

ValueId Module::Composite(TypeId type, Values parts) {
  LOOPGUARD_CHECK(!parts.empty());
  if (std::equal(parts.begin() + 1, parts.end(), parts.begin())) parts = parts.first(1);
  if (constants_.empty()) IndexConstants();
  const auto matches = [&](ValueId other) {
    const Values others = operands(other);
    return type_of(other) == type &&
           std::equal(parts.begin(), parts.end(), others.begin(), others.end());
  };
  return constants_.Intern(HashOfComposite(type, parts), matches,
                           [&] { return NewInst(Op::kConstant, type, parts); });
}

ValueId Module::Zero(TypeId type) {
  // Parts come first, without recursion. A type stays on the stack until they all have a zero.
  std::vector<TypeId> pending;
  std::vector<ValueId> parts;
  if (!zeros_.Get(type)) pending.push_back(type);
  while (!pending.empty()) {
    const TypeId top = pending.back();
    const size_t waiting = pending.size();
    const uint32_t distinct = types_[top].kind == TypeKind::kStruct ? types_[top].count : 1;
    parts.clear();
    for (uint32_t index = 0; index < distinct && !zeros_.Get(top); ++index) {
      const TypeId part = types_.Part(top, index);
      if (!part) break;
      parts.push_back(zeros_.Get(part));
      if (!parts.back()) pending.push_back(part);
    }
    if (pending.size() > waiting) continue;
    pending.pop_back();
    if (zeros_.Get(top)) continue;
    // All bits zero is also the float 0.0, and SPIR-V's null of a type that has no parts.
    zeros_.Set(top, parts.empty() ? InternLeaf(Op::kConstant, top, 0) : Composite(top, parts));
  }
  return zeros_[type];
}

int64_t Module::int_value(ValueId constant) const {
  const Type& type = type_info(constant);
  const int spare = type.is_signed ? 64 - type.bits : 0;
  return static_cast<int64_t>(bits(constant) << spare) >> spare;
}

}  // namespace loopguard
