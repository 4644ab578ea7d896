#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns `expression`, an absl::Status, from the calling function unless it is OK.
#define LOOPGUARD_RETURN_IF_ERROR(expression)                                 \
  do {                                                                        \
    if (absl::Status status_if_error = (expression); !status_if_error.ok()) { \
      return status_if_error;                                                 \
    }                                                                         \
  } while (false)

// Moves the value of `expression`, an absl::StatusOr, into `target`, which may be a declaration, or
// returns its error from the calling function.
#define LOOPGUARD_ASSIGN_OR_RETURN(target, expression) \
  LOOPGUARD_ASSIGN_VIA(LOOPGUARD_PASTE(status_or_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define LOOPGUARD_ASSIGN_VIA(temporary, target, expression)  \
  auto temporary = (expression);                             \
  if (!temporary.ok()) return std::move(temporary).status(); \
  target = *std::move(temporary)
// NOLINTEND(bugprone-macro-parentheses)

#define LOOPGUARD_PASTE(a, b) LOOPGUARD_PASTE_EXPANDED(a, b)
#define LOOPGUARD_PASTE_EXPANDED(a, b) a##b

namespace loopguard {

// Older Abseil's string_view is not the standard one.
inline std::string_view MessageOf(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

}  // namespace loopguard
