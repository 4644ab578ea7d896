#include "src/writer/cross/hlsl_signature.h"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace loopguard::cross {
namespace {

constexpr uint64_t kLocations = 31;  // Of 32 registers.
constexpr std::string_view kSemantic = " : TEXCOORD";

// The registers of each struct, by its name.
using StructSizes = absl::flat_hash_map<std::string, uint64_t>;

// A declaration such as `    nointerpolation uint2 name[3]`, in its parts.
struct Declarator {
  Declarator(std::string_view text, const StructSizes& structs) {
    const size_t space = text.rfind(' ');
    type = text.substr(0, space);
    name = text.substr(space + 1);
    const auto structure = structs.find(type.substr(type.rfind(' ') + 1));
    const bool is_matrix =
        type.size() > 2 && absl::ascii_isdigit(type.back()) && type[type.size() - 2] == 'x';
    if (structure != structs.end()) {
      registers = structure->second;
    } else if (is_matrix) {
      registers = type[type.size() - 3] - '0';
    }
    is_vector = structure == structs.end() && !is_matrix && !name.ends_with(']');
    for (size_t at = 0; (at = name.find('[', at)) != std::string::npos;) {
      registers *= std::strtoull(&name[++at], nullptr, 10);
    }
  }

  std::string type;  // With its qualifiers.
  std::string name;
  uint64_t registers = 1;  // 0 if a specialisation constant decides.
  bool is_vector = false;  // Or a scalar.
};

// Each struct is declared before its uses, with a member on each line.
StructSizes SizesOfStructs(const std::string& hlsl) {
  StructSizes structs;
  std::string name;
  uint64_t registers = 0;
  bool is_known = true;
  for (const auto piece : absl::StrSplit(hlsl, '\n')) {
    const std::string_view line(piece.data(), piece.size());
    if (constexpr std::string_view kStruct = "struct "; line.starts_with(kStruct)) {
      name = line.substr(kStruct.size());
      registers = 0;
      is_known = true;
    } else if (!name.empty() && line == "};") {
      structs[std::exchange(name, {})] = is_known ? registers : 0;
    } else if (!name.empty() && line.ends_with(';')) {
      const Declarator member(line.substr(0, line.size() - 1), structs);
      registers += member.registers;
      is_known = is_known && member.registers != 0;
    }
  }
  return structs;
}

// A declaration with ` : TEXCOORD5;` after it. A scalar or a vector is given four lanes.
struct Varying : Declarator {
  Varying(const std::string& line, const StructSizes& structs)
      : Declarator(line.substr(0, line.find(kSemantic)), structs),
        location(std::strtoull(&line[line.find(kSemantic) + kSemantic.size()], nullptr, 10)) {
    const bool has_digit = absl::ascii_isdigit(type.back());
    if (!is_vector || type.back() == '4') return;
    swizzle = std::string(".xyz").substr(0, has_digit ? 1 + type.back() - '0' : 2);
    if (has_digit) type.pop_back();
    type += '4';
  }

  uint64_t location;
  std::string swizzle;  // The lanes that it had, if they were fewer.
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
  const StructSizes structs = SizesOfStructs(hlsl);
  uint64_t next = 0;
  const std::vector<std::string> lines = absl::StrSplit(hlsl.substr(begin, size), '\n');
  for (const std::string& line : lines) {
    if (line.ends_with(": SV_Position;")) {
      position = line + '\n';
    } else if (line.find(kSemantic) == std::string::npos) {
      others += line + '\n';
    } else {
      const Varying varying(line, structs);
      if (varying.location >= kLocations) {
        return absl::UnimplementedError(
            fmt::format("location {} cannot be written as HLSL: the limit is {}", varying.location,
                        kLocations - 1));
      }
      for (; next < varying.location; ++next) {
        varyings += fmt::format("    float4 spvUnused{0}{1}{0};\n", next, kSemantic);
      }
      // Padding could overlap a value of no known size.
      next = varying.registers == 0 ? kLocations : varying.location + varying.registers;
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
