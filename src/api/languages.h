#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "loopguard/formats.h"
#include "src/api/targets.h"
#include "src/support/line_map.h"

namespace loopguard {

struct LanguageInfo {
  Language language;
  std::string_view title;  // In messages.
  std::string_view name;   // On the command line.
  std::string_view extension;
};

// In the order of the enumeration.
inline constexpr LanguageInfo kLanguages[] = {
    {Language::kWgsl, "WGSL", "wgsl", ".wgsl"}, {Language::kSpirv, "SPIR-V", "spirv", ".spv"},
    {Language::kIr, "IR text", "ir", ".ir"},    {Language::kMsl, "MSL", "msl", ".msl"},
    {Language::kHlsl, "HLSL", "hlsl", ".hlsl"},
};

inline const LanguageInfo& InfoOf(Language language) {
  return kLanguages[static_cast<size_t>(language)];
}

// kFailedPrecondition, with the cause, unless CanRead or CanWrite.
absl::Status CheckReader(Language language);
absl::Status CheckWriter(Language language);

// Some words for each loop of a valid input, which stay the same when other code changes.
std::vector<std::string> LoopHeads(std::string_view text, Language language,
                                   std::span<const LineColumn> keywords);

// WriteModule, for a module whose input was of a known size and whose passes may be observed.
absl::StatusOr<std::string> PrepareAndWrite(Module&& module, const Destination& to,
                                            std::vector<Resource>* resources);

}  // namespace loopguard
