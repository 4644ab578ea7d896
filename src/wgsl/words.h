// What WGSL allows in a name. Its reader and its writer both need to know.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace loopguard {

// clang-format off
inline constexpr std::string_view kKeywords[] = {
    "alias", "break", "case", "const", "const_assert", "continue", "continuing", "default", "diagnostic",
    "discard", "else", "enable", "false", "fn", "for", "if", "let", "loop",
    "override", "requires", "return", "struct", "switch", "true", "var", "while",
};
inline constexpr std::string_view kReservedWords[] = {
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

// The number of a word among the keywords and then the reserved words, from 1; or else 0. `word` is
// not empty.
size_t FindWgslWord(std::string_view word);
inline bool IsKeywordOrReserved(std::string_view word) { return FindWgslWord(word) != 0; }

// The value of a word such as `RAY_FLAG_NONE`. naga reads it as that number even where a
// declaration has the name, so in wgpu's WGSL none may.
std::optional<uint32_t> FindRayConstant(std::string_view word);

// Whether naga may give a helper of its own this name, as it does `ConstructS` for a struct `S`. It
// does not reserve these names, so a use of the helper may find the author's declaration instead.
bool MayNameNagasHelper(std::string_view name);

// A struct that the consumer declares, such as wgpu's `RayDesc`, has this before its name.
inline constexpr std::string_view kPredeclaredPrefix = "__predeclared_";

// Unicode's properties for the characters of an identifier, beyond ASCII.
bool IsXidStart(char32_t c);
bool IsXidContinue(char32_t c);

}  // namespace loopguard
