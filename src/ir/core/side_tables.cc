// What a module keeps beside its instructions: names, positions, attributes and carried words.
#include "loopguard/ir/side_tables.h"

#include <algorithm>

#include "loopguard/ir/module.h"
#include "src/support/tables.h"

namespace loopguard {

// --- Names.

void NameTable::Set(ValueId value, std::string_view name) {
  if (name.empty() && Get(value).empty()) return;
  // A name that is taken from another value shares its text.
  const size_t within =
      reinterpret_cast<uintptr_t>(name.data()) - reinterpret_cast<uintptr_t>(text_.data());
  const Name stored = {static_cast<uint32_t>(std::min(within, text_.size())),
                       static_cast<uint32_t>(name.size())};
  if (within >= text_.size()) text_.append(name);
  while (groups_.size() <= value.index / kGroupSize) groups_.emplace_back();
  Group& group = groups_[value.index / kGroupSize];
  if ((group.named & BitOf(value)) != 0) {
    names_[PlaceOf(value, group)] = stored;
    return;
  }
  // Only the group at the end of names_ can grow. Values are mostly named as they are made, so
  // that is mostly this one already.
  if (&group != &groups_[last_group_]) {
    const auto first = static_cast<uint32_t>(names_.size());
    if (group.named != 0) {
      AppendTo(names_, std::span<const Name>(&names_[group.first], std::popcount(group.named)));
    }
    group.first = first;
    last_group_ = value.index / kGroupSize;
  }
  if (BitOf(value) > group.named) {
    names_.push_back(stored);
  } else {
    names_.insert(names_.begin() + PlaceOf(value, group), stored);
  }
  group.named |= BitOf(value);
}

void NameTable::Reserve(size_t values) {
  groups_.reserve((values / kGroupSize) + 1);
  names_.reserve(values / 8);
  text_.reserve(values * 3 / 4);
}

void NameTable::ShrinkToFit() { Shrink(groups_, names_, text_); }

size_t NameTable::bytes() const {
  return HeapBytes(groups_) + HeapBytes(names_) + HeapBytes(text_);
}

// --- Positions.

namespace {

constexpr uint32_t kColumnBits = 11;
constexpr uint32_t kColumnLimit = 1U << kColumnBits;
constexpr uint32_t kFarPosition = 1U << 31;

}  // namespace

SourcePosition PositionTable::Decode(uint32_t code) const {
  if (code >= kFarPosition) return far_[code - kFarPosition];
  return {code / kColumnLimit, code % kColumnLimit};
}

SourcePosition PositionTable::Get(InstId inst) const {
  const auto after = std::upper_bound(runs_.begin(), runs_.end(), inst,
                                      [](InstId id, const Run& run) { return id < run.first; });
  return after == runs_.begin() ? SourcePosition() : Decode((after - 1)->code);
}

void PositionTable::SetFrom(InstId first, SourcePosition position) {
  if (!runs_.empty() && runs_.back().first == first) {
    if (runs_.back().code >= kFarPosition) far_.pop_back();
    runs_.pop_back();
  }
  if (position.column >= kColumnLimit || position.line >= kFarPosition / kColumnLimit) {
    return SetFar(first, position);
  }
  const uint32_t code = (position.line * kColumnLimit) + position.column;
  if (runs_.empty() ? code != 0 : code != runs_.back().code) runs_.push_back({first, code});
}

[[gnu::noinline]] void PositionTable::SetFar(InstId first, SourcePosition position) {
  if (!runs_.empty() && Decode(runs_.back().code) == position) return;
  runs_.push_back({first, kFarPosition + static_cast<uint32_t>(far_.size())});
  far_.push_back(position);
}

void PositionTable::ShrinkToFit() { Shrink(runs_, far_); }

size_t PositionTable::bytes() const { return HeapBytes(runs_) + HeapBytes(far_); }

// --- The others.

void Module::SetAttributes(ValueId value, const Attributes& attributes) {
  const Op kind = op(value);
  LOOPGUARD_CHECK(kind == Op::kVar || kind == Op::kOverride || kind == Op::kParam);
  const bool any = attributes != Attributes();
  insts_[value].aux = any ? static_cast<uint32_t>(attributes_.size()) : 0;
  if (any) attributes_.push_back(attributes);
}

uint32_t Module::AddWords(std::span<const uint32_t> words) {
  const auto aux = static_cast<uint32_t>(words_.size());
  AppendTo(words_, words);  // Before their count, since they may lie in words_.
  words_.insert(words_.begin() + aux, static_cast<uint32_t>(words.size()));
  return aux;
}

void Module::GrowOrigins(InstId inst) {
  origins_.resize(std::max(size_t{inst.index} + 1, insts_.capacity()));
}

}  // namespace loopguard
