#include "src/api/edited_output.h"

#include "src/edit/keep_source.h"
#include "src/support/consumers.h"

namespace loopguard {
namespace {

edit::Comments CommentsFor(std::span<const LoopReport> loops, const PassOptions& options) {
  edit::Comments comments = {.other = "needed by a change to a loop"};
  if (!options.overrides.empty()) comments.other = "with the values that overrides were given";
  if (InfoOf(options.analysis.consumer).lapses.edge_cases) {
    comments.other = "spelled out, so that it means the same on every back end";
  }
  for (const LoopReport& loop : loops) {
    const auto add = [&](std::string_view first, std::string_view again) {
      comments.loops.push_back({{loop.input_line, loop.column}, first, again});
    };
    switch (loop.action) {
      case LoopReport::Action::kEntryCheck:
        add("skips the loop if it would never end", "part of the loop's entry check");
        break;
      case LoopReport::Action::kCounter:
        add("the loop has no proof that it ends, so a budget limits its trips",
            "part of the loop's budget");
        break;
      case LoopReport::Action::kRespelled:
        add("respelled, so that the browser sees the loop end and adds no counter",
            "part of respelling the loop");
        break;
      default: break;
    }
  }
  return comments;
}

}  // namespace

absl::Status CheckKeepSource(const Options& options) {
  if (options.from == Language::kWgsl && options.to.value_or(options.from) == Language::kWgsl) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      "--keep-source is for shaders that are read and written as WGSL");
}

absl::StatusOr<std::string> EditedOutput([[maybe_unused]] const Source& source,
                                         [[maybe_unused]] const Module& hardened,
                                         std::span<const LoopReport> loops,
                                         const PassOptions& options) {
  [[maybe_unused]] const edit::Comments comments = CommentsFor(loops, options);
#if defined(LOOPGUARD_WGSL_READER) && defined(LOOPGUARD_WGSL_WRITER)
  return edit::KeepSource(source, hardened, options, comments);
#else
  return absl::FailedPreconditionError("this build cannot both read and write WGSL");
#endif
}

}  // namespace loopguard
