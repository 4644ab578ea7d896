// What a module keeps beside its instructions: names, attributes, positions and carried words.
#include <algorithm>
#include <cstring>

#include "loopguard/ir/module.h"

namespace loopguard {

std::string_view Module::name(ValueId value) const {
  const uint32_t offset = names_.Get(value);
  if (offset == 0) return {};
  uint32_t length = 0;
  std::memcpy(&length, name_text_.data() + offset, sizeof(length));
  return {name_text_.data() + offset - length, length};
}

void Module::SetName(ValueId value, std::string_view name) {
  if (name.empty()) {
    if (names_.contains(value)) names_[value] = 0;
    return;
  }
  const auto length = std::bit_cast<std::array<char, 4>>(static_cast<uint32_t>(name.size()));
  name_text_.append(name);  // First, since `name` may lie in name_text_.
  names_.Set(value, static_cast<uint32_t>(name_text_.size()));
  name_text_.append(length.data(), length.size());
}

void Module::SetAttributes(ValueId value, const Attributes& attributes) {
  const Op kind = op(value);
  LOOPGUARD_CHECK(kind == Op::kVar || kind == Op::kOverride || kind == Op::kParam);
  const bool any = attributes != Attributes();
  insts_[value].aux = any ? static_cast<uint32_t>(attributes_.size()) : 0;
  if (any) attributes_.push_back(attributes);
}

SourcePosition Module::position(InstId inst) const {
  const auto after =
      std::upper_bound(positions_.begin(), positions_.end(), inst,
                       [](InstId id, const PositionRun& run) { return id < run.first; });
  return after == positions_.begin() ? SourcePosition() : (after - 1)->position;
}

void Module::SetPosition(SourcePosition position) {
  const InstId next(insts_.size());
  if (!positions_.empty() && positions_.back().first == next) positions_.pop_back();
  if (position != (positions_.empty() ? SourcePosition() : positions_.back().position)) {
    positions_.push_back({next, position});
  }
}

uint32_t Module::AddWords(std::span<const uint32_t> words) {
  const std::vector<uint32_t> copy(words.begin(), words.end());  // They may lie in words_.
  const auto aux = static_cast<uint32_t>(words_.size());
  words_.push_back(static_cast<uint32_t>(copy.size()));
  words_.insert(words_.end(), copy.begin(), copy.end());
  return aux;
}

}  // namespace loopguard
