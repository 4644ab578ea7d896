#include "src/writer/cross/limits.h"

namespace loopguard::cross {
absl::Status CheckLimits(const Module&) { return absl::OkStatus(); }
}  // namespace loopguard::cross
