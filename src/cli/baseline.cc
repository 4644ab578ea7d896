#include "src/cli/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "src/api/languages.h"
#include "src/api/report.h"
#include "src/cli/files.h"
#include "src/support/escape.h"
#include "src/support/line_map.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"
#include "src/support/utf8.h"

namespace loopguard::cli {
namespace {

constexpr std::string_view kBaselineTitle =
    "# Loops that are accepted without a proof. 'loopguard analyze --update-baseline' writes "
    "this.\n";
constexpr char kAfterFile[] = ": in ";

// One spelling for all the ways to a file's folder.
std::filesystem::path Normalized(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::absolute(file, error).parent_path();
  return std::filesystem::weakly_canonical(folder, error) / file.filename();
}

}  // namespace

absl::StatusOr<Baseline> Baseline::Read(const std::string& path, bool may_be_missing) {
  Baseline baseline;
  baseline.folder_ = Normalized(path).parent_path();
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) {
    if (may_be_missing) return baseline;
    return FileError({path, ""}, "there is no such baseline; --update-baseline writes it");
  }
  InputReader reader;
  LOOPGUARD_ASSIGN_OR_RETURN(const std::string_view text, reader.Read(path));
  LOOPGUARD_RETURN_IF_ERROR(CheckText({path, text}));
  for (size_t at = ContentStart(text), size = 0; at < text.size(); at += size) {
    size = LineSize(text.substr(at));
    absl::string_view line = absl::StripAsciiWhitespace({&text[at], size});
    size += LineBreakSize(text.substr(at + size));
    if (line.empty() || line == "#" || absl::StartsWith(line, "# ")) continue;
    const bool is_unknown = absl::ConsumeSuffix(&line, ": unknown");
    if ((!is_unknown && !absl::ConsumeSuffix(&line, ": conditional")) ||
        !absl::StrContains(line, kAfterFile)) {
      return SourceError({path, text}, at,
                         "a line of a baseline is 'FILE: in FUNCTION: LOOP: conditional|unknown'");
    }
    Counts& counts = baseline.accepted_[std::string(line)];
    ++(is_unknown ? counts.unknown : counts.conditional);
  }
  return baseline;
}

std::string Baseline::NameOfFile(std::string_view path) const {
  if (path == InputName(kStandardStream)) return std::string(path);
  const std::string name = Normalized(path).lexically_proximate(folder_);
  // It must not read as a comment, or lose a blank.
  return (name.starts_with('#') || name.starts_with(' ') ? "./" : "") + EscapeForTerminal(name);
}

void Baseline::Compare(const Source& source, Language language, std::span<Finding> loops) {
  std::map<std::string, std::string> names = {{"", NameOfFile(source.name)}};
  for (const std::string& file : OriginsOf(source, language).files()) {
    if (!names.contains(file)) names[file] = NameOfFile(file);
  }
  for (const auto& [file, name] : names) compared_files_.insert(name);

  std::vector<Finding*> unproven;
  std::vector<LineColumn> keywords;
  for (Finding& loop : loops) {
    if (loop.verdict == LoopReport::Verdict::kFinite) continue;
    unproven.push_back(&loop);
    keywords.push_back({loop.input_line, loop.column});
  }
  if (unproven.empty()) return;
  const std::vector<std::string> heads = LoopHeads(source.text, language, keywords);

  // Each input has all of the baseline to itself, since several may include one file.
  Loops found;
  Loops unclaimed;
  std::vector<Counts*> room;
  for (size_t n = 0; Finding * loop : unproven) {
    const std::string identity = fmt::format("{}{}{}: {}", names[loop->file], kAfterFile,
                                             EscapeForTerminal(loop->function), heads[n++]);
    ++found[identity][loop->verdict];
    const auto known = accepted_.find(identity);
    const Counts accepted = known == accepted_.end() ? Counts() : known->second;
    room.push_back(&unclaimed.try_emplace(identity, accepted).first->second);
    uint32_t& same = (*room.back())[loop->verdict];
    loop->standing = same != 0 ? Standing::kKnown : Standing::kNew;
    if (same != 0) --same;
  }
  // A loop that finds only a line with the other verdict has got better or worse.
  for (size_t n = 0; Finding * loop : unproven) {
    Counts& left = *room[n++];
    const bool is_unknown = loop->verdict == LoopReport::Verdict::kUnknown;
    uint32_t& other = is_unknown ? left.conditional : left.unknown;
    if (loop->standing != Standing::kNew || other == 0) continue;
    --other;
    loop->standing = is_unknown ? Standing::kWorse : Standing::kKnown;
  }
  Remember(found);
}

// Keeps the fewest lines that cover each input.
void Baseline::Remember(const Loops& loops) {
  for (const auto& [identity, counts] : loops) {
    Counts& most = found_[identity];
    const uint32_t unknown = std::max(most.unknown, counts.unknown);
    most = {unknown, std::max(most.total(), counts.total()) - unknown};
  }
}

std::string Baseline::Updated() const {
  Loops all = found_;
  for (const auto& [identity, counts] : accepted_) {
    const std::string file = identity.substr(0, identity.find(kAfterFile));
    std::error_code error;
    if (!compared_files_.contains(file) && std::filesystem::exists(folder_ / file, error)) {
      all.emplace(identity, counts);
    }
  }
  std::string text(kBaselineTitle);
  for (const auto& [identity, counts] : all) {
    for (uint32_t n = 0; n < counts.total(); ++n) {
      text += identity + (n < counts.unknown ? ": unknown\n" : ": conditional\n");
    }
  }
  return text;
}

}  // namespace loopguard::cli
