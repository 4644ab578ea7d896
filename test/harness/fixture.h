// A fixture is a .wgsl or .ir file that says what to run on it. docs/fixtures.md has the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "loopguard/source.h"

namespace loopguard::test {

struct FixtureResult {
  std::vector<std::string> faults;  // What went against the lines that are written by hand.
  std::string text;                 // The fixture as it is with this run's output.
};

// Whether the text starts with a line that names a command, or expects anything. So a file that
// lacks its first line fails, and does not drop out of the run.
bool IsFixture(std::string_view text);

// The name's extension gives the language.
FixtureResult RunFixture(const Source& fixture);

// Registers one test for each fixture under test/. With `update`, a test rewrites its file's
// expected output instead of comparing it.
void RegisterFixtures(bool update);

}  // namespace loopguard::test
