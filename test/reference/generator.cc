#include "test/reference/generator.h"

#include "test/reference/draft.h"

namespace loopguard::reference {

namespace {

Extras AnyExtras(Random& random, Dialect dialect) {
  const bool spirv = dialect == Dialect::kSpirv;
  return {.lengths = random.Percent(spirv ? 0 : 12),
          .discards = random.Percent(8),
          .kills = random.Percent(8),
          .unreachables = random.Percent(8),
          .undefined = random.Percent(spirv ? 45 : 0),
          .unset = random.Percent(10),
          .traps = random.Percent(8),
          .unmodelled = random.Percent(8),
          .shuffles = random.Percent(spirv ? 0 : 5)};
}

}  // namespace

Flavor Flavor::For(uint64_t seed) {
  Random random(~seed);
  constexpr uint32_t kWidths[] = {8, 32, 16, 64};
  const uint32_t bits = kWidths[random.Weighted({58, 34, 3, 5})];
  const Dialect dialect = random.Percent(28) ? Dialect::kSpirv : Dialect::kWgsl;
  return {.bits = bits, .dialect = dialect, .extras = AnyExtras(random, dialect)};
}

Flavor Flavor::WritableFor(uint64_t seed) {
  Random random(~seed);
  Flavor flavor = {.extras = AnyExtras(random, Dialect::kWgsl)};
  // The writers have the most to do with these.
  flavor.extras.kills |= random.Percent(15);
  flavor.extras.unreachables |= random.Percent(20);
  flavor.extras.shuffles |= random.Percent(10);
  return flavor;
}

Module Generate(uint64_t seed, const Flavor& flavor) {
  Module module(flavor.dialect);
  Draft(module, seed, flavor).WriteProgram();
  return module;
}

}  // namespace loopguard::reference
