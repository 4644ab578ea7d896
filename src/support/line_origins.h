// Where the lines of a preprocessor's output came from. After `#line 12 "blur.wgsl"`, or the
// `# 12 "blur.wgsl"` that cpp writes, the next line is line 12 of that file.
//
// The IR's positions are those of the input. They are mapped only where they are shown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace loopguard {

struct LineDirective {
  uint32_t offset = 0;
  uint32_t size = 0;
  uint32_t line = 0;
  std::string_view file = {};  // As it stands between the quotes, if there are any.
};

// The directive whose `#` is at `offset`, if it is well formed and has its line to itself.
std::optional<LineDirective> ParseLineDirective(std::string_view text, size_t offset);

// All that are outside comments.
std::vector<LineDirective> FindLineDirectives(std::string_view text);

struct Origin {
  std::string file;  // Empty for the input itself.
  uint32_t line = 0;
};

class LineOrigins {
 public:
  // `text` outlives this.
  explicit LineOrigins(std::string_view text);

  // Line 0, which is no line, stays so.
  Origin Of(uint32_t input_line) const;
  // The files that directives name, with repeats.
  std::vector<std::string> files() const;

 private:
  struct Run {
    uint32_t input_line;
    uint32_t line;
    std::string_view file;
  };

  std::vector<Run> runs_;
};

}  // namespace loopguard
