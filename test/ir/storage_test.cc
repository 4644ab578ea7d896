// The side tables of a module, and the memory that it holds.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <map>
#include <new>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "loopguard/ir/builder.h"
#include "src/reader/wgsl/reader.h"

namespace {

// The blocks that were allocated while it was open, and have not been freed.
struct Ledger {
  struct Entry {
    void* block = nullptr;
    size_t size = 0;
  };

  void Replace(const void* block, Entry with) {
    for (Entry& entry : entries) {
      if (entry.block != block) continue;
      bytes += with.size - entry.size;
      entry = with;
      return;
    }
  }

  std::array<Entry, 1000> entries = {};
  size_t bytes = 0;
};

Ledger* open_ledger = nullptr;

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  void* block = std::malloc(size);
  if (open_ledger != nullptr) open_ledger->Replace(nullptr, {block, size});
  return block;
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (open_ledger != nullptr) open_ledger->Replace(block, {});
  std::free(block);
}
void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

namespace loopguard {
namespace {

TEST(Storage, BytesAreAllThatTheModuleHasAllocated) {
  const Source source = {"", R"(
    enable f16, dual_source_blending;
    requires readonly_and_readwrite_storage_textures;
    diagnostic(off, derivative_uniformity);
    struct AStructWithALongName { a_member_with_a_long_name: u32, b: vec3f }
    @group(0) @binding(0) var<storage> data: array<AStructWithALongName>;
    @diagnostic(off, derivative_uniformity) fn a_function_with_a_long_name(n: u32) -> f32 {
      var sum = AStructWithALongName();
      @diagnostic(off, derivative_uniformity) for (var i = 0u; i < n; i++) {
        sum.b += mix(data[i].b, vec3(1, 2, 3), frexp(f32(i)).fract);
      }
      return sum.b.x;
    })"};
  ASSERT_EQ(ReadWgsl(source).status(), absl::OkStatus());

  Ledger ledger;
  open_ledger = &ledger;
  absl::StatusOr<Module> module = ReadWgsl(source);
  module->SetPosition({1, 1'000'000});
  module->SetOrigin(module->U32(77), module->AddWords(std::array{1U, 2U, 3U}));
  const std::array as_read = {module->bytes(), ledger.bytes};
  module->ShrinkToFit();
  const std::array shrunk = {module->bytes(), ledger.bytes};
  open_ledger = nullptr;

  EXPECT_EQ(as_read[0], as_read[1]);
  EXPECT_EQ(shrunk[0], shrunk[1]);
  EXPECT_LT(shrunk[0], as_read[0]);
  EXPECT_LE(shrunk[0], Module(*module).bytes());  // A copy has no spare room.
}

TEST(Storage, InterningGoesOnAfterShrinkingAndReserving) {
  Module module;
  const auto make = [&](uint32_t count) {
    const TypeId type = module.types().Array(kU32, count);
    const ValueId part = module.U32(count);
    const ValueId undef = module.Undef(type);
    return std::tuple(module.Splat(type, part), part, undef, type);
  };
  std::vector<decltype(make(0))> made;
  for (uint32_t count = 0; count < 100; ++count) {
    made.push_back(make(count));
    module.SetOrigin(std::get<0>(made.back()), count);
    module.ShrinkToFit();
    if (count % 2 == 0) module.Reserve(size_t{count} * (count % 31));
    for (uint32_t earlier = 0; earlier <= count; ++earlier) {
      ASSERT_EQ(make(earlier), made[earlier]);
      ASSERT_EQ(module.origin(std::get<0>(made[earlier])), earlier);
    }
  }
}

TEST(Storage, CopiedTypesShareNothingWithTheirOriginal) {
  Types original;
  const TypeId array = original.Array(kU32, 5);
  const Types constructed = original;
  Types assigned;
  assigned = original;
  for (const Types* copy : {&constructed, &std::as_const(assigned)}) {
    EXPECT_EQ((*copy)[array], original[array]);
    EXPECT_NE(&(*copy)[array], &original[array]);
  }
  EXPECT_EQ(assigned.Array(kU32, 5), array);
}

TEST(Storage, KeepsNamesThatAreGivenInAnyOrder) {
  constexpr uint32_t kValues = 300;
  Module module;
  std::map<ValueId, std::string> expected;
  std::minstd_rand random;
  for (int step = 0; step < 2'000; ++step) {
    const ValueId value(random() % kValues);
    const ValueId other(random() % kValues);
    if (step % 3 == 0) {
      module.SetName(value, module.name(other));  // Which may be empty, and lies in the module.
      expected[value] = expected[other];
    } else {
      module.SetName(value, expected[value] = std::to_string(step));
    }
    for (const ValueId each : IdRange<ValueId>(0, kValues + 100)) {
      ASSERT_EQ(module.name(each), expected[each]) << step;
    }
  }
  std::erase_if(expected, [](const auto& entry) { return entry.second.empty(); });
  using Listing = std::vector<std::pair<ValueId, std::string>>;
  Listing listed;
  module.ForEachName(
      [&](ValueId value, std::string_view name) { listed.emplace_back(value, name); });
  EXPECT_EQ(listed, Listing(expected.begin(), expected.end()));
}

TEST(Storage, KeepsPositionsOfAnySize) {
  Module module;
  std::vector<std::pair<InstId, SourcePosition>> made = {{module.NewInst(Op::kLet, kU32, {}), {}}};
  const uint32_t numbers[] = {0, 1, 2047, 2048, (1 << 20) - 1, 1 << 20, UINT32_MAX};
  for (const uint32_t line : numbers) {
    for (const uint32_t column : numbers) {
      for (int twice = 0; twice < 2; ++twice) {
        module.SetPosition({column, line});  // No instruction takes this one.
        module.SetPosition({line, column});
        made.push_back({module.NewInst(Op::kLet, kU32, {}), {line, column}});
      }
    }
  }
  for (const auto& [inst, position] : made) EXPECT_EQ(module.position(inst), position);
}

TEST(Storage, CopiesWordsThatItHoldsAlready) {
  Module module;
  const std::vector<uint32_t> words = {7, 8, 9};
  uint32_t aux = module.AddWords(words);
  for (int copies = 0; copies < 100; ++copies) aux = module.AddWords(module.words(aux));
  EXPECT_EQ(std::vector(module.words(aux).begin(), module.words(aux).end()), words);
}

}  // namespace
}  // namespace loopguard
