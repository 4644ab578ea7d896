#include "bench/workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"
#include "src/ir/text/printer.h"
#include "src/support/status_macros.h"

namespace loopguard::bench {
namespace {

constexpr char kDeclarations[] = R"(
@group(0) @binding(0) var<uniform> p: vec4u;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
)";

// The start of a loop. In turn they are finite in three ways, conditional and unknown.
std::string OpenLoop(int number) {
  constexpr std::string_view kLoops[] = {
      "for (var i{0} = 0u; i{0} < 4u; i{0}++) {{\n",
      "for (var i{0} = 0u; i{0} < n; i{0}++) {{\n",
      "for (var i{0} = n; i{0} > 0u; i{0} >>= 1u) {{\n",
      "for (var i{0} = p.y; i{0} < n; i{0} += 64u) {{\n",
      "for (var i{0} = n; i{0} != 0u; i{0} = data[i{0}]) {{\n",
  };
  return fmt::format(fmt::runtime(kLoops[number % std::size(kLoops)]), number) +
         fmt::format("sum = sum * 31u + data[i{0} + {0}u] * (n + 1u);\n", number);
}

// `functions` functions, each with `nests` nests of `depth` loops, and an entry point to call them.
std::string Generate(int functions, int nests, int depth) {
  std::string text = kDeclarations;
  std::string calls;
  for (int function = 0; function < functions; ++function) {
    text += fmt::format("fn f{}(n: u32) -> u32 {{\nvar sum = 0u;\n", function);
    for (int nest = 0; nest < nests; ++nest) {
      for (int level = 0; level < depth; ++level) text += OpenLoop(function + nest + level);
      for (int level = 0; level < depth; ++level) text += "}\n";
    }
    text += "return sum;\n}\n";
    calls += fmt::format("data[{0}] = f{0}(p.x);\n", function);
  }
  return text + "@compute @workgroup_size(64) fn main() {\n" + calls + "}\n";
}

}  // namespace

absl::StatusOr<Shader> LoadShader(std::string name, Language language, std::string text) {
  Shader shader = {.name = std::move(name), .language = language, .text = std::move(text)};
  LOOPGUARD_ASSIGN_OR_RETURN(shader.module, ReadModule(shader.source(), language));
  LOOPGUARD_RETURN_IF_ERROR(Validate(shader.module));
  shader.ir_text = PrintModule(shader.module);
  ForEachInst(shader.module, [&](InstId /*inst*/) { ++shader.instructions; });
  return shader;
}

absl::StatusOr<std::vector<Shader>> LoadFolder(const std::filesystem::path& folder,
                                               Language language) {
  std::error_code error;
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == (language == Language::kSpirv ? ".spv" : ".wgsl")) {
      paths.push_back(entry.path());
    }
  }
  if (error) return absl::NotFoundError(fmt::format("{}: {}", folder.string(), error.message()));
  std::sort(paths.begin(), paths.end());
  std::vector<Shader> shaders;
  for (const std::filesystem::path& path : paths) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) return absl::NotFoundError(fmt::format("cannot read {}", path.string()));
    std::ostringstream text;
    text << file.rdbuf();
    LOOPGUARD_ASSIGN_OR_RETURN(shaders.emplace_back(), LoadShader(path, language, text.str()));
  }
  return shaders;
}

// The smallest of each has tens of loops, so that fixed costs do not flatter the larger ones.
std::vector<Growth> Growths() {
  return {{"functions", [](int scale) { return Generate(10 * scale, 5, 1); }},
          {"loops", [](int scale) { return Generate(1, 50 * scale, 1); }},
          {"depth", [](int scale) { return Generate(5, 5, 2 * scale); }}};
}

}  // namespace loopguard::bench
