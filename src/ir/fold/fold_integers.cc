// Constant evaluation for integers of any width, and for bools.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "src/ir/fold/fold_lanes.h"

namespace loopguard::fold {
namespace {

enum class Fault : uint8_t { kNone, kOverflow, kZeroDivisor, kWideShift, kCrossed, kWideField };

// Arithmetic in one integer type, on values extended to 64 bits by its sign. A result's high bits
// may be anything. Concrete types wrap, and for the abstract one an overflow is a fault.
class IntegerMath {
 public:
  explicit IntegerMath(const Type& type)
      : bits_(type.bits),
        mask_(UINT64_MAX >> (64 - type.bits)),
        is_signed_(type.is_signed),
        is_abstract_(type.kind == TypeKind::kAbstractInt) {}

  Fault fault() const { return fault_; }

  uint64_t Add(uint64_t a, uint64_t b) {
    const uint64_t sum = a + b;
    return Checked(sum, Signed((a ^ sum) & (b ^ sum)) < 0);
  }

  uint64_t Mul(uint64_t a, uint64_t b) {
    const uint64_t product = a * b;
    if (!is_abstract_ || a == 0) return product;
    return Checked(product, Signed(a) == -1 ? Signed(b) == INT64_MIN
                                            : Signed(product) / Signed(a) != Signed(b));
  }

  // One lane of an operation that treats its lanes alike.
  uint64_t Apply(Op op, const std::array<uint64_t, 4>& operands) {
    const auto [a, b, c, d] = operands;
    switch (op) {
      case Op::kAdd: return Add(a, b);
      case Op::kSub: return Checked(a - b, Signed((a ^ b) & (a ^ (a - b))) < 0);
      case Op::kMul: return Mul(a, b);
      case Op::kDiv: return Divide(a, b);
      case Op::kMod: return a - (Divide(a, b) * b);
      case Op::kAnd: return a & b;
      case Op::kOr: return a | b;
      case Op::kXor: return a ^ b;
      case Op::kShiftLeft: return ShiftLeft(a, b);
      case Op::kShiftRight: return TakesShift(b) ? ShiftRight(a, b) : Fail(Fault::kWideShift);
      case Op::kEqual: return a == b;
      case Op::kNotEqual: return a != b;
      case Op::kLess: return Less(a, b);
      case Op::kLessEqual: return !Less(b, a);
      case Op::kGreater: return Less(b, a);
      case Op::kGreaterEqual: return !Less(a, b);
      case Op::kNegate: return 0 - a;
      case Op::kComplement:
      case Op::kNot: return ~a;
      case Op::kAbs: return Less(a, 0) ? 0 - a : a;
      case Op::kSign: return Less(a, 0) ? UINT64_MAX : uint64_t{a != 0};
      case Op::kMin: return Less(b, a) ? b : a;
      case Op::kMax: return Less(a, b) ? b : a;
      case Op::kClamp: return Clamp(a, b, c);
      case Op::kCountLeadingZeros: return bits_ - std::bit_width(a & mask_);
      case Op::kCountOneBits: return std::popcount(a & mask_);
      case Op::kCountTrailingZeros: return a == 0 ? bits_ : std::countr_zero(a);
      case Op::kFirstLeadingBit: return std::bit_width(Less(a, 0) ? ~a : a) - uint64_t{1};
      case Op::kFirstTrailingBit: return a == 0 ? UINT64_MAX : std::countr_zero(a);
      case Op::kReverseBits: return Reverse(a);
      case Op::kExtractBits: return ExtractBits(a, b, c);
      case Op::kInsertBits: return InsertBits(a, b, c, d);
      case Op::kDot4I8Packed: return PackedDot<int8_t>(a, b);
      case Op::kDot4U8Packed: return PackedDot<uint8_t>(a, b);
      default: CheckFailed("the operation takes integers", __FILE__, __LINE__);
    }
  }

 private:
  static int64_t Signed(uint64_t value) { return static_cast<int64_t>(value); }
  bool Less(uint64_t a, uint64_t b) const { return is_signed_ ? Signed(a) < Signed(b) : a < b; }
  bool TakesShift(uint64_t count) const { return is_abstract_ || count < bits_; }

  uint64_t Fail(Fault fault) {
    fault_ = fault;
    return 0;
  }
  uint64_t Checked(uint64_t result, bool overflowed) {
    return is_abstract_ && overflowed ? Fail(Fault::kOverflow) : result;
  }

  // Extends the low `bits` of a value, of which there is at least one.
  uint64_t Extend(uint64_t value, uint64_t bits) const {
    return ShiftRight(value << (64 - bits), 64 - bits);
  }

  uint64_t Divide(uint64_t a, uint64_t b) {
    if (b == 0) return Fail(Fault::kZeroDivisor);
    if (!is_signed_) return a / b;
    if (a == ~(mask_ >> 1) && Signed(b) == -1) return Fail(Fault::kOverflow);
    return static_cast<uint64_t>(Signed(a) / Signed(b));
  }

  uint64_t ShiftRight(uint64_t value, uint64_t count) const {
    count = std::min<uint64_t>(count, 63);
    return is_signed_ ? static_cast<uint64_t>(Signed(value) >> count) : value >> count;
  }

  // Unlike the other operators, it may not wrap in a concrete type either.
  uint64_t ShiftLeft(uint64_t value, uint64_t count) {
    if (!TakesShift(count)) return Fail(Fault::kWideShift);
    const uint64_t shifted = count < 64 ? Extend(value << count, bits_) : 0;
    return ShiftRight(shifted, count) == value ? shifted : Fail(Fault::kOverflow);
  }

  uint64_t Clamp(uint64_t value, uint64_t low, uint64_t high) {
    if (Less(high, low)) return Fail(Fault::kCrossed);
    if (Less(value, low)) return low;
    return Less(high, value) ? high : value;
  }

  uint64_t Reverse(uint64_t value) const {
    uint64_t reversed = 0;
    for (uint64_t bit = 0; bit < bits_; ++bit) reversed = (reversed << 1) | ((value >> bit) & 1);
    return reversed;
  }

  uint64_t ExtractBits(uint64_t value, uint64_t offset, uint64_t count) {
    if (offset + count > bits_) return Fail(Fault::kWideField);
    return count == 0 ? 0 : Extend(value >> offset, count);
  }

  uint64_t InsertBits(uint64_t value, uint64_t inserted, uint64_t offset, uint64_t count) {
    if (offset + count > bits_) return Fail(Fault::kWideField);
    if (count == 0) return value;
    const uint64_t field = (UINT64_MAX >> (64 - count)) << offset;
    return (value & ~field) | ((inserted << offset) & field);
  }

  template <typename Byte>
  static uint64_t PackedDot(uint64_t a, uint64_t b) {
    int64_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      sum += static_cast<Byte>(a >> shift) * static_cast<Byte>(b >> shift);
    }
    return static_cast<uint64_t>(sum);
  }

  uint64_t bits_;
  uint64_t mask_;
  bool is_signed_;
  bool is_abstract_;
  Fault fault_ = Fault::kNone;
};

absl::Status Explain(const Call& call, Fault fault, TypeId scalar) {
  const int bits = call.module.types()[scalar].bits;
  switch (fault) {
    case Fault::kZeroDivisor: return call.Error("is a division by zero");
    case Fault::kWideShift: return call.Error(fmt::format("must shift by less than {}", bits));
    case Fault::kCrossed: return call.Error("has 'low' greater than 'high'");
    case Fault::kWideField:
      return call.Error(fmt::format("has 'offset' + 'count' greater than {}", bits));
    default: return call.Unrepresentable(scalar);
  }
}

}  // namespace

absl::StatusOr<ValueId> FoldIntegers(const Call& call) {
  Module& module = call.module;
  const TypeId first = module.type_of(call.operands[0]);
  IntegerMath math(module.types()[ScalarOf(first)]);
  std::array<uint64_t, 4> results = {};
  if (call.op == Op::kAll) results[0] = 1;
  for (uint32_t lane = 0; lane < std::max(LanesOf(first), LanesOf(call.type)); ++lane) {
    std::array<uint64_t, 4> in = {};
    for (size_t at = 0; at < call.operands.size(); ++at) {
      in[at] = static_cast<uint64_t>(module.int_value(call.Lane(at, lane)));
    }
    switch (call.op) {
      case Op::kAll: results[0] &= in[0]; break;
      case Op::kAny: results[0] |= in[0]; break;
      case Op::kDot: results[0] = math.Add(results[0], math.Mul(in[0], in[1])); break;
      default: results[lane] = math.Apply(call.op, in);
    }
  }
  if (math.fault() != Fault::kNone) return Explain(call, math.fault(), ScalarOf(first));
  std::array<ValueId, 4> lanes;
  for (uint32_t lane = 0; lane < LanesOf(call.type); ++lane) {
    lanes[lane] = module.Int(ScalarOf(call.type), results[lane]);
  }
  return call.Gather(call.type, lanes);
}

}  // namespace loopguard::fold
