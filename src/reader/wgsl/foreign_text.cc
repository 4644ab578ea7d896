#include "src/reader/wgsl/foreign_text.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "src/support/utf8.h"

namespace loopguard::wgsl {
namespace {

constexpr std::string_view kSpirvAssembly =
    "this is SPIR-V assembly, not WGSL; assemble it to a .spv file with spirv-as";
constexpr std::string_view kGlsl =
    "this is GLSL, not WGSL; compile it to a .spv file with glslangValidator";

struct Marker {
  std::string_view line_start;
  std::string_view message;
};

constexpr Marker kMarkers[] = {
    {"; SPIR-V", kSpirvAssembly}, {"OpCapability ", kSpirvAssembly},
    {"#version ", kGlsl},         {"void main(", kGlsl},
    {"layout(", kGlsl},           {"layout (", kGlsl},
};

}  // namespace

std::string_view DescribeForeignText(std::string_view text) {
  text.remove_prefix(ContentStart(text));
  while (!text.empty()) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    for (const Marker& marker : kMarkers) {
      if (text.starts_with(marker.line_start)) return marker.message;
    }
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
  return {};
}

}  // namespace loopguard::wgsl
