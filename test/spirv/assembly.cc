#include "test/spirv/assembly.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

#include "gtest/gtest.h"
#include "loopguard/ir/validator.h"
#include "loopguard/passes.h"
#include "spirv-tools/libspirv.hpp"
#include "src/reader/spirv/reader.h"
#include "src/writer/spirv/writer.h"
#include "test/harness/paths.h"
#include "test/harness/read_back.h"

namespace loopguard::spirv {
namespace {

struct Tools {
  Tools() {
    tools.SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&,
                                    const char* message) { messages += message; });
  }
  spvtools::SpirvTools tools{SPV_ENV_UNIVERSAL_1_6};
  std::string messages;
};

std::string Expand(std::string text) {
  for (size_t at = 0; (at = text.find(" / ", at)) != std::string::npos;) text.replace(at, 3, "\n");
  std::map<std::string, std::string> parts;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line.erase(0, line.find_first_not_of(' '));
    const size_t marker = line.starts_with('@') ? line.find(' ') : 0;
    parts[line.substr(0, marker)] += line.substr(marker) + "\n";
  }
  std::string whole;
  std::istringstream prelude(test::ReadSourceFile("test/spirv/prelude.spvasm"));
  for (std::string line; std::getline(prelude, line);) {
    whole += line.starts_with(";@") ? parts[line.substr(1)] : line + "\n";
  }
  const bool ends = parts[""].find("OpReturn") != std::string::npos;
  return whole + parts[""] + (ends ? "" : "OpReturn\n") + "OpFunctionEnd\n";
}

}  // namespace

Words Assemble(std::string_view text, uint32_t version) {
  Tools tools;
  Words words;
  if (!tools.tools.Assemble(Expand(std::string(text)), &words)) {
    ADD_FAILURE() << tools.messages;
    return {};
  }
  words[1] = version;
  return words;
}

std::string Disassemble(const Words& words) {
  Tools tools;
  std::string text;
  return tools.tools.Disassemble(words, &text) ? text : tools.messages;
}

std::string Faults(const Words& words) {
  Tools tools;
  return tools.tools.Validate(words) ? "" : "invalid: " + tools.messages + Disassemble(words);
}

std::string_view BytesOf(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

Words WordsOf(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

absl::StatusOr<Module> TryRead(const Words& words) { return ReadSpirv({"a.spv", BytesOf(words)}); }

Module Read(const Words& words) {
  absl::StatusOr<Module> module = TryRead(words);
  const absl::Status status = module.ok() ? Validate(*module) : module.status();
  EXPECT_TRUE(status.ok()) << status;
  return status.ok() ? *std::move(module) : Module();
}

Words Write(const Module& module) {
  const absl::StatusOr<Words> words = WriteSpirv(module);
  EXPECT_TRUE(words.ok()) << words.status();
  return words.value_or(Words(kHeaderWords));
}

Words Rewrite(Module module) {
  for (const FunctionId function : module.functions()) ++module.edit(function).revision;
  return Write(module);
}

Words AfterPasses(const Words& words, std::string_view passes) {
  Module module = Read(words);
  const absl::StatusOr<std::vector<PassSpec>> list = ParsePasses(passes);
  const absl::Status status = list.ok() ? RunPasses(module, *list) : list.status();
  EXPECT_TRUE(status.ok()) << status;
  if (!status.ok()) return Words(kHeaderWords);
  Words output = Write(module);
  if (passes.ends_with("prevent-infinite-loops")) {
    EXPECT_EQ(test::ReadHardened(BytesOf(output), Language::kSpirv, Dialect::kSpirv).status(),
              absl::OkStatus());
  }
  return output;
}

std::vector<Instruction> Find(const Words& words, uint32_t opcode) {
  std::vector<Instruction> found;
  for (const Instruction inst : Instructions(WordSpan(words).subspan(kHeaderWords))) {
    if (inst.opcode() == opcode) found.push_back(inst);
  }
  return found;
}

InstId Named(const Module& module, std::string_view name) {
  for (const InstId inst : IdRange<InstId>(1, module.inst_bound())) {
    if (module.name(inst) == name) return inst;
  }
  ADD_FAILURE() << "nothing is named " << name;
  return {};
}

std::vector<std::string> FlowFixtures() {
  std::vector<std::string> names;
  for (const auto& file :
       std::filesystem::directory_iterator(test::SourcePath("test/spirv/flow"))) {
    names.push_back(file.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string FlowFixture(const std::string& name) {
  return test::ReadSourceFile("test/spirv/flow/" + name + ".spvasm");
}

}  // namespace loopguard::spirv
