// Uniform buffers. Vulkan's std140 and HLSL's constant buffers round strides up to 16 bytes, so
// they cannot declare all of WGSL's layouts: a matCx2 is the common case. Such a buffer becomes an
// array of vec4<u32>, and each load computes its own offset.
#include <vector>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

constexpr uint32_t kRowBytes = 16;
constexpr uint32_t kLaneBytes = 4;

constexpr uint64_t RoundUpToRow(uint64_t bytes) {
  return (bytes + kRowBytes - 1) / kRowBytes * kRowBytes;
}

// Which types a target lays out as WGSL does.
class UniformRules {
 public:
  UniformRules(const Types& types, bool for_hlsl)
      : types_(types), for_hlsl_(for_hlsl), fits_(types.bound()) {
    for (const TypeId type : types.all()) fits_[type] = Fits(type, /*nested=*/true) ? 1 : 0;
  }

  bool Fits(TypeId type, bool nested) const {
    switch (types_[type].kind) {
      case TypeKind::kMatrix:
      case TypeKind::kArray:
        return types_.Stride(type) % kRowBytes == 0 && fits_[types_[type].element] != 0 &&
               (!for_hlsl_ || IsUnpadded(types_[type].element));
      case TypeKind::kStruct: return MembersFit(type, nested);
      default: return !for_hlsl_ || types_[type].bits != 16;
    }
  }

 private:
  // HLSL computes a stride from the end of the last member.
  bool IsUnpadded(TypeId type) const {
    if (types_[type].kind != TypeKind::kStruct) return true;
    const Member& last = types_.structure(type).members.back();
    return RoundUpToRow(uint64_t{last.offset} + types_.layout(last.type).size) ==
           RoundUpToRow(types_.layout(type).size);
  }

  bool MembersFit(TypeId type, bool nested) const {
    uint64_t end = 0;
    for (const Member& member : types_.structure(type).members) {
      const uint64_t size = types_.layout(member.type).size;
      const bool takes_rows = !IsScalarOrVector(member.type);
      const uint64_t packed =
          takes_rows || (end % kRowBytes) + size > kRowBytes ? RoundUpToRow(end) : end;
      if (fits_[member.type] == 0 || member.offset < packed) return false;
      if (takes_rows && member.offset % kRowBytes != 0) return false;
      // HLSL can address only the members of the outermost struct. The others it packs.
      if (for_hlsl_ && nested && member.offset != packed) return false;
      if (for_hlsl_ && nested && !IsUnpadded(member.type)) return false;
      end = takes_rows ? RoundUpToRow(member.offset + size) : member.offset + size;
    }
    return true;
  }

  const Types& types_;
  bool for_hlsl_;
  IdMap<TypeId, uint8_t> fits_;
};

class UniformFlattener {
 public:
  UniformFlattener(Module& module, Growth* growth)
      : b_(module, growth), module_(module), originals_(module.inst_bound()) {}

  void Flatten(ValueId var) {
    const Type pointer = module_.type_info(var);
    Types& types = module_.types();
    const uint64_t rows = RoundUpToRow(types.layout(pointer.element).size) / kRowBytes;
    const TypeId array = types.Array(VectorOf(kU32, 4), static_cast<uint32_t>(rows));
    originals_[var] = pointer.element;
    module_.SetType(var, types.Pointer(pointer.space, array, pointer.access));
  }

  void RewriteLoads() {
    std::vector<InstId> stale;
    b_.Rewrite([&](InstId inst) {
      const Op op = b_.op(inst);
      if (op != Op::kAccess && op != Op::kLoad && op != Op::kLoadLane) return ValueId();
      const ValueId pointer = module_.operands(inst)[0];
      if (module_.type_info(pointer).kind != TypeKind::kPointer) return ValueId();
      AccessPath path = b_.PathOf(pointer);
      if (!originals_.Get(path.root)) return ValueId();
      if (op == Op::kAccess) {
        stale.push_back(inst);
        return ValueId();
      }
      if (op == Op::kLoadLane) path.indices.push_back(MemoryView(module_, inst).lane());
      return Read(b_.type_of(inst), Locate(path));
    });
    for (const InstId access : stale) module_.Remove(access);
  }

 private:
  // An address in a buffer, as the sum of three parts. Either value may be none.
  struct Address {
    ValueId var;
    uint32_t offset = 0;
    ValueId rows = {};
    ValueId bytes = {};
  };

  ValueId Sum(ValueId a, ValueId b) {
    if (!a || a == b_.U32(0)) return b;
    return b && b != b_.U32(0) ? b_.Add(a, b) : a;
  }
  ValueId Scale(ValueId index, uint32_t factor) {
    return factor == 1 ? index : b_.Mul(index, b_.U32(factor));
  }

  Address Locate(const AccessPath& path) {
    Address address = {.var = path.root};
    TypeId type = originals_[path.root];
    for (const ValueId index : path.indices) {
      const bool known = module_.IsConstant(index);
      const uint32_t at = known ? static_cast<uint32_t>(module_.bits(index)) : 0;
      if (b_.info(type).kind == TypeKind::kStruct) {
        address.offset += b_.types().structure(type).members[at].offset;
      } else if (const uint32_t stride = b_.types().Stride(type); known) {
        address.offset += at * stride;
      } else if (stride % kRowBytes == 0) {
        address.rows = Sum(address.rows, Scale(index, stride / kRowBytes));
      } else {
        address.bytes = Sum(address.bytes, Scale(index, stride));
      }
      type = b_.types().Part(type, at);
    }
    return address;
  }

  // The number of whole `unit`s before the address, not counting its rows.
  ValueId Units(const Address& address, uint32_t unit) {
    if (!address.bytes) return b_.U32(address.offset / unit);
    const ValueId bytes = Sum(address.bytes, b_.U32(address.offset));
    return b_.Div(bytes, b_.U32(unit));
  }
  // Which of `count` such units in a group the address is.
  ValueId UnitIndex(const Address& address, uint32_t unit, uint32_t count) {
    if (!address.bytes) return b_.U32(address.offset / unit % count);
    const ValueId units = Units(address, unit);
    return b_.And(units, b_.U32(count - 1));
  }
  ValueId Row(const Address& address) {
    return b_.Part(address.var, {Sum(address.rows, Units(address, kRowBytes))});
  }

  ValueId ReadScalar(TypeId type, const Address& address) {
    const ValueId row = Row(address);
    const ValueId word = b_.LoadLane(row, UnitIndex(address, kLaneBytes, 4));
    if (type != kF16) return b_.As(type, word);
    const ValueId halves = b_.Bitcast(VectorOf(kF16, 2), word);
    return b_.Part(halves, {UnitIndex(address, kLaneBytes / 2, 2)});
  }

  // Reads no lane that the value does not cover, since the binding may end with it.
  ValueId Read(TypeId type, Address address) {
    if (IsScalar(type)) return ReadScalar(type, address);
    if (IsVector(type) && b_.types().layout(type).size == kRowBytes) {
      return b_.As(type, b_.Load(Row(address)));
    }
    ValueVector parts;
    for (uint32_t at = 0; at < b_.info(type).count; ++at) {
      parts.push_back(Read(b_.info(type).element, address));
      address.offset += b_.types().Stride(type);
    }
    return b_.Construct(type, parts);
  }

  Rewriter b_;
  Module& module_;
  IdMap<ValueId, TypeId> originals_;  // What each flattened variable held.
};

}  // namespace

absl::Status FlattenUniforms(Module& module, Lowering& lowering) {
  if (lowering.consumer == SpirvConsumer::kMsl)
    return absl::OkStatus();  // It has one layout for all.
  const bool for_hlsl = lowering.consumer == SpirvConsumer::kHlsl;
  const UniformRules rules(module.types(), for_hlsl);
  UniformFlattener flattener(module, &lowering.growth);
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) != Op::kVar) continue;
    const VarView var(module, inst);
    const bool in_rows = var.space() == AddressSpace::kUniform ||
                         (var.space() == AddressSpace::kImmediate && for_hlsl);
    if (in_rows && !rules.Fits(var.stored_type(), /*nested=*/false)) flattener.Flatten(inst);
  }
  flattener.RewriteLoads();
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
