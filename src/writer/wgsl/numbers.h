// The digits of literals. Each function writes at `to`, which has room for kMaxNumberBytes, and
// returns the end of the number.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loopguard/ir/type.h"

namespace loopguard::wgsl_writer {

inline constexpr size_t kMaxNumberBytes = 32;

char* WriteLongInteger(char* to, int64_t number);

inline char* WriteInteger(char* to, int64_t number) {
  if (number < 0 || number > 9) return WriteLongInteger(to, number);
  *to = static_cast<char>('0' + number);
  return to + 1;
}

// The fewest digits that WGSL reads back as `value`, which has the type f32 or f16. They include a
// point or an exponent. Null for an infinity or a NaN.
char* WriteFloat(char* to, TypeId type, double value);

}  // namespace loopguard::wgsl_writer
