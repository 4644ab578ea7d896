#pragma once

#include "absl/status/status.h"
#include "loopguard/loopguard_c.h"

namespace loopguard {

// Whose fault an error is: both the C API's status and the command's exit status.
inline loopguard_status OutcomeOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kOk: return LOOPGUARD_STATUS_OK;
    case absl::StatusCode::kFailedPrecondition: return LOOPGUARD_STATUS_BAD_OPTIONS;
    case absl::StatusCode::kInternal: return LOOPGUARD_STATUS_INTERNAL;
    default: return LOOPGUARD_STATUS_REFUSED;
  }
}

}  // namespace loopguard
