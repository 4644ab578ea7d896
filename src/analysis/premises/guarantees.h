// What a proof may assume of whoever runs the module. The analysis asks this value and never the
// dialect, so a new consumer with weaker promises is one more way to fill it in.
#pragma once

#include <cstdint>

#include "loopguard/analysis.h"
#include "src/support/consumers.h"

namespace loopguard::analysis {

// Something that the caller lets us assume. It notes whether anyone asked, since a verdict cannot
// rest on it otherwise. So ask last, once all other conditions hold.
class Permission {
 public:
  explicit Permission(bool is_granted) : is_granted_(is_granted) {}

  bool Ask() const {
    was_asked_ = true;
    return is_granted_;
  }
  bool was_used() const { return is_granted_ && was_asked_; }

 private:
  bool is_granted_;
  mutable bool was_asked_ = false;
};

// Each default promises the least. docs/proofs.md gives the reasons.
struct Guarantees {
  static Guarantees Of(Dialect dialect, const AnalysisOptions& options) {
    Guarantees all = {Permission(options.signed_wrap), Permission(!options.open_module)};
    const Lapses& lapses = InfoOf(options.consumer).lapses;
    all.all_widths_wrap = !lapses.other_widths;
    all.override_initializers_hold = !lapses.override_initializers;
    all.matrix_stores_hold = !lapses.matrix_stores;
    all.group_counts_are_positive = !lapses.builtin_ranges;
    if (dialect == Dialect::kWgsl) {
      all.total_arithmetic = true;
      all.total_signed_division = !lapses.signed_division;
      all.conversions_saturate = !lapses.float_conversions;
      all.values_are_defined = true;
      all.indexing_is_harmless = !lapses.index_checks;
      all.read_only_buffers_are_fixed = true;
      all.lengths_are_fixed = true;
      all.pointers_are_plain = true;
      all.continuing_never_returns = true;
      all.smallest_subgroup = lapses.builtin_ranges ? 1 : 4;
    }
    return all;
  }

  // Signed overflow wraps, and does not give any value.
  Permission signed_wrap;
  // Nothing calls a function but the calls that we see, unless it is exported.
  Permission known_call_sites;

  // `x / 0u`, `x << 40` and `clamp(x, 9, 1)` each have one defined result.
  bool total_arithmetic = false;
  // So have `x / 0i`, `MIN / -1` and `-7 % 2`.
  bool total_signed_division = false;
  // Integers of 16 and 64 bits wrap as those of 32 do. Otherwise a signed overflow of 64 bits gives
  // any value, what is computed in 16 bits may keep more, and a search for a bit may see only 32.
  bool all_widths_wrap = false;
  // `u32(-1.0)` is 0.
  bool conversions_saturate = false;
  // Only `undef` makes an undefined value. In particular, variables start at zero.
  bool values_are_defined = false;
  // Bounds checks are yet to be added, so an access may move out of the branch that holds it.
  bool indexing_is_harmless = false;
  // A buffer that one binding only reads is not written through another.
  bool read_only_buffers_are_fixed = false;
  // `arrayLength` gives the same for a buffer each time.
  bool lengths_are_fixed = false;
  // A pointer is only loaded, stored through, indexed or given to a call.
  bool pointers_are_plain = false;
  bool continuing_never_returns = false;
  // A module variable starts with the value of its initializer, even if that uses an override.
  bool override_initializers_hold = false;
  // A matrix holds what was stored in it.
  bool matrix_stores_hold = false;
  // `num_workgroups` is not 0.
  bool group_counts_are_positive = false;
  uint32_t smallest_subgroup = 1;
  uint32_t largest_subgroup = 128;
};

}  // namespace loopguard::analysis
