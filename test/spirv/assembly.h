// Test modules written in SPIR-V assembly, and SPIRV-Tools' word on what we make of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "src/spirv/words.h"

namespace loopguard::spirv {

// Assembles `text` inside prelude.spvasm. A semicolon and a space start a comment, and ` / ` stands
// for a line break. If `text` has no OpReturn, one ends it.
Words Assemble(std::string_view text, uint32_t version = Version(1, 3));
// With the names of ids that SPIRV-Tools finds friendly.
std::string Disassemble(const Words& words);
// What the validator finds wrong, or empty.
std::string Faults(const Words& words);

std::string_view BytesOf(const Words& words);
Words WordsOf(std::string_view bytes);
absl::StatusOr<Module> TryRead(const Words& words);
// These fail the test unless the step succeeds and the IR validates.
Module Read(const Words& words);
Words Write(const Module& module);
// Writes each function from its IR, changed or not.
Words Rewrite(Module module);
// If the passes end by hardening, the output has to pass ReadHardened too.
Words AfterPasses(const Words& words, std::string_view passes);

// The instructions of `words` with this opcode.
std::vector<Instruction> Find(const Words& words, uint32_t opcode);
// The instruction whose OpName is `name`.
InstId Named(const Module& module, std::string_view name);

// Each file of test/spirv/flow, by name.
std::vector<std::string> FlowFixtures();
std::string FlowFixture(const std::string& name);

}  // namespace loopguard::spirv
