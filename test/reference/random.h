// Seeded choices that are the same with every compiler and standard library.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace loopguard::reference {

constexpr uint64_t MaskOf(uint32_t bits) { return ~uint64_t{0} >> (64 - bits); }

// SplitMix64.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }
  uint32_t Below(uint64_t bound) { return static_cast<uint32_t>(((Next() >> 32) * bound) >> 32); }
  bool Percent(uint32_t chance) { return Below(100) < chance; }

  template <typename List>
  auto Of(const List& items) {
    return items[Below(items.size())];
  }
  template <typename Item>
  Item Of(std::initializer_list<Item> items) {
    return items.begin()[Below(items.size())];
  }
  // An index, each as likely as its weight.
  uint32_t Weighted(std::initializer_list<uint32_t> weights) {
    uint32_t total = 0;
    for (const uint32_t weight : weights) total += weight;
    uint32_t index = 0;
    for (uint32_t rest = Below(total); rest >= weights.begin()[index]; ++index) {
      rest -= weights.begin()[index];
    }
    return index;
  }

  // An integer that tends to be small, near a limit of either sign, or round.
  uint64_t Edge(uint32_t bits) {
    const uint64_t near = Percent(60) ? Below(2) : Below(9);
    const uint64_t half = uint64_t{1} << (bits - 1);
    const uint64_t power = uint64_t{1} << Below(bits);
    const uint64_t eighths = Below(8) * (half / 4);
    const uint64_t nudge = Of<uint64_t>({0, 0, 1, ~uint64_t{0}});
    const uint64_t values[] = {Below(13),     ~near,         half - 1 - near, half + near,
                               power + nudge, nudge - power, eighths + nudge, Next()};
    return values[Weighted({8, 4, 3, 2, 3, 1, 2, 2})] & MaskOf(bits);
  }

 private:
  uint64_t state_;
};

}  // namespace loopguard::reference
