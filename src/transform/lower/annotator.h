// Appends capabilities, names and decorations to their sections of a SpirvContext.
#pragma once

#include <cstdint>
#include <string_view>

#include "src/spirv/context.h"

namespace loopguard::spirv {

class Annotator {
 public:
  explicit Annotator(SpirvContext& context) : context_(context) {}

  // Returns whether the capability is new.
  bool Require(SpvCapability capability) {
    const auto word = static_cast<uint32_t>(capability);
    for (const Instruction inst : Instructions(context_.sections[kCapabilities])) {
      if (inst[1] == word) return false;
    }
    Append(context_.sections[kCapabilities], SpvOpCapability, {word});
    return true;
  }

  void Name(uint32_t id, std::string_view name) {
    if (Fits(name)) Append(context_.sections[kNames], SpvOpName, {id}, EncodeString(name));
  }
  void NameMember(uint32_t id, uint32_t member, std::string_view name) {
    if (Fits(name))
      Append(context_.sections[kNames], SpvOpMemberName, {id, member}, EncodeString(name));
  }

  void Decorate(uint32_t id, SpvDecoration decoration,
                std::initializer_list<uint32_t> values = {}) {
    Append(context_.sections[kAnnotations], SpvOpDecorate, {id, static_cast<uint32_t>(decoration)},
           values);
  }
  void DecorateMember(uint32_t id, uint32_t member, SpvDecoration decoration,
                      std::initializer_list<uint32_t> values = {}) {
    Append(context_.sections[kAnnotations], SpvOpMemberDecorate,
           {id, member, static_cast<uint32_t>(decoration)}, values);
  }

 private:
  // A name means nothing, so one that no instruction can hold is left out.
  static bool Fits(std::string_view name) {
    return !name.empty() && name.size() < kMaxInstructionWords;
  }

  SpirvContext& context_;
};

}  // namespace loopguard::spirv
