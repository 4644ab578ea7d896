// Shaders that are written out, for the checks that also take generated ones.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "loopguard/ir/module.h"

namespace loopguard::soundness {

struct CaseFile {
  std::string path;
  std::string text;
  Module module;
};

// The .wgsl and .ir files of a folder of the checkout, of which there must be some, by name.
// A line `// ---` starts another shader, as in a fixture.
std::vector<CaseFile> ReadCases(std::string_view folder);

Module ReadWgslOrDie(std::string_view text);

}  // namespace loopguard::soundness
