#include "test/reference/adversary.h"

#include <cmath>

namespace loopguard::reference {

uint64_t AwkwardValue(Random& random, Scalar type, std::span<const uint64_t> favorites) {
  if (type.bits == 1) return random.Below(2);
  if (type.is_float) {
    const double stall = std::ldexp(1.0, static_cast<int>(type.fraction_bits()) + 1);
    const double size = random.Of<double>({0, 0.25, 1, 3, 40, stall, 1e-40, 3e38, INFINITY, NAN});
    return type.EncodeTruncated(random.Percent(30) ? -size : size);
  }
  const uint64_t half = type.mask() >> 1;
  if (random.Percent(25)) return random.Of<uint64_t>({0, type.mask(), type.mask(), half, half + 1});
  if (favorites.empty() || random.Percent(55)) return random.Edge(type.bits);
  const uint64_t favorite = random.Of(favorites);
  return (favorite + random.Below(3) - 1) & type.mask();
}

Adversary::Adversary(uint64_t seed, std::span<const uint64_t> favorites)
    : random_(seed), favorites_(favorites), hostile_(true) {
  hand_size_ = random_.Weighted({1, 3, 2, 1});
  for (uint64_t& card : hand_) card = random_.Next();
}

uint64_t Adversary::Card() {
  return hand_size_ == 0 ? random_.Next() : hand_[random_.Below(hand_size_)];
}

uint64_t Adversary::Any(Scalar type, uint64_t honest) {
  consulted_ = true;
  if (!hostile_) return honest;
  Random card(Card());
  return AwkwardValue(card, type, favorites_);
}

uint32_t Adversary::Pick(uint32_t bound, uint32_t honest) {
  consulted_ = true;
  return hostile_ ? Random(Card()).Below(bound) : honest;
}

uint64_t Adversary::Patience(bool mostly_endless) {
  if (!hostile_ || (mostly_endless && random_.Percent(75))) return UINT64_MAX;
  return random_.Of<uint64_t>({0, 0, 1, 2, 3, 6, 12, 40});
}

}  // namespace loopguard::reference
