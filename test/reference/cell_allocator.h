// The layer under the bytecode compiler: lays types out as cells, one per scalar and without
// padding.
#pragma once

#include <bit>
#include <cstdint>

#include "loopguard/ir/walker.h"
#include "test/reference/bytecode.h"

namespace loopguard::reference {

class CellAllocator {
 protected:
  static constexpr uint32_t kMaxCells = 1 << 18;

  CellAllocator(const Module& module, const BytecodeOptions& options)
      : module_(module), types_(module.types()), options_(options), sizes_(types_.bound()) {}

  uint32_t PartCount(TypeId type) const {
    if (types_[type].kind == TypeKind::kStruct) return types_.structure(type).members.size();
    return types_[type].count != 0 ? types_[type].count : options_.runtime_array_length;
  }
  bool IsComposite(TypeId type) const {
    return types_[type].kind >= TypeKind::kVector && types_[type].kind <= TypeKind::kStruct;
  }
  TypeId PartType(TypeId type, uint32_t index) const {
    const bool is_struct = types_[type].kind == TypeKind::kStruct;
    return is_struct ? types_.structure(type).members[index].type : types_[type].element;
  }
  uint64_t Offset(TypeId type, uint32_t index) const {
    if (types_[type].kind != TypeKind::kStruct)
      return uint64_t{index} * sizes_[types_[type].element];
    uint64_t offset = 0;
    for (uint32_t at = 0; at < index; ++at) offset += sizes_[PartType(type, at)];
    return offset;
  }
  // Whether the module fits.
  bool MeasureTypes() {
    for (const TypeId type : types_.all()) {
      const uint64_t size = IsComposite(type) ? Offset(type, PartCount(type)) : type != kVoid;
      if (size > kMaxCells) return false;
      sizes_[type] = size;
    }
    uint64_t total = 0;
    for (const ValueId value : IdRange<ValueId>(1, module_.inst_bound())) {
      total += SizeOf(value);
      if (module_.op(value) == Op::kVar) total += sizes_[module_.type_info(value).element];
    }
    ForEachInst(module_, [&](InstId inst) {
      for (const ValueId operand : module_.operands(inst)) total += SizeOf(operand);
    });
    return total <= kMaxCells;
  }
  // The cells of one element of the runtime-sized array that `type` ends in, or else 0.
  uint32_t TailStride(TypeId type) const {
    if (!types_.layout(type).runtime_sized) return 0;
    while (types_[type].kind == TypeKind::kStruct) type = PartType(type, PartCount(type) - 1);
    return sizes_[types_[type].element];
  }
  uint32_t SizeOf(ValueId value) const { return sizes_[module_.type_of(value)]; }
  uint32_t NextCell() const { return code_.initial_cells.size(); }

  uint32_t Constant(uint64_t bits, Scalar type = {}) {
    code_.initial_cells.push_back(bits);
    code_.cell_types.push_back(type);
    return NextCell() - 1;
  }
  // New cells, which hold `constant` or else zero.
  Cells Allocate(TypeId type, ValueId constant = {}) {
    const Cells cells = {NextCell(), sizes_[type]};
    if (IsComposite(type)) {
      for (uint32_t at = 0; at < PartCount(type); ++at) {
        Allocate(PartType(type, at), constant ? module_.part(constant, at) : ValueId());
      }
    } else if (types_[type].kind == TypeKind::kAtomic) {
      Allocate(types_[type].element);
    } else if (IsScalar(type)) {
      const Scalar scalar = Scalar::Of(types_, type);
      const uint64_t bits = constant ? module_.bits(constant) : 0;
      Constant(scalar.is_float ? scalar.EncodeTruncated(std::bit_cast<double>(bits)) : bits,
               scalar);
    } else if (type != kVoid) {
      Constant(0);
    }
    return cells;
  }

  const Module& module_;
  const Types& types_;
  const BytecodeOptions options_;
  IdMap<TypeId, uint32_t> sizes_;  // In cells, once MeasureTypes has run.
  Bytecode code_;
};

}  // namespace loopguard::reference
