#include "src/analysis/structure/place.h"

#include <algorithm>
#include <array>

namespace loopguard::analysis {
namespace {

uint32_t PartStride(const Types& types, TypeId composite) {
  return IsVector(composite) ? types.layout(ScalarOf(composite)).size : types.Stride(composite);
}

// Whether an index has one of the shapes in which authors and robustness passes keep it in bounds.
bool IsClamped(const Module& module, ValueId index, uint32_t count) {
  if (module.op(index) == Op::kLet) index = UnaryView(module, index).operand();
  const Op op = module.op(index);
  const bool is_signed = module.type_info(index).is_signed;
  const Values operands = module.operands(index);
  const auto below = [&](ValueId value, uint64_t limit) {
    return module.IsConstant(value) && static_cast<uint64_t>(module.int_value(value)) < limit;
  };
  if (IsWeakened(module, index)) return false;
  if (op == Op::kAnd || (op == Op::kMin && !is_signed)) {
    return below(operands[0], count) || below(operands[1], count);
  }
  if (op == Op::kClamp) {
    return below(operands[2], count) && below(operands[1], module.bits(operands[2]) + 1);
  }
  return op == Op::kMod && !is_signed && below(operands[1], uint64_t{count} + 1) &&
         module.bits(operands[1]) != 0;
}

Place Whole(const Types& types, ValueId root, TypeId type) {
  const uint32_t size = types.layout(type).size;
  return {root, 0, size, type, size == UINT32_MAX ? Precision::kStray : Precision::kExact};
}

void Narrow(const Module& module, ValueId index, Place& place) {
  if (place.precision == Precision::kStray) return;
  const Types& types = module.types();
  const TypeId whole = place.type;
  const uint32_t count = types[whole].count;
  if (!module.IsConstant(index)) {
    place.precision = IsClamped(module, index, count) ? Precision::kBounded : Precision::kStray;
    place.type = types[whole].element;
    return;
  }
  if (static_cast<uint64_t>(module.int_value(index)) >= count) {
    place.precision = Precision::kStray;
    return;
  }
  const auto at = static_cast<uint32_t>(module.bits(index));
  place.type = types.Part(whole, at);
  if (place.precision != Precision::kExact) return;
  place.offset += types[whole].kind == TypeKind::kStruct ? types.structure(whole).members[at].offset
                                                         : at * PartStride(types, whole);
  place.size = types.layout(place.type).size;
}

}  // namespace

Place Locate(const Outline& outline, ValueId pointer, ValueId lane) {
  const Module& module = outline.module();
  const ValueId root = outline.root(pointer);
  const Place stray = {.root = root, .precision = Precision::kStray};
  if (!root) return stray;
  Place place = Whole(module.types(), root, module.type_info(root).element);
  std::array<ValueId, kMaxPointerSteps> steps;
  size_t count = 0;
  for (size_t followed = 0; pointer != root; pointer = AccessView(module, pointer).base()) {
    followed += 1 + AccessView(module, pointer).indices().size();
    if (followed > kMaxPointerSteps) return stray;
    steps[count++] = pointer;
    place.steps = static_cast<uint8_t>(followed);
  }
  while (count-- > 0) {  // A `let` is a step without indices.
    for (const ValueId index : AccessView(module, steps[count]).indices())
      Narrow(module, index, place);
  }
  if (lane) Narrow(module, lane, place);
  return place;
}

Place LocateInValue(const Module& module, const AccessView& access) {
  Place place = Whole(module.types(), access.base(), module.type_of(access.base()));
  for (const ValueId index : access.indices()) Narrow(module, index, place);
  return place;
}

PartAt::PartAt(const Types& types, TypeId composite, uint32_t byte) {
  if (types[composite].kind == TypeKind::kStruct) {
    const std::vector<Member>& members = types.structure(composite).members;
    const auto after = std::upper_bound(members.begin(), members.end(), byte,
                                        [](uint32_t at, const Member& m) { return at < m.offset; });
    index = static_cast<uint32_t>(after - members.begin()) - 1;
    offset = byte - members[index].offset;
  } else {
    const uint32_t stride = PartStride(types, composite);
    index = byte / stride;
    offset = byte % stride;
  }
  type = types.Part(composite, index);
}

}  // namespace loopguard::analysis
