#include "src/writer/cross/names.h"

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "src/support/labels.h"

namespace loopguard::cross {
namespace {

// Letters and digits of ASCII, joined by single underscores. Only the number at its end is spelled
// `_n12`, so no name is one that SPIRV-Cross makes of several, as `u_n15_size_n0` for `u.size`.
std::string SafeName(std::string_view name, uint32_t number) {
  std::string safe;
  for (const char c : ShortName(name.substr(0, name.find('(')))) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (is_letter || (c >= '0' && c <= '9' && !safe.empty())) {
      if (!is_letter && safe.ends_with("_n")) safe.erase(safe.size() - 2, 1);
      safe += c;
    } else if (!safe.empty() && safe.back() != '_') {
      safe += '_';
    }
  }
  if (safe.empty() || safe.starts_with("gl_") || safe.starts_with("spv")) safe.insert(0, "v");
  return fmt::format("{}{}n{}", safe, safe.back() == '_' ? "" : "_", number);
}

}  // namespace

void MakeNamesSafe(SPIRV_CROSS_NAMESPACE::ParsedIR& ir) {
  for (auto& [id, meta] : ir.meta) {
    if (!meta.decoration.alias.empty()) meta.decoration.alias = SafeName(meta.decoration.alias, id);
    for (uint32_t at = 0; at < meta.members.size(); ++at) {
      std::string& name = meta.members[at].alias;
      if (!name.empty()) name = SafeName(name, at);
    }
  }
}

}  // namespace loopguard::cross
