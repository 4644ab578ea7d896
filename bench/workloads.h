// The shaders that the benchmarks run on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/formats.h"

namespace loopguard::bench {

struct Shader {
  Source source() const { return {name, text}; }

  std::string name;
  Language language = Language::kWgsl;
  std::string text;
  Module module = Module();
  std::string ir_text;
  int64_t instructions = 0;  // Those in blocks, so neither constants nor parameters.
};

absl::StatusOr<Shader> LoadShader(std::string name, Language language, std::string text);

// The files of `folder` with the language's extension, by name. One that does not load is an error.
absl::StatusOr<std::vector<Shader>> LoadFolder(const std::filesystem::path& folder,
                                               Language language);

// A way in which a WGSL module can grow.
struct Growth {
  const char* name;
  std::string (*generate)(int scale);
};

inline constexpr int kLargestScale = 100;

std::vector<Growth> Growths();

}  // namespace loopguard::bench
