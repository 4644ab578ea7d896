// Checks a property of many generated programs.
#pragma once

#include <cstdint>
#include <functional>

#include "test/reference/generator.h"
#include "test/soundness/properties.h"

namespace loopguard::soundness {

struct Campaign {
  std::function<std::string(const Subject&)> property;
  uint64_t programs = 0;
  uint32_t runs = 0;  // Of each.
  reference::Flavor (*flavor)(uint64_t seed) = reference::Flavor::For;
};

// Each fault fails the current test, with its seed and a shrunken program. Prints the tally.
Tally RunCampaign(const Campaign& campaign);

void PrintTally(const Tally& tally);

}  // namespace loopguard::soundness
