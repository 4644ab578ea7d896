#include "src/writer/cross/validation.h"

#include <fmt/format.h>

#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "spirv-tools/libspirv.hpp"
#include "src/support/escape.h"

namespace loopguard::cross {

namespace {

// The validator's first complaint, if it has one.
std::optional<std::string> FaultOf(const spirv::Words& words) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string fault;
  tools.SetMessageConsumer(
      [&](auto /*level*/, auto /*source*/, auto /*position*/, const char* text) {
        if (fault.empty()) fault = text;
      });
  spvtools::ValidatorOptions options;
  options.SetSkipBlockLayout(true);  // SPIRV-Cross says which layouts its languages lack.
  options.SetFriendlyNames(false);
  if (tools.Validate(words.data(), words.size(), options)) return std::nullopt;
  return fault.substr(0, fault.find('\n'));
}

// Whether this declares a source language, a capability or an execution mode, such as Slang or
// MaximallyReconvergesKHR, that is newer than the validator, which would refuse the whole module.
bool IsTooNew(spirv::WordSpan header, const spirv::Instruction& inst) {
  const uint32_t opcode = inst.opcode();
  if (opcode != SpvOpSource && opcode != SpvOpCapability && opcode != SpvOpExecutionMode &&
      opcode != SpvOpExecutionModeId) {
    return false;
  }
  spirv::Words alone(header.begin(), header.end());
  alone.insert(alone.end(), inst.words().begin(), inst.words().end());
  const std::string fault = FaultOf(alone).value_or("");
  return fault.starts_with("Invalid ") && absl::StrContains(fault, " operand: ");
}

}  // namespace

absl::Status CheckValid(spirv::WordSpan binary) {
  const spirv::WordSpan header = binary.first(spirv::kHeaderWords);
  spirv::Words words(header.begin(), header.end());
  for (const spirv::Instruction inst : spirv::Instructions(binary.subspan(spirv::kHeaderWords))) {
    if (IsTooNew(header, inst)) continue;
    words.insert(words.end(), inst.words().begin(), inst.words().end());
    // An older validator knows this one's capabilities, but only under its first name.
    if (inst.opcode() == SpvOpExtension &&
        spirv::DecodeString(inst.From(1)) == "SPV_KHR_compute_shader_derivatives") {
      spirv::Append(words, SpvOpExtension, {},
                    spirv::EncodeString("SPV_NV_compute_shader_derivatives"));
    }
  }
  const std::optional<std::string> fault = FaultOf(words);
  if (!fault) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "MSL and HLSL are written only from valid SPIR-V: {}", EscapeForTerminal(*fault)));
}

}  // namespace loopguard::cross
