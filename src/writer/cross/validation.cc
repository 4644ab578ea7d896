#include "src/writer/cross/validation.h"

#include <fmt/format.h>

#include <string>

#include "spirv-tools/libspirv.hpp"
#include "src/support/escape.h"

namespace loopguard::cross {

absl::Status CheckValid(spirv::WordSpan binary) {
  // The validator refuses a source language that is newer than itself, such as Slang.
  spirv::Words words(binary.begin(), binary.end());
  for (const spirv::Instruction inst : spirv::Instructions(binary.subspan(spirv::kHeaderWords))) {
    if (inst.opcode() == SpvOpSource)
      words[inst.words().data() - binary.data() + 1] = SpvSourceLanguageUnknown;
  }
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string fault;
  tools.SetMessageConsumer(
      [&](auto /*level*/, auto /*source*/, auto /*position*/, const char* text) {
        if (fault.empty()) fault = text;
      });
  spvtools::ValidatorOptions options;
  options.SetSkipBlockLayout(true);  // SPIRV-Cross says which layouts its languages lack.
  options.SetFriendlyNames(false);
  if (tools.Validate(words.data(), words.size(), options)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("MSL and HLSL are written only from valid SPIR-V: {}",
                  EscapeForTerminal(fault.substr(0, fault.find('\n')))));
}

}  // namespace loopguard::cross
