#include "src/api/foreign_input.h"

#include <string_view>

#include "src/support/source_error.h"
#include "src/support/utf8.h"

namespace loopguard {
namespace {

constexpr std::string_view kAssembly = "this is SPIR-V assembly; make it a binary with spirv-as";
constexpr std::string_view kGlsl =
    "this is GLSL, which is not read; compile it to SPIR-V with glslangValidator -V";

// How a file in another language starts.
struct Signature {
  std::string_view start;
  std::string_view cause;
};
constexpr Signature kSignatures[] = {
    {"OpCapability ", kAssembly}, {"#version", kGlsl}, {"#extension", kGlsl},
    {"layout(", kGlsl},           {"layout (", kGlsl},
};

bool HasSpirvMagic(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

// Where the first word of `text` is, past blanks and the comments of any of these languages.
size_t FirstWord(std::string_view text) {
  size_t at = ContentStart(text);
  while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
    if (text.substr(at).starts_with("//") || text[at] == ';') {
      at = text.find('\n', at);
    } else if (text.substr(at).starts_with("/*")) {
      at = text.find("*/", at + 2);
      if (at != std::string_view::npos) at += 2;
    } else {
      return at;
    }
  }
  return text.size();
}

}  // namespace

absl::Status RefuseForeignInput(const Source& source, Language expected) {
  if (HasSpirvMagic(source.text)) {
    if (expected == Language::kSpirv) return absl::OkStatus();
    return FileError(source, "this is a SPIR-V binary, not text; read it as SPIR-V");
  }
  const size_t at = FirstWord(source.text);
  for (const Signature& signature : kSignatures) {
    if (source.text.substr(at).starts_with(signature.start)) {
      return SourceError(source, at, signature.cause);
    }
  }
  return absl::OkStatus();
}

}  // namespace loopguard
