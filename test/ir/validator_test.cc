#include "loopguard/ir/validator.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <functional>
#include <random>
#include <sstream>
#include <string>

#include "loopguard/ir/builder.h"
#include "src/ir/module_internals.h"
#include "src/ir/validator_rules.h"
#include "src/ir/validator_short_cut.h"
#include "src/reader/wgsl/reader.h"
#include "test/support/paths.h"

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
    text << std::ifstream(test::SourcePath("test/ir/rules/" + rule + ".ir")).rdbuf();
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

// Changes one field of one instruction, mostly to what another instruction has there.
void Damage(Module& module, std::minstd_rand& random) {
  const auto any = [&] { return InstId(1 + (random() % (module.inst_bound() - 1))); };
  const Inst other = module[any()];
  const uint32_t number = random() % 8 == 0 ? random() % 2 * UINT32_MAX : any().index;
  Inst& inst = ModuleInternals::Edit(module, any());
  switch (random() % 9) {
    case 0: inst.op = other.op; break;
    case 1: inst.type = other.type; break;
    case 2: inst.type = TypeId(number); break;
    case 3: inst.inline_count = other.inline_count; break;
    case 4: inst.aux = other.aux; break;
    case 5: inst.next = InstId(number); break;
    case 6: inst.block = other.block; break;
    default: inst.slots[random() % 2] = ValueId(number);
  }
}

TEST(Validator, TheShortCutsAgreeWithTheFullRulesOnDamagedModules) {
  const absl::StatusOr<Module> original = ReadWgsl({"", R"(
    struct S { a: u32, b: vec2f, c: array<i32, 4> }
    @group(0) @binding(0) var<storage> fixed: S;
    @group(0) @binding(1) var<storage, read_write> free: S;
    var<workgroup> count: atomic<u32>;
    fn half(x: f32) -> f32 { return x / 2; }
    fn f(s: S, n: u32, on: bool) -> bool {
      var v = s.b * 2;
      for (var i = 0u; i < n && on; i++) {
        let x = half(f32(fixed.c[i] % s.c[1])) - v.y;
        if -x > 1 { continue; }
        switch atomicLoad(&count) { case 1: { free.b = abs(v) + vec2(1, 2); } default: {} }
        free.a = fixed.a << i;
      }
      return !on;
    })"});
  ASSERT_EQ(original.status(), absl::OkStatus());
  constexpr int kTries = 4'000;
  std::minstd_rand random;
  int refused = 0;
  for (int tries = 0; tries < kTries; ++tries) {
    Module module = *original;
    module.set_dialect(tries % 2 == 0 ? Dialect::kWgsl : Dialect::kSpirv);
    Damage(module, random);
    const absl::Status status = Validate(module);
    ASSERT_EQ(status, validator::ValidateInFull(module)) << tries;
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

TEST(Validator, ChecksAStructThatIsNotUsed) {
  Module module;
  module.types().AddStruct({.name = "Empty"});
  EXPECT_TRUE(Breaks(Validate(module), "types", "no members"));
}

}  // namespace
}  // namespace loopguard
