// Makes every choice that the language leaves to the implementation or to other invocations.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "test/reference/random.h"
#include "test/reference/scalar.h"

namespace loopguard::reference {

class Adversary {
 public:
  // An honest one: a lone invocation on an ordinary machine.
  Adversary() = default;
  // A hostile one. It likes values next to `favorites`, which must outlive it.
  Adversary(uint64_t seed, std::span<const uint64_t> favorites);

  bool hostile() const { return hostile_; }
  // Whether anything was left to it, so that other implementations may differ.
  bool consulted() const { return consulted_; }

  // Any value of the type; `honest` if it is honest.
  uint64_t Any(Scalar type, uint64_t honest);
  // Any number below `bound`; `honest` if it is honest.
  uint32_t Pick(uint32_t bound, uint32_t honest);
  // After how many trips a guard ends a loop. If `mostly_endless`, it mostly waits for a repeat.
  uint64_t Patience(bool mostly_endless);

 private:
  uint64_t Card();

  Random random_{0};
  std::span<const uint64_t> favorites_;
  // Hangs need the same answer again and again, so it mostly plays from a small hand.
  std::array<uint64_t, 3> hand_ = {};
  uint32_t hand_size_ = 0;
  bool hostile_ = false;
  bool consulted_ = false;
};

// A value on which programs tend to go wrong.
uint64_t AwkwardValue(Random& random, Scalar type, std::span<const uint64_t> favorites);

}  // namespace loopguard::reference
