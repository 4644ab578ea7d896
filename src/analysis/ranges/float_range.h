// What is known of a float.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace loopguard::analysis {

// A float that is finite, however it was rounded or reassociated. `1e6 - 1e6 + 1` lies near 1, but
// its scale is 2e6, and that is what its rounding errors go by.
struct FloatRange {
  double low;
  double high;
  double scale;       // No partial sum is larger, in whatever order the parts are added.
  double spread = 1;  // No partial product but 0 is larger, or smaller than its reciprocal.
};

struct FloatFormat {
  // A double is taken for no better than a float.
  explicit FloatFormat(uint32_t width)
      : fraction_bits(width == 16 ? 10 : 23),
        smallest_normal(width == 16 ? 0x1p-14 : 0x1p-126),
        largest(width == 16 ? 65504 : 0x1.fffffep127) {}

  // The distance between floats of this magnitude.
  double Spacing(double magnitude) const {
    return std::ldexp(1.0, std::ilogb(std::max(magnitude, smallest_normal)) - fraction_bits);
  }

  int fraction_bits;
  double smallest_normal;
  double largest;
};

}  // namespace loopguard::analysis
