#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loopguard/ir/attributes.h"
#include "src/reader/wgsl/syntax.h"

namespace loopguard::wgsl {

struct Context;

enum class Extension : uint8_t {
  kF16,
  kClipDistances,
  kDualSourceBlending,
  kSubgroups,
  kPrimitiveIndex,
  kSubgroupSizeControl,
  kAtomicVec2uMinMax,
};

std::string_view ExtensionName(Extension extension);

class Extensions {
 public:
  bool Has(Extension extension) const { return (bits_ & Bit(extension)) != 0; }
  void Add(Extension extension) { bits_ |= Bit(extension); }

 private:
  static uint32_t Bit(Extension extension) { return 1U << static_cast<uint32_t>(extension); }

  uint32_t bits_ = 0;
};

// Checks the `enable`, `requires` and `diagnostic` directives, and gives them to the module.
bool ReadDirectives(Context& c);

// Appends the filters of those `attributes` that are `diagnostic`. Only directives `may_repeat`.
bool ReadFilters(Context& c, Range attributes, bool may_repeat,
                 std::vector<DiagnosticFilter>& filters);

}  // namespace loopguard::wgsl
