#include "src/reader/wgsl/token_cursor.h"

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {
namespace {

std::string Describe(TokenKind kind) {
  return kind <= TokenKind::kNumber ? std::string(TokenText(kind))
                                    : fmt::format("'{}'", TokenText(kind));
}

}  // namespace

void TokenCursor::FailExpecting(std::string_view what) {
  if (At(TokenKind::kReserved)) {
    Fail(offset(), "'{}' is a reserved word", symbols_[next_->payload()]);
  } else if (At(TokenKind::kIdentifier)) {
    Fail(offset(), "expected {}, found '{}'", what, symbols_[next_->payload()]);
  } else {
    Fail(offset(), "expected {}, found {}", what, Describe(kind()));
  }
}

void TokenCursor::FailExpecting(TokenKind kind) { FailExpecting(Describe(kind)); }

}  // namespace loopguard::wgsl
