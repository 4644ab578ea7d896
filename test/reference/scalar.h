// Scalars as the interpreter holds them: each in 64 bits, zero-extended, floats as their encoding.
#pragma once

#include <cstdint>

#include "loopguard/ir/type.h"
#include "test/reference/random.h"

namespace loopguard::reference {

struct Scalar {
  // Of a scalar, or of a vector's lanes. A bool is an unsigned integer of one bit.
  static Scalar Of(const Types& types, TypeId type);

  uint64_t mask() const { return MaskOf(bits); }
  uint64_t sign_bit() const { return uint64_t{is_signed} << (bits - 1); }
  // The number that an integer's bits stand for.
  __int128 Number(uint64_t value) const {
    return static_cast<__int128>(value ^ sign_bit()) - sign_bit();
  }
  __int128 min() const { return Number(sign_bit()); }
  __int128 max() const { return min() + mask(); }

  // For floats.
  double Decode(uint64_t value) const;
  // The encoding of the largest float that is not above `value` in magnitude.
  uint64_t EncodeTruncated(double value) const;
  uint32_t fraction_bits() const { return bits == 16 ? 10 : (bits == 32 ? 23 : 52); }
  uint64_t magnitude(uint64_t value) const { return value & (mask() >> 1); }
  uint64_t infinity() const { return magnitude(~MaskOf(fraction_bits())); }

  uint8_t bits = 64;
  bool is_signed = false;
  bool is_float = false;
};

}  // namespace loopguard::reference
