// How messages and IR text spell what we do not know.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "loopguard/ir/type.h"

namespace loopguard {

inline constexpr std::pair<TypeKind, std::string_view> kUnknownKinds[] = {
    {TypeKind::kUnknownValue, "value"},
    {TypeKind::kUnknownHandle, "handle"},
    {TypeKind::kUnknownMemory, "memory"}};

// `spell_type` gives the text of an argument that is a type.
template <typename SpellType>
std::string SpellUnknown(const UnknownName& name, const SpellType& spell_type) {
  std::string text = name.word;
  std::string_view separator = "<";
  for (const auto& [type, word] : name.arguments) {
    text += std::exchange(separator, ", ");
    text += type ? spell_type(type) : word;
  }
  return name.arguments.empty() ? text : text + ">";
}

}  // namespace loopguard
