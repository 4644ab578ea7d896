#include "src/reader/wgsl/argument_checks.h"

#include <cstdint>
#include <optional>
#include <string_view>

#include "src/reader/wgsl/values.h"
#include "src/wgsl/early_operands.h"

namespace loopguard::wgsl {
namespace {

constexpr int64_t kLargestSubgroup = 128;

// Whether its value is to be checked. naga makes few of these checks, and each version others.
bool IsKnown(const Context& c, const Operand& value) {
  return value.is_constant() && !c.unevaluated && !c.consumer.has_wgpu_wgsl;
}

// One lane of a constant scalar or vector. Every concrete number fits a double.
double LaneOf(const Module& module, const Operand& value, uint32_t lane) {
  const ValueId scalar = IsVector(value.type) ? module.part(value.value, lane) : value.value;
  return IsInteger(ScalarOf(value.type)) ? static_cast<double>(module.int_value(scalar))
                                         : module.float_value(scalar);
}

// Whether both are known, and `holds` for their lanes at some index.
template <typename Predicate>
bool AnyLanes(const Context& c, const Operand& a, const Operand& b, Predicate holds) {
  if (!IsKnown(c, a) || !IsKnown(c, b)) return false;
  for (uint32_t lane = 0; lane < LanesOf(a.type); ++lane) {
    if (holds(LaneOf(c.module, a, lane), LaneOf(c.module, b, lane))) return true;
  }
  return false;
}

template <typename Predicate>
bool AnyLane(const Context& c, const Operand& value, Predicate holds) {
  return AnyLanes(c, value, value, [&](double lane, double) { return holds(lane); });
}

bool CheckRange(Context& c, const Operand& value, int64_t low, int64_t high,
                std::string_view what) {
  const auto outside = [&](double lane) {
    return lane < static_cast<double>(low) || lane > static_cast<double>(high);
  };
  return !AnyLane(c, value, outside) ||
         c.Fail(value.offset, "{} must be from {} to {}", what, low, high);
}

bool CheckConstantRange(Context& c, const Operand& value, int64_t low, int64_t high,
                        std::string_view what) {
  return RequirePhase(c, value, Phase::kConstant, what) && CheckRange(c, value, low, high, what);
}

// Coordinates are floats when sampling, so a last argument that is an integer vector is an offset.
bool CheckTexelOffset(Context& c, const Operand& last) {
  return !IsVector(last.type) || ScalarOf(last.type) != kI32 ||
         CheckConstantRange(c, last, -8, 7, "a texel offset");
}

// The rules that the folder applies when all the arguments are constant.
bool CheckDomain(Context& c, Op op, std::span<const Operand> arguments) {
  const Operand& first = arguments.front();
  const Operand& last = arguments.back();
  switch (op) {
    case Op::kDiv:
    case Op::kMod:
      return !IsInteger(ScalarOf(last.type)) ||
             !AnyLane(c, last, [](double lane) { return lane == 0; }) ||
             c.Fail(last.offset, "integer division by zero");
    case Op::kShiftLeft:
    case Op::kShiftRight: return CheckRange(c, last, 0, 31, "a shift count");
    case Op::kClamp:
      return !AnyLanes(c, arguments[1], last, [](double low, double high) { return low > high; }) ||
             c.Fail(arguments[1].offset, "the low bound of 'clamp' is above the high one");
    case Op::kSmoothstep:
      return !AnyLanes(c, first, arguments[1], [](double a, double b) { return a == b; }) ||
             c.Fail(first.offset, "the edges of 'smoothstep' are equal");
    case Op::kExtractBits:
    case Op::kInsertBits: {
      const Operand& start = arguments[arguments.size() - 2];
      return !AnyLanes(c, start, last, [](double a, double b) { return a + b > 32; }) ||
             c.Fail(start.offset, "the offset and the count add up to more than 32 bits");
    }
    case Op::kLdexp:
      return CheckRange(c, last, INT32_MIN, ScalarOf(first.type) == kF16 ? 16 : 128,
                        "the exponent");
    default: return true;
  }
}

// The runtime-sized array at the end of a type: where it starts, and its stride.
struct Tail {
  uint64_t offset = 0;
  uint64_t stride = 0;
};

Tail TailOf(const Types& types, TypeId type) {
  if (types[type].kind == TypeKind::kArray) return {0, types.Stride(type)};
  const Member& last = types.structure(type).members.back();
  return {last.offset, types.Stride(last.type)};
}

std::optional<uint64_t> KnownBytes(const Context& c, const Operand& bytes) {
  return IsKnown(c, bytes) ? std::optional(c.module.bits(bytes.value)) : std::nullopt;
}

}  // namespace

bool CheckArguments(Context& c, Op op, std::span<const Operand> arguments) {
  switch (op) {
    case Op::kTextureGather:
      return (!IsScalar(arguments[0].type) ||
              CheckConstantRange(c, arguments[0], 0, 3, "the component")) &&
             CheckTexelOffset(c, arguments.back());
    case Op::kTextureGatherCompare:
    case Op::kTextureSample:
    case Op::kTextureSampleBias:
    case Op::kTextureSampleCompare:
    case Op::kTextureSampleCompareLevel:
    case Op::kTextureSampleGrad:
    case Op::kTextureSampleLevel: return CheckTexelOffset(c, arguments.back());
    case Op::kQuadBroadcast: return CheckConstantRange(c, arguments[1], 0, 3, "the lane");
    case Op::kSubgroupBroadcast:
      return CheckConstantRange(c, arguments[1], 0, kLargestSubgroup - 1, "the lane");
    case Op::kSubgroupShuffle:
    case Op::kSubgroupShuffleDown:
    case Op::kSubgroupShuffleUp:
    case Op::kSubgroupShuffleXor:
      return CheckRange(c, arguments[1], 0, kLargestSubgroup - 1, "this argument");
    default:
      return !ChecksEarly(op) || LatestPhase(arguments) == Phase::kConstant ||
             CheckDomain(c, op, arguments);
  }
}

bool CheckBufferView(Context& c, TypeId view, std::span<const Operand> arguments) {
  const Layout layout = c.types.layout(view);
  const bool has_size = arguments.size() == 3;
  const uint32_t where = arguments[0].offset;
  const bool is_data =
      layout.constructible || (layout.runtime_sized && c.types[view].kind != TypeKind::kBuffer);
  if (!is_data || layout.has_bool || layout.has_atomic || (has_size && !layout.runtime_sized)) {
    return c.Fail(where, "this function cannot view a buffer as {}", TypeText(c, view));
  }
  for (const Operand& bytes : arguments.subspan(1)) {
    if (!CheckRange(c, bytes, 0, UINT32_MAX, "a number of bytes")) return false;
  }
  const uint64_t offset = KnownBytes(c, arguments[1]).value_or(0);
  if (offset % layout.align != 0) {
    return c.Fail(arguments[1].offset, "the offset must be a multiple of {}", layout.align);
  }
  uint64_t size = layout.size;
  if (layout.runtime_sized) {
    const Tail tail = TailOf(c.types, view);
    const uint64_t least = tail.offset + tail.stride;
    size = has_size ? KnownBytes(c, arguments[2]).value_or(least) : least;
    if (size < least || (size - least) % tail.stride != 0) {
      return c.Fail(arguments[2].offset, "the size must be {} plus a multiple of {}", least,
                    tail.stride);
    }
  }
  const uint32_t capacity = c.types[c.types[arguments[0].type].element].count;
  return capacity == 0 || offset + size <= capacity ||
         c.Fail(where, "the view ends at byte {} of a buffer of {}", offset + size, capacity);
}

}  // namespace loopguard::wgsl
