// The comments of WGSL, in which a block comment may hold another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "src/support/line_map.h"

namespace loopguard {

// The size of the block comment that `text` starts with, or npos if it has no end.
inline size_t BlockCommentSize(std::string_view text) {
  size_t at = 2;
  for (size_t depth = 1; depth > 0;) {
    const size_t star = text.find('*', at);
    if (star == std::string_view::npos) return star;
    const bool opens = star > at && text[star - 1] == '/';
    const bool closes = !opens && text.substr(star).starts_with("*/");
    depth = depth + (opens ? 1 : 0) - (closes ? 1 : 0);
    at = star + (closes ? 2 : 1);
  }
  return at;
}

// The size of the comment that `text` starts with, without the line break that ends it; or 0.
inline size_t CommentSize(std::string_view text) {
  if (text.starts_with("/*")) return std::min(BlockCommentSize(text), text.size());
  return text.starts_with("//") ? LineSize(text) : 0;
}

}  // namespace loopguard
