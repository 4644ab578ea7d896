#include "src/reader/wgsl/token.h"

#include <array>
#include <cstddef>
#include <string_view>

namespace loopguard::wgsl {
namespace {

// clang-format off
constexpr std::string_view kReservedWords[] = {
    "NULL", "Self", "abstract", "active", "alignas", "alignof", "as", "asm", "asm_fragment",
    "async", "attribute", "auto", "await", "become", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment",
    "concept", "const_cast", "consteval", "constexpr", "constinit", "crate", "debugger", "decltype",
    "delete", "demote", "demote_to_helper", "do", "dynamic_cast", "enum", "explicit", "export",
    "extends", "extern", "external", "fallthrough", "filter", "final", "finally", "friend", "from",
    "fxgroup", "get", "goto", "groupshared", "highp", "impl", "implements", "import", "inline",
    "instanceof", "interface", "layout", "lowp", "macro", "macro_rules", "match", "mediump", "meta",
    "mod", "module", "move", "mut", "mutable", "namespace", "new", "nil", "noexcept", "noinline",
    "nointerpolation", "non_coherent", "noncoherent", "noperspective", "null", "nullptr", "of",
    "operator", "package", "packoffset", "partition", "pass", "patch", "pixelfragment", "precise",
    "precision", "premerge", "priv", "protected", "pub", "public", "readonly", "ref", "regardless",
    "register", "reinterpret_cast", "require", "resource", "restrict", "self", "set", "shared",
    "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std", "subroutine",
    "super", "target", "template", "this", "thread_local", "throw", "trait", "try", "type",
    "typedef", "typeid", "typename", "typeof", "union", "unless", "unorm", "unsafe", "unsized",
    "use", "using", "varying", "virtual", "volatile", "wgsl", "where", "with", "writeonly", "yield",
};
// clang-format on

struct Word {
  std::string_view text;
  TokenKind kind = TokenKind::kIdentifier;
};

constexpr size_t kSlots = 512;

constexpr size_t FirstSlot(std::string_view word) {
  return (static_cast<size_t>(word.front()) * 53 + static_cast<size_t>(word.back()) * 19 +
          word.size() * 7) %
         kSlots;
}

// An open hash table, filled by the compiler so that it costs nothing at start-up.
constexpr std::array<Word, kSlots> kWords = [] {
  std::array<Word, kSlots> table{};
  const auto add = [&table](std::string_view text, TokenKind kind) {
    size_t slot = FirstSlot(text);
    while (!table[slot].text.empty()) slot = (slot + 1) % kSlots;
    table[slot] = {text, kind};
  };
#define KEYWORD(name, spelling) add(spelling, TokenKind::k##name);
#include "src/reader/wgsl/tokens.inc"
  add("_", TokenKind::kUnderscore);
  for (const std::string_view word : kReservedWords) add(word, TokenKind::kReserved);
  return table;
}();

}  // namespace

std::string_view TokenText(TokenKind kind) {
  static constexpr std::string_view kSpellings[] = {
#define TOKEN(name, spelling) spelling,
#include "src/reader/wgsl/tokens.inc"
  };
  return kSpellings[static_cast<size_t>(kind)];
}

TokenKind ClassifyWord(std::string_view word) {
  size_t slot = FirstSlot(word);
  while (!kWords[slot].text.empty() && kWords[slot].text != word) slot = (slot + 1) % kSlots;
  return kWords[slot].kind;
}

}  // namespace loopguard::wgsl
