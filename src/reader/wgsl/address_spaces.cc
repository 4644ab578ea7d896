#include "src/reader/wgsl/address_spaces.h"

#include <string_view>

#include "src/reader/wgsl/values.h"

namespace loopguard::wgsl {
namespace {

constexpr uint8_t kHoldsArray = 1, kHoldsVectorAtomic = 2;

bool IsImmediate(AddressSpace space) {
  return space == AddressSpace::kImmediate || space == AddressSpace::kPushConstant;
}

// A type's parts have smaller ids than it has, so the table grows in order.
uint8_t ContentsOf(Context& c, TypeId id) {
  while (c.contents.size() <= id.index) {
    const TypeId next(c.contents.size());
    const Type& type = c.types[next];
    uint8_t contents = 0;
    if (type.kind == TypeKind::kArray) {
      contents = kHoldsArray | c.contents[type.element.index];
    } else if (type.kind == TypeKind::kAtomic && IsVector(type.element)) {
      contents = kHoldsVectorAtomic;
    } else if (type.kind == TypeKind::kStruct) {
      for (const Member& member : c.types.structure(next).members) {
        contents |= c.contents[member.type.index];
      }
    }
    c.contents.push_back(contents);
  }
  return c.contents[id.index];
}

// Why memory of this kind cannot hold `type`, or empty.
std::string_view StorageObstacle(Context& c, Memory memory, TypeId id) {
  const Type& type = c.types[id];
  const Layout& layout = c.types.layout(id);
  const AddressSpace space = memory.space;
  const bool is_own = space == AddressSpace::kFunction || space == AddressSpace::kPrivate;
  if (is_own && layout.constructible) return "";
  if (space == AddressSpace::kFunction && type.kind == TypeKind::kUnknownMemory && !type.element) {
    return "";
  }
  if (type.kind == TypeKind::kPointer) return "a pointer cannot be stored";
  if (IsHandle(type)) {
    return space == AddressSpace::kHandle ? "" : "textures and samplers take no address space";
  }
  if (space == AddressSpace::kHandle) return "only textures and samplers need no address space";
  if (type.sized_by && space != AddressSpace::kWorkgroup) {
    return "only workgroup memory can be sized by an override";
  }
  const bool is_lenient = c.consumer.has_wgpu_wgsl;
  const bool is_on_device =
      space == AddressSpace::kWorkgroup || space >= AddressSpace::kTaskPayload;
  if (layout.has_atomic && !is_on_device &&
      (space != AddressSpace::kStorage || (memory.access != Access::kReadWrite && !is_lenient))) {
    return "atomics need workgroup or read_write storage memory";
  }
  if (is_own || (IsImmediate(space) && !layout.constructible)) {
    return "it is not constructible";
  }
  if (!is_on_device && layout.has_bool) {
    return "a bool cannot be shared with the host";
  }
  if (IsImmediate(space) && !is_lenient && (ContentsOf(c, id) & kHoldsArray) != 0) {
    return "immediate data cannot hold an array";
  }
  if (space == AddressSpace::kWorkgroup && c.extensions.Has(Extension::kAtomicVec2uMinMax) &&
      (ContentsOf(c, id) & kHoldsVectorAtomic) != 0) {
    return "an atomic vector needs storage memory";
  }
  return "";
}

}  // namespace

std::optional<Memory> ReadMemory(Context& c, const Operand& space, const Operand* access) {
  const auto where = AsEnumerant<AddressSpace>(c, space, "an address space");
  if (!where) return std::nullopt;
  if (access == nullptr) {
    const bool is_input =
        where == AddressSpace::kUniform || where == AddressSpace::kStorage || IsImmediate(*where);
    return Memory{*where, is_input ? Access::kRead : Access::kReadWrite};
  }
  const auto mode = AsEnumerant<Access>(c, *access, "an access mode");
  if (!mode) return std::nullopt;
  if (where == AddressSpace::kStorage && mode != Access::kWrite) return Memory{*where, *mode};
  c.Fail(access->offset, "only storage memory takes an access mode, which is read or read_write");
  return std::nullopt;
}

bool CheckStorable(Context& c, Memory memory, TypeId type, uint32_t offset) {
  const std::string_view obstacle = StorageObstacle(c, memory, type);
  return obstacle.empty() ||
         c.Fail(offset, "{} cannot be in this address space: {}", TypeText(c, type), obstacle);
}

}  // namespace loopguard::wgsl
