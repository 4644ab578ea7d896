#include "test/reference/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace loopguard::reference {
namespace {

using Wide = __int128;

template <typename Number>
bool Compare(Op op, Number a, Number b) {
  switch (op) {
    case Op::kEqual: return a == b;
    case Op::kNotEqual: return a != b;
    case Op::kLess: return a < b;
    case Op::kLessEqual: return a <= b;
    case Op::kGreater: return a > b;
    default: return a >= b;
  }
}

uint64_t LowBits(uint64_t count) { return count == 0 ? 0 : MaskOf(count); }

// `extractBits` and `insertBits` cut their field down to the type.
struct Field {
  Field(Scalar type, uint64_t from, uint64_t length)
      : offset(std::min<uint64_t>(from, type.bits)), count(std::min(length, type.bits - offset)) {}
  uint64_t offset;
  uint64_t count;
};

// The result under WGSL's rules, in the low bits; none for an operation that is not known.
std::optional<Wide> TotalInteger(Op op, Scalar type, const Operands& in) {
  const Wide a = type.Number(in[0]);
  const Wide b = type.Number(in[1]);
  if (IsComparison(op)) return Compare(op, a, b);
  switch (op) {
    case Op::kAdd: return a + b;
    case Op::kSub: return a - b;
    case Op::kMul: return in[0] * in[1];
    case Op::kDiv: return b == 0 ? a : a / b;
    case Op::kMod: return b == 0 ? 0 : a % b;
    case Op::kAnd: return a & b;
    case Op::kOr: return a | b;
    case Op::kXor: return a ^ b;
    case Op::kShiftLeft: return in[0] << (in[1] % type.bits);
    case Op::kShiftRight: return a >> (in[1] % type.bits);
    case Op::kNegate: return -a;
    case Op::kNot:
    case Op::kComplement: return ~a;
    case Op::kAbs: return a < 0 ? -a : a;
    case Op::kSign: return std::clamp<Wide>(a, -1, 1);
    case Op::kMin: return std::min(a, b);
    case Op::kMax: return std::max(a, b);
    case Op::kClamp: return std::min(std::max(a, b), type.Number(in[2]));
    case Op::kCountOneBits: return std::popcount(in[0]);
    case Op::kCountLeadingZeros: return type.bits - std::bit_width(in[0]);
    case Op::kCountTrailingZeros: return std::min<int>(std::countr_zero(in[0]), type.bits);
    case Op::kFirstTrailingBit: return a == 0 ? -1 : std::countr_zero(in[0]);
    case Op::kFirstLeadingBit:
      return Wide{std::bit_width(static_cast<uint64_t>(a < 0 ? ~a : a))} - 1;
    case Op::kReverseBits: {
      uint64_t reversed = 0;
      for (uint32_t bit = 0; bit < type.bits; ++bit)
        reversed = (reversed << 1) | ((in[0] >> bit) & 1);
      return reversed;
    }
    case Op::kExtractBits: {
      const Field field(type, in[1], in[2]);
      if (field.count == 0) return 0;
      const Scalar narrow{.bits = static_cast<uint8_t>(field.count), .is_signed = type.is_signed};
      return narrow.Number((in[0] >> field.offset) & narrow.mask());
    }
    case Op::kInsertBits: {
      const Field field(type, in[2], in[3]);
      const Wide mask = Wide{LowBits(field.count)} << field.offset;
      return (a & ~mask) | ((Wide{in[1] & LowBits(field.count)} << field.offset) & mask);
    }
    default: return std::nullopt;
  }
}

bool UndefinedInSpirv(Op op, Scalar type, const Operands& in) {
  const Wide b = type.Number(in[1]);
  switch (op) {
    case Op::kDiv:
    case Op::kMod: return b == 0 || (b == -1 && type.Number(in[0]) == type.min());
    case Op::kShiftLeft:
    case Op::kShiftRight: return in[1] >= type.bits;
    case Op::kClamp: return b > type.Number(in[2]);
    case Op::kExtractBits: return Wide{in[1]} + in[2] > type.bits;
    case Op::kInsertBits: return Wide{in[2]} + in[3] > type.bits;
    default: return false;
  }
}

// Whether the exact result leaves the type, when it is read with this sign.
bool Wraps(Op op, Scalar type, bool is_signed, const Operands& in) {
  type.is_signed = is_signed;
  const Wide a = type.Number(in[0]);
  const Wide b = op == Op::kShiftLeft ? Wide{1} << (in[1] % type.bits) : type.Number(in[1]);
  Wide exact = 0;
  if (op == Op::kAdd) exact = a + b;
  if (op == Op::kSub) exact = a - b;
  if (op == Op::kNegate) exact = -a;
  if ((op == Op::kMul || op == Op::kShiftLeft) && __builtin_mul_overflow(a, b, &exact)) return true;
  return exact < type.min() || exact > type.max();
}

bool BreaksFlags(const Operation& operation, const Operands& in, uint64_t result) {
  const auto& [op, type, result_type, dialect, flags] = operation;
  if ((flags & kNoSignedWrap) != 0 && Wraps(op, type, true, in)) return true;
  if ((flags & kNoUnsignedWrap) != 0 && Wraps(op, type, false, in)) return true;
  if ((flags & kRelaxedPrecision) == 0 || type.bits != 32 || IsComparison(op)) return false;
  const Scalar relaxed{.bits = 16, .is_signed = type.is_signed};
  return type.Number(result) < relaxed.min() || type.Number(result) > relaxed.max();
}

// A real number as the nearest double, and the sign of what that leaves out.
struct Real {
  double value = 0;
  double error = 0;
};

Real Sum(double a, double b) {
  const double sum = a + b;
  const double part = sum - a;
  return {sum, (a - (sum - part)) + (b - part)};
}

std::optional<Real> RealResult(Op op, double a, double b, double c) {
  switch (op) {
    case Op::kAdd: return Sum(a, b);
    case Op::kSub: return Sum(a, -b);
    case Op::kMul: return Real{a * b, std::fma(a, b, -(a * b))};
    case Op::kDiv: return Real{a / b, -std::fma(a / b, b, -a) * b};
    case Op::kNegate: return Real{-a};
    case Op::kAbs: return Real{std::abs(a)};
    case Op::kMin: return Real{std::min(a, b)};
    case Op::kMax: return Real{std::max(a, b)};
    case Op::kClamp: return Real{std::min(std::max(a, b), c)};
    case Op::kFloor: return Real{std::floor(a)};
    case Op::kCeil: return Real{std::ceil(a)};
    case Op::kTrunc: return Real{std::trunc(a)};
    default: return std::nullopt;
  }
}

uint64_t Flush(Scalar type, uint64_t value, Adversary& adversary) {
  const uint64_t size = type.magnitude(value);
  const bool subnormal = size != 0 && size >> type.fraction_bits() == 0;
  return subnormal && adversary.Pick(2, 0) == 1 ? value - size : value;
}

// Either neighbor of an inexact result is allowed, and any value after an overflow.
uint64_t Round(Scalar type, Real real, Adversary& adversary) {
  uint64_t inner = type.EncodeTruncated(real.value);
  if (type.magnitude(inner) >= type.infinity()) return adversary.Any(type, inner);
  if (type.Decode(inner) == real.value) {
    if (real.error == 0) return Flush(type, inner, adversary);
    if (real.value != 0 && (real.error < 0) != (real.value < 0)) --inner;
  }
  const double below = std::abs(real.value - type.Decode(inner));
  const double above = std::abs(real.value - type.Decode(inner + 1));
  const uint64_t rounded = inner + adversary.Pick(2, below == above ? inner & 1 : above < below);
  if (type.magnitude(rounded) == type.infinity()) return adversary.Any(type, rounded);
  return Flush(type, rounded, adversary);
}

uint64_t EvaluateFloat(Op op, Scalar type, const Operands& in, Adversary& adversary) {
  std::array<double, 3> real = {};
  bool finite = true;
  for (size_t at = 0; at < real.size(); ++at) {
    real[at] = type.Decode(Flush(type, in[at], adversary));
    finite = finite && std::isfinite(real[at]);
  }
  if (IsComparison(op)) {
    const bool holds = Compare(op, real[0], real[1]);
    return finite ? holds : adversary.Pick(2, holds);
  }
  const uint64_t result = Round(type, *RealResult(op, real[0], real[1], real[2]), adversary);
  return finite ? result : adversary.Any(type, result);
}

uint64_t Convert(const Operation& operation, uint64_t value, Adversary& adversary) {
  const Scalar from = operation.type;
  const Scalar to = operation.result;
  if (!from.is_float) {
    const Wide number = from.Number(value);
    if (to.bits == 1) return number != 0;
    if (!to.is_float) return static_cast<uint64_t>(number) & to.mask();
    const auto near = static_cast<double>(number);
    return Round(to, {near, static_cast<double>(number - static_cast<Wide>(near))}, adversary);
  }
  const double real = from.Decode(Flush(from, value, adversary));
  if (!std::isfinite(real)) return adversary.Any(to, 0);
  if (to.bits == 1) return real != 0;
  if (to.is_float) return Round(to, {real}, adversary);
  const auto whole = static_cast<Wide>(std::clamp(real, -1e30, 1e30));
  const uint64_t clamped = static_cast<uint64_t>(std::clamp(whole, to.min(), to.max())) & to.mask();
  if (whole >= to.min() && whole <= to.max()) return clamped;
  if (operation.dialect == Dialect::kSpirv) return adversary.Any(to, clamped);
  if (whole < to.min()) return clamped;
  // WGSL saturates at the largest integer that the float type holds; some implementations go on to
  // the integer type's own limit.
  const double held =
      from.Decode(from.EncodeTruncated(std::nextafter(static_cast<double>(to.max() + 1), 0)));
  return adversary.Pick(2, 0) == 0 ? static_cast<uint64_t>(held) : clamped;
}

}  // namespace

bool CanEvaluate(Op op, Scalar type) {
  if (op == Op::kSelect || op == Op::kConvert || IsComparison(op)) return true;
  return type.is_float ? RealResult(op, 1, 1, 1).has_value()
                       : TotalInteger(op, type, {}).has_value();
}

uint64_t Evaluate(const Operation& operation, const Operands& operands, Adversary& adversary) {
  const Op op = operation.op;
  const Scalar type = operation.type;
  if (op == Op::kSelect) return operands[operands[2]];
  if (op == Op::kConvert) return Convert(operation, operands[0], adversary);
  if (type.is_float) return EvaluateFloat(op, type, operands, adversary);
  const uint64_t result = static_cast<uint64_t>(*TotalInteger(op, type, operands)) & type.mask();
  const bool open =
      (operation.dialect == Dialect::kSpirv && UndefinedInSpirv(op, type, operands)) ||
      (operation.flags != 0 && BreaksFlags(operation, operands, result));
  return open ? adversary.Any(type, result) : result;
}

}  // namespace loopguard::reference
