#include "src/writer/cross/hlsl_signature.h"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace loopguard::cross {
namespace {

constexpr uint64_t kLocations = 31;  // Of 32 registers.
constexpr std::string_view kSemantic = " : TEXCOORD";

// A line such as `    nointerpolation uint2 name[3] : TEXCOORD5;`, in its parts.
struct Varying {
  explicit Varying(const std::string& line) {
    const size_t colon = line.find(kSemantic);
    const size_t space = line.rfind(' ', colon - 1);
    type = line.substr(0, space);
    name = line.substr(space + 1, colon - space - 1);
    location = std::strtoull(&line[colon + kSemantic.size()], nullptr, 10);
    const bool has_digit = absl::ascii_isdigit(type.back());
    if (has_digit && type[type.size() - 2] == 'x') registers = type[type.size() - 3] - '0';
    for (size_t at = 0; (at = name.find('[', at)) != std::string::npos;) {
      registers *= std::strtoull(&name[++at], nullptr, 10);
    }
    // An array or a matrix keeps its type. The names of structs end in `_n` and a number.
    const bool is_vector = registers == 1 && name.back() != ']' && type.find("_n") == type.npos &&
                           type.find(" _") == type.npos;
    if (!is_vector || type.back() == '4') return;
    swizzle = std::string(".xyz").substr(0, has_digit ? 1 + type.back() - '0' : 2);
    if (has_digit) type.pop_back();
    type += '4';
  }

  std::string type;  // With its qualifiers, and with four lanes.
  std::string name;
  std::string swizzle;  // The lanes that it had, if they were fewer.
  uint64_t location = 0;
  uint64_t registers = 1;
};

}  // namespace

absl::StatusOr<std::string> AlignSignature(std::string hlsl, bool is_vertex) {
  const std::string head =
      is_vertex ? "struct SPIRV_Cross_Output\n{\n" : "struct SPIRV_Cross_Input\n{\n";
  const size_t found = hlsl.find(head);
  if (found == std::string::npos) return hlsl;
  const size_t begin = found + head.size();
  const size_t size = hlsl.find("\n};", begin) - begin;

  std::string position = "    float4 gl_Position : SV_Position;\n";
  std::string varyings;
  std::string others;
  std::vector<std::pair<std::string, std::string>> edits;
  uint64_t next = 0;
  const std::vector<std::string> lines = absl::StrSplit(hlsl.substr(begin, size), '\n');
  for (const std::string& line : lines) {
    if (line.ends_with(": SV_Position;")) {
      position = line + '\n';
    } else if (line.find(kSemantic) == std::string::npos) {
      others += line + '\n';
    } else {
      const Varying varying(line);
      if (varying.location >= kLocations) {
        return absl::UnimplementedError(
            fmt::format("location {} cannot be written as HLSL: the limit is {}", varying.location,
                        kLocations - 1));
      }
      for (; next < varying.location; ++next) {
        varyings += fmt::format("    float4 spvUnused{0}{1}{0};\n", next, kSemantic);
      }
      next = varying.location + varying.registers;
      varyings +=
          fmt::format("{} {}{}{};\n", varying.type, varying.name, kSemantic, varying.location);
      const std::string use = (is_vertex ? "stage_output." : "stage_input.") + varying.name;
      const char* after = is_vertex ? " =" : ";";
      edits.emplace_back(use + after, use + varying.swizzle + after);
    }
  }
  hlsl.replace(begin, size + 1, position + varyings + others);
  if (is_vertex)
    edits.emplace_back("Output stage_output;", "Output stage_output = (SPIRV_Cross_Output)0;");
  return absl::StrReplaceAll(hlsl, edits);
}

}  // namespace loopguard::cross
