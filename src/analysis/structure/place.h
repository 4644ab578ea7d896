// Parts of variables and of composite values, named by their byte offsets.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "src/analysis/structure/outline.h"

namespace loopguard::analysis {

enum class Precision : uint8_t {
  kExact,    // Constant indices, all in bounds.
  kBounded,  // In bounds, somewhere in the place's bytes.
  kStray,  // Perhaps out of bounds: a write may hit any part of the root, and a read give anything.
};

struct Place {
  bool Overlaps(const Place& other) const {
    return precision == Precision::kStray || other.precision == Precision::kStray ||
           (offset < uint64_t{other.offset} + other.size && other.offset < uint64_t{offset} + size);
  }

  ValueId root = {};
  uint32_t offset = 0;
  uint32_t size = 0;
  TypeId type = {};
  Precision precision = Precision::kExact;
  uint8_t steps = 0;  // And indices, that were followed to find it.
};

// What a pointer points to, or one lane of that.
Place Locate(const Outline& outline, ValueId pointer, ValueId lane = {});
inline Place Locate(const Outline& outline, const MemoryView& access) {
  return Locate(outline, access.pointer(), access.lane());
}
// The part of its composite that an `access` of a value takes.
Place LocateInValue(const Module& module, const AccessView& access);

// The part of a composite type that holds a byte.
struct PartAt {
  PartAt(const Types& types, TypeId composite, uint32_t byte);

  uint32_t index;
  TypeId type;
  uint32_t offset;  // Of the byte, within the part.
};

// The scalar at an offset of any type, and the indices that lead to it.
inline TypeId ScalarAt(const Types& types, TypeId type, uint32_t offset,
                       std::vector<uint32_t>* path = nullptr) {
  while (!IsScalar(type)) {
    const PartAt part(types, type, offset);
    if (path != nullptr) path->push_back(part.index);
    type = part.type;
    offset = part.offset;
  }
  return type;
}

}  // namespace loopguard::analysis
