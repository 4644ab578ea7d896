#include "loopguard/ir/validator.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <functional>
#include <random>
#include <sstream>
#include <string>

#include "absl/strings/match.h"
#include "loopguard/ir/builder.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/validate/rules.h"
#include "src/reader/wgsl/reader.h"
#include "test/harness/paths.h"

namespace loopguard {
namespace {

testing::AssertionResult Breaks(const absl::Status& status, const std::string& rule,
                                const std::string& reason) {
  const std::string message(status.message());
  const std::string first_line = message.substr(0, message.find('\n'));
  if (absl::IsInvalidArgument(status) && first_line.starts_with("invalid IR [" + rule + "]") &&
      first_line.find(reason) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "wanted [" << rule << "] " << reason << ", got " << status;
}

TEST(Validator, HasAFixtureForEachRule) {
  for (const std::string_view name : validator::kRuleNames) {
    // Text cannot break these four, so the tests below do.
    if (name == "ids" || name == "links" || name == "constants" || name == "capability") continue;
    const std::string rule(name);
    std::stringstream text;
    text << std::ifstream(test::SourcePath("test/ir/validate/" + rule + ".ir")).rdbuf();
    EXPECT_NE(text.str().find("// error: [" + rule + "]"), std::string::npos) << rule;
  }
}

// A valid module, with handles on its parts.
struct Sample {
  Sample() {
    Builder b(module);
    function = b.StartFunction("f", kVoid);
    param = b.Param("p", kU32);
    sum = b.Named("sum", b.Add(param, b.U32(1)));
    const IfView view = b.If(b.Bool(true));
    branch = view.id();
    result = module.AddResult(branch, kU32);
    for (const BlockId block : view.blocks()) b.In(block, [&] { b.Exit(view, {sum}); });
    b.Return();
  }
  Inst& Edit(InstId inst) { return ModuleInternals::Edit(module, inst); }
  Block& Edit(BlockId block) { return ModuleInternals::Edit(module, block); }
  BlockId body() const { return module[function].body; }
  void Use(ValueId value) { module.Replace(sum, Op::kLet, {&value, 1}); }

  Module module;
  FunctionId function;
  ValueId param, sum, branch, result;
};

TEST(Validator, RefusesBrokenStorage) {
  static constexpr uint32_t kFar = 1'000'000;
  const struct {
    std::string rule;
    std::string reason;
    std::function<void(Sample&)> damage;
  } cases[] = {
      {"ids", "names no value", [](Sample& s) { s.Use(ValueId(kFar)); }},
      {"ids", "names no value", [](Sample& s) { s.Use(ValueId()); }},
      {"ids", "no instruction", [](Sample& s) { s.Edit(s.sum).next = InstId(kFar); }},
      {"ids", "does not exist", [](Sample& s) { s.Edit(s.sum).op = static_cast<Op>(kOpCount); }},
      {"ids", "does not exist", [](Sample& s) { s.Edit(s.module[s.body()].last).op = Op::kNone; }},
      {"ids", "does not exist",
       [](Sample& s) {
         s.Edit(s.sum).inline_count = 3;
         s.Edit(s.sum).slots[1].index = kFar;
       }},
      {"ids", "outside their tables", [](Sample& s) { s.Edit(s.branch).aux = kFar; }},
      {"ids", "outside the pool", [](Sample& s) { s.Edit(s.body()).list.count = kFar; }},
      {"ids", "attributes", [](Sample& s) { s.Edit(s.param).aux = kFar; }},
      {"ids", "no function", [](Sample& s) { s.module.Replace(s.sum, Op::kCall, {}, kFar); }},
      {"ids", "no block", [](Sample& s) { s.module.edit(s.function).body = BlockId(kFar); }},
      {"ids", "filter", [](Sample& s) { s.module.scoped_filters().push_back({InstId(kFar)}); }},
      {"links", "where it stands", [](Sample& s) { s.Edit(s.sum).next = s.sum; }},
      {"links", "where it stands", [](Sample& s) { s.Edit(s.branch).block = Module::root(); }},
      {"links", "where it says", [](Sample& s) { s.Edit(s.body()).last = s.sum; }},
      {"links", "who owns it",
       [](Sample& s) { s.Edit(s.module.blocks(s.branch)[1]).parent = s.sum; }},
      {"links", "a parameter", [](Sample& s) { s.Edit(s.param).slots[0] = ValueId(1); }},
      {"links", "a result", [](Sample& s) { s.Edit(s.result).aux = s.sum.index; }},
      {"links", "three", [](Sample& s) { s.Edit(s.branch).op = Op::kLoop; }},
      {"scope", "not in scope", [](Sample& s) { s.module.Remove(s.sum); }},
      {"scope", "variable's size",
       [](Sample& s) {
         Builder b(s.module);
         const ValueId size = b.Override("size", kU32);
         const Type array = {.kind = TypeKind::kArray, .element = kU32, .sized_by = size};
         b.Global("tile", AddressSpace::kWorkgroup, s.module.types().Intern(array));
         s.module.Remove(size);
         b.Insert(size);
       }},
      {"types", "result's type", [](Sample& s) { s.Edit(s.sum).type = TypeId(kFar); }},
      {"types", "constant's type", [](Sample& s) { s.Use(s.module.Int(kAbstractInt, 1)); }},
      {"constants", "of its type", [](Sample& s) { s.Use(s.module.Float(kF32, 0.1)); }},
      {"constants", "of its type", [](Sample& s) { s.Use(s.module.Float(kF32, INFINITY)); }},
      {"constants", "of its type", [](Sample& s) { s.Use(s.module.Float(kF32, 0x1p128)); }},
      {"constants", "of its type", [](Sample& s) { s.Use(s.module.Float(kF32, 0x1.000002p-127)); }},
      {"constants", "of its type", [](Sample& s) { s.Use(s.module.Float(kF32, 0x1.000001p0)); }},
      {"constants", "of its type", [](Sample& s) { s.Use(s.module.Float(kU32, 1)); }},
      {"constants", "right type",
       [](Sample& s) { s.Use(s.module.Splat(VectorOf(kU32, 2), s.param)); }},
      {"constants", "number of parts",
       [](Sample& s) {
         const ValueId parts[] = {s.module.U32(1), s.module.U32(2)};
         s.Use(s.module.Composite(VectorOf(kU32, 3), parts));
       }},
      {"entry-point", "three workgroup sizes",
       [](Sample& s) { s.module.edit(s.function).stage = Stage::kCompute; }},
  };
  EXPECT_EQ(Validate(Sample().module), absl::OkStatus());
  for (const auto& [rule, reason, damage] : cases) {
    Sample sample;
    damage(sample);
    EXPECT_TRUE(Breaks(Validate(sample.module), rule, reason));
  }
}

TEST(Validator, TakesTheF32sAtTheEndsOfTheRange) {
  for (const float value : {0.0F, -0.0F, 0x1p-149F, 0x1p-126F, -0x1.fffffep127F}) {
    Module module;
    Builder b(module);
    b.StartFunction("f", kVoid);
    b.Let("vector", module.Splat(VectorOf(kF32, 2), b.F32(-value)));
    b.Let("scalar", b.F32(value));
    b.Return();
    EXPECT_EQ(Validate(module), absl::OkStatus()) << value;
  }
}

// Changes one field of one record, mostly to a number nearby or to what another record has there.
void Damage(Module& module, std::minstd_rand& random) {
  const auto below = [&](size_t bound) {
    return 1 + static_cast<uint32_t>(random() % (bound - 1));
  };
  const auto change = [&](uint32_t& number, size_t bound) {
    const uint32_t numbers[] = {0, UINT32_MAX, number - 1, number + 1, below(bound), below(bound)};
    number = numbers[random() % std::size(numbers)];
  };
  const uint32_t insts = module.inst_bound();
  const std::span<ValueId> pool = ModuleInternals::EditPool(module);
  const Inst other = module[InstId(below(insts))];
  Inst& inst = ModuleInternals::Edit(module, InstId(below(insts)));
  Block& block = ModuleInternals::Edit(module, BlockId(below(module.block_bound())));
  auto& control =
      ModuleInternals::EditControl(module, below(ModuleInternals::controls(module).size()));
  switch (random() % 20) {
    case 0:
    case 1: inst.op = other.op; break;
    case 2: inst.type = other.type; break;
    case 3: change(inst.type.index, module.types().bound()); break;
    case 4: inst.inline_count = other.inline_count; break;
    case 5: inst.aux = other.aux; break;
    case 6: change(inst.aux, insts); break;
    case 7: change(random() % 2 == 0 ? inst.next.index : inst.prev.index, insts); break;
    case 8: inst.block = other.block; break;
    case 9: change(pool[random() % pool.size()].index, insts); break;
    case 10: change(random() % 2 == 0 ? block.last.index : block.parent.index, insts); break;
    case 11: change(block.function.index, module.function_bound()); break;
    case 12: change(random() % 2 == 0 ? block.list.offset : block.list.count, pool.size()); break;
    case 13: change(random() % 2 == 0 ? control.first_block.index : control.block_count, 5); break;
    case 14: change(random() % 2 == 0 ? control.results.offset : control.results.count, 3); break;
    default: change(inst.slots[random() % 2].index, insts);
  }
}

// It follows no id before checking it, so under the sanitisers a missing check is a crash.
TEST(Validator, JudgesModulesThatAreDamagedAtRandom) {
  const absl::StatusOr<Module> original = ReadWgsl({"", R"(
    struct S { a: u32, b: vec2f, c: array<i32, 4>, d: mat2x2f }
    @group(0) @binding(0) var<storage> fixed: S;
    @group(0) @binding(1) var<storage, read_write> free: S;
    var<workgroup> count: atomic<u32>;
    var<private> own: vec3f;
    fn half(x: f32) -> f32 { return x / 2; }
    fn set_own(x: f32, y: f32, z: f32) { own = vec3(x, y, clamp(x, y, z)).zyx; }
    fn f(s: S, n: u32, on: bool) -> bool {
      var v = s.b * 2;
      var u: u32;
      for (var i = 0u; i < n && on; i++) {
        let x = half(f32(fixed.c[i] % s.c[1])) - v[u] + s.b.y;
        if -x > 1 { continue; }
        if x == 3 { return on; }
        switch atomicLoad(&count) { case 1: { free.b = abs(v) + vec2(1, 2); } default: {} }
        free.a = fixed.a << i;
        set_own(x, min(x, 1), (x * s.d[i]).x);
      }
      return !on;
    })"});
  ASSERT_EQ(original.status(), absl::OkStatus());
  constexpr int kTries = 12'000;
  std::minstd_rand random;
  int refused = 0;
  for (int tries = 0; tries < kTries; ++tries) {
    Module module = *original;
    if (tries % 2 == 0) {
      module.set_dialect(Dialect::kSpirv);
      Builder b(module);
      for (const BlockId block : {Module::root(), module[FunctionId(1)].body}) {
        b.AtStart(block);
        b.Emit(Op::kSpirvPure, kU32, {b.U32(1)});
      }
    }
    Damage(module, random);
    const absl::Status status = Validate(module);
    ASSERT_TRUE(status.ok() || absl::StrContains(status.message(), "invalid IR [")) << status;
    refused += status.ok() ? 0 : 1;
  }
  EXPECT_GT(refused, kTries / 4);
  EXPECT_LT(refused, kTries);
}

TEST(Validator, ShowsTheInstructionAtFault) {
  Sample sample;
  sample.module.SetOperand(sample.sum, 1, sample.module.I32(1));
  InstId culprit;
  const std::string message(Validate(sample.module, {}, culprit).message());
  EXPECT_EQ(culprit, sample.sum);
  EXPECT_NE(message.find("%sum:u32 = add %p, 1i\n"), std::string::npos) << message;
}

TEST(Validator, ShowsABreakIfWhoseLoopIsBroken) {
  Module module;
  Builder b(module);
  b.StartFunction("f", kVoid);
  const LoopView loop = b.Loop();
  b.In(loop.continuing(), [&] { b.BreakIf(loop, b.Bool(true)); });
  ModuleInternals::Edit(module, loop.body()).list.count = UINT32_MAX;
  EXPECT_TRUE(Breaks(Validate(module), "ids", "outside the pool"));
}

TEST(Validator, RefusesWhatItsConsumerCannotCopeWith) {
  Sample sample;
  const ValueId size = Builder(sample.module).Override("size", kU32);
  EXPECT_EQ(Validate(sample.module, {.overrides = false}), absl::OkStatus());
  sample.Use(size);
  EXPECT_TRUE(Breaks(Validate(sample.module, {.overrides = false}), "capability", "override"));

  sample.module.set_dialect(Dialect::kSpirv);
  sample.module.Replace(sample.sum, Op::kSpirvPure, {});
  EXPECT_EQ(Validate(sample.module), absl::OkStatus());
  EXPECT_TRUE(Breaks(Validate(sample.module, {.foreign_ops = false}), "capability", "carried"));
  EXPECT_TRUE(Breaks(Validate(sample.module, {.spirv_dialect = false}), "capability", "SPIR-V"));
}

TEST(Validator, TakesDeepNestsAndLongCallChains) {
  constexpr uint32_t kDepth = 100'000;
  Module module;
  Builder b(module);
  for (uint32_t index = 1; index < kDepth; ++index) {
    b.StartFunction("link", kVoid);
    b.Emit(Op::kCall, kVoid, {}, index + 1);
    b.Return();
  }
  b.StartFunction("nest", kVoid);
  for (uint32_t depth = 0; depth < kDepth; ++depth) {
    const IfView branch = b.If(b.Bool(true));
    b.Unreachable();
    b.In(branch.false_block(), [&] { b.Exit(branch); });
    b.AtEnd(branch.true_block());
  }
  b.Before(b.Return());
  EXPECT_EQ(Validate(module), absl::OkStatus());
  b.Call(FunctionId(1));
  EXPECT_TRUE(Breaks(Validate(module), "recursion", "leads back"));
}

TEST(Validator, FindsACycleWithOneCallForward) {
  Module module;
  Builder b(module);
  for (const uint32_t callee : {2, 4, 2, 3}) {
    b.StartFunction("link", kVoid);
    b.Emit(Op::kCall, kVoid, {}, callee);
    b.Return();
  }
  module.edit(FunctionId(1)).stage = Stage::kFragment;
  EXPECT_TRUE(Breaks(Validate(module), "recursion", "leads back"));
}

TEST(Validator, ChecksAStructThatIsNotUsed) {
  Module module;
  module.types().AddStruct({.name = "Empty"});
  EXPECT_TRUE(Breaks(Validate(module), "types", "no members"));
}

}  // namespace
}  // namespace loopguard
