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

// The lanes are signed, so a byte past ASCII is below every character.
using ByteVector = signed char __attribute__((vector_size(16)));

// All sixteen bytes must be readable.
inline ByteVector LoadBytes(const void* bytes) {
  ByteVector vector;
  std::memcpy(&vector, bytes, sizeof vector);
  return vector;
}

// One comparison does, once a wrapping addition has moved the range to the top.
inline auto InRange(ByteVector bytes, char first, char last) {
  using Wrapping = unsigned char __attribute__((vector_size(16)));
  const Wrapping moved = std::bit_cast<Wrapping>(bytes) + static_cast<unsigned char>(127 - last);
  return std::bit_cast<ByteVector>(moved) > static_cast<signed char>(126 - (last - first));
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
