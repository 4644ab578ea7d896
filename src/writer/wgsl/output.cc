#include "src/writer/wgsl/output.h"

#include <fmt/format.h>

#include "src/ir/core/allowance.h"

namespace loopguard::wgsl_writer {

void Output::Flush() {
  Keep({chunk_.data(), next_});
  next_ = chunk_.data();
}

void Output::Keep(std::string_view text) {
  if (!ok()) return;
  if (text_.size() + text.size() > style_.limit)
    return Fail(PastAllowance("the WGSL", style_.limit));
  text_ += text;
}

Output& Output::AppendLong(std::string_view text) {
  Flush();
  Keep(text);
  return *this;
}

Output& Output::AppendLong(const PaddedText& text) { return *this << text.view(); }

Output& Output::Predeclared(std::string_view word) {
  if (!names_.UsePredeclared(word)) FailHidden(word);
  return *this << word;
}

void Output::FailNotFinite() {
  Fail(absl::UnimplementedError("WGSL has no constant for an infinity or a NaN"));
}

void Output::FailHidden(std::string_view word) {
  Fail(absl::UnimplementedError(fmt::format(
      "the WGSL needs the predeclared '{}', which an entry point or override of that name hides",
      word)));
}

}  // namespace loopguard::wgsl_writer
