#include "test/reference/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace loopguard::reference {

Scalar Scalar::Of(const Types& types, TypeId type) {
  const Type& lane = types[ScalarOf(type)];
  if (lane.kind == TypeKind::kBool) return {.bits = 1};
  const bool is_float = lane.kind == TypeKind::kFloat;
  return {.bits = lane.bits, .is_signed = lane.is_signed && !is_float, .is_float = is_float};
}

double Scalar::Decode(uint64_t value) const {
  if (bits == 64) return std::bit_cast<double>(value);
  if (bits == 32) return std::bit_cast<float>(static_cast<uint32_t>(value));
  const int exponent = static_cast<int>(magnitude(value) >> 10);
  const double fraction = static_cast<double>(value & 1023);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return value == magnitude(value) ? size : -size;
}

uint64_t Scalar::EncodeTruncated(double value) const {
  if (bits == 64) return std::bit_cast<uint64_t>(value);
  const uint64_t sign = uint64_t{std::signbit(value)} << (bits - 1);
  if (std::isnan(value)) return magnitude(mask());
  if (value == 0) return sign;
  const int bias = bits == 16 ? 15 : 127;
  const int exponent = std::max(std::ilogb(value), 1 - bias);
  if (exponent > bias) return sign | infinity();
  // The leading bit of a normal number adds the last 1 to its exponent field.
  const auto significand = static_cast<uint64_t>(
      std::ldexp(std::abs(value), static_cast<int>(fraction_bits()) - exponent));
  return sign | ((static_cast<uint64_t>(exponent + bias - 1) << fraction_bits()) + significand);
}

}  // namespace loopguard::reference
