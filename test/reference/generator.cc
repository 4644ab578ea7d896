#include "test/reference/generator.h"

#include "test/reference/draft.h"

namespace loopguard::reference {

Flavor Flavor::For(uint64_t seed) {
  Random random(~seed);
  constexpr uint32_t kWidths[] = {8, 32, 16, 64};
  const uint32_t bits = kWidths[random.Weighted({58, 34, 3, 5})];
  return {.bits = bits, .dialect = random.Percent(28) ? Dialect::kSpirv : Dialect::kWgsl};
}

Module Generate(uint64_t seed, const Flavor& flavor) {
  Module module(flavor.dialect);
  Draft(module, seed, flavor).WriteProgram();
  return module;
}

}  // namespace loopguard::reference
