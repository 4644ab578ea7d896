#include "src/analysis/ranges/closed_form.h"

#include "src/analysis/ranges/range.h"

namespace loopguard::analysis {
namespace {

using Natural = absl::uint128;

// The least k with low <= k * step mod modulus <= high, where 0 < low <= high < modulus. If no
// multiple of the step lies there before the first wrap, the number of wraps solves the same
// problem modulo the step, so this recurses as Euclid's algorithm does: fewer than 100 times.
std::optional<Natural> Solve(Natural step, Natural modulus, Natural low, Natural high) {
  if (step == 0) return std::nullopt;
  const Natural direct = (low + step - 1) / step;
  if (direct * step <= high) return direct;
  const auto wraps = Solve(modulus % step, step, step - (high % step), step - (low % step));
  if (!wraps) return std::nullopt;
  return (low + (modulus * *wraps) + step - 1) / step;
}

}  // namespace

std::optional<uint64_t> StepsToReach(uint32_t width, uint64_t start, uint64_t step, uint64_t first,
                                     uint64_t last) {
  const uint64_t mask = AllOnes(width);
  const uint64_t low = (first - start) & mask;
  const uint64_t high = (last - start) & mask;
  if (low == 0 || low > high) return 0;
  const std::optional<Natural> steps = Solve(step & mask, Natural(mask) + 1, low, high);
  return steps ? std::optional(absl::Uint128Low64(*steps)) : std::nullopt;
}

std::optional<uint64_t> CountRepeats(uint32_t width, const Comparison& comparison, uint64_t start,
                                     uint64_t step, uint64_t bound) {
  if (comparison.op == Op::kEqual) {
    const uint64_t margin = comparison.holds ? 1 : 0;
    return StepsToReach(width, start, step, bound + margin, bound - margin);
  }
  const uint64_t lowest = Wrap(width, Lowest(width, comparison.is_signed));
  const uint64_t highest = Wrap(width, Highest(width, comparison.is_signed));
  const uint64_t margin = comparison.holds ? 0 : 1;  // Whether the bound itself goes on.
  if (margin != 0 && bound == (comparison.EndsHigh() ? highest : lowest)) return std::nullopt;
  return comparison.EndsHigh() ? StepsToReach(width, start, step, bound + margin, highest)
                               : StepsToReach(width, start, step, lowest, bound - margin);
}

}  // namespace loopguard::analysis
