// Sixteen bytes of text at a time. Comparisons of a ByteVector work on all lanes at once.

#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace loopguard {

// The lanes are signed, so a byte past ASCII is below every character. Defining
// LOOPGUARD_PLAIN_BYTES tries the plain form on a compiler that has vector types.
#if defined(__GNUC__) && !defined(LOOPGUARD_PLAIN_BYTES)
using ByteVector = signed char __attribute__((vector_size(16)));

// One comparison does, once a wrapping addition has moved the range to the top.
inline auto InRange(ByteVector bytes, char first, char last) {
  using Wrapping = unsigned char __attribute__((vector_size(16)));
  const Wrapping moved = std::bit_cast<Wrapping>(bytes) + static_cast<unsigned char>(127 - last);
  return std::bit_cast<ByteVector>(moved) > static_cast<signed char>(126 - (last - first));
}
#else
// The same, lane by lane. A comparison gives -1 for true.
class ByteVector {
 public:
  ByteVector() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a scalar operand stands for all lanes.
  ByteVector(int each) { lanes_.fill(static_cast<signed char>(each)); }

#define LOOPGUARD_BY_LANES(op, sign)                                                    \
  friend ByteVector operator op(ByteVector a, ByteVector b) {                           \
    for (size_t at = 0; at < sizeof a; ++at)                                            \
      a.lanes_[at] = static_cast<signed char>((sign) * (a.lanes_[at] op b.lanes_[at])); \
    return a;                                                                           \
  }
  LOOPGUARD_BY_LANES(&, 1)
  LOOPGUARD_BY_LANES(|, 1)
  LOOPGUARD_BY_LANES(==, -1)
  LOOPGUARD_BY_LANES(<, -1)
  LOOPGUARD_BY_LANES(<=, -1)
#undef LOOPGUARD_BY_LANES
  void operator|=(ByteVector other) { *this = *this | other; }

 private:
  std::array<signed char, 16> lanes_;
};

inline ByteVector InRange(ByteVector bytes, char first, char last) {
  return (first <= bytes) & (bytes <= last);
}
#endif

// All sixteen bytes must be readable.
inline ByteVector LoadBytes(const void* bytes) {
  ByteVector vector;
  std::memcpy(static_cast<void*>(&vector), bytes, sizeof vector);
  return vector;
}

// Bit N of the result is lane N of the result of a comparison.
template <typename Comparison>
uint32_t LaneMask(Comparison lanes) {
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(lanes)));
#else
  static_assert(std::endian::native == std::endian::little);
  // The product gathers the low bit of each byte in its top byte.
  const auto gather = [](uint64_t half) {
    return static_cast<uint32_t>((half & 0x0101010101010101) * 0x0102040810204080 >> 56);
  };
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(lanes);
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

}  // namespace loopguard
