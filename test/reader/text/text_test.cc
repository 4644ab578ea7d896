// What fixtures cannot say about IR text: files as people save them, size, and broken modules.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/validator.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/text/printer.h"
#include "src/reader/text/reader.h"
#include "test/harness/paths.h"

namespace loopguard {
namespace {

constexpr std::string_view kLoop = R"(%f = func(%n:u32):void {
  $B1: {
    %r:u32 = loop [b: $B2, c: $B3] {  # loop_1
      $B2: {  # body
        %n_1:u32 = add %n, 1u  # %n_1: 'n'
        continue  # -> $B3
      }
      $B3: {  # continuing
        break_if true exit_loop: [ %n_1 ]  # -> [t: exit_loop loop_1, f: $B2]
      }
    }
    ret
  }
}
)";

std::string Reprint(std::string_view text) {
  const absl::StatusOr<Module> module = ReadText({"a.ir", text});
  return module.ok() ? PrintModule(*module) : module.status().ToString();
}

InstId FirstOf(const Module& module) { return module[module[FunctionId(1)].body].first; }

TEST(Text, ReadsFilesAsPeopleSaveThem) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : kLoop.substr(0, kLoop.size() - 1))
    text += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(Reprint(text), kLoop);
  EXPECT_EQ(Reprint(""), "");
}

TEST(Text, WhatAnEarlierReleaseWroteOpensWhole) {
  size_t count = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(test::SourcePath("test/compatibility"))) {
    if (file.path().extension() != ".ir") continue;
    std::ifstream in(file.path());
    const std::string text(std::istreambuf_iterator<char>(in), {});
    const absl::StatusOr<Module> module = ReadText({file.path().native(), text});
    ASSERT_EQ(module.ok() ? Validate(*module) : module.status(), absl::OkStatus());
    EXPECT_EQ(PrintModule(*module), text) << file.path();
    ++count;
  }
  EXPECT_GT(count, 0U);
}

TEST(Text, AnInstructionHasThePositionOfItsKeyword) {
  const Module module = *ReadText({"a.ir", kLoop});
  EXPECT_EQ(module.position(FirstOf(module)), (SourcePosition{3, 14}));
}

TEST(Text, EveryTruncationIsAnError) {
  for (size_t size = 1; size < kLoop.size() - 1; ++size) {
    EXPECT_FALSE(ReadText({"a.ir", kLoop.substr(0, size)}).ok()) << size;
  }
}

TEST(Text, DeepNestingTakesLinearSpaceAndNoStack) {
  constexpr size_t kDepth = 5000;
  Module module;
  Builder b(module);
  ValueId constant = b.U32(1);
  for (size_t n = 0; n < kDepth; ++n) {
    const TypeId type = module.types().AddStruct({"S", {{"m", module.type_of(constant)}}});
    constant = module.Splat(type, constant);
  }
  b.StartFunction("f", kVoid);
  b.Let("c", constant);
  for (size_t n = 0; n < kDepth; ++n) {
    const IfView branch = b.If(b.Bool(true), [] {});
    b.Unreachable();
    b.AtEnd(branch.false_block());
    module.Remove(module[branch.false_block()].last);
  }
  b.Return();
  const std::string text = PrintModule(module);
  EXPECT_LT(text.size(), kDepth * 1000);
  EXPECT_TRUE(Reprint(text) == text);
}

TEST(Text, ADeepZeroDoesNotSpellEachLevelsType) {
  std::string type = "u32";
  for (int depth = 0; depth < 200; ++depth) type = "array<" + type + ", 2>";
  const std::string text = "$B1: {  # root\n  %1:" + type + " = let " + type + "()\n}\n\n";
  EXPECT_EQ(Reprint(text), text);
}

TEST(Text, AnErrorUnderlinesItsInstruction) {
  const Module module = *ReadText({"a.ir", kLoop});
  const InstId add = module[LoopView(module, FirstOf(module)).body()].first;
  EXPECT_EQ(PrintError(module, add, "wrong"), R"(%f = func(%n:u32):void {
  $B1: {
    %r:u32 = loop [b: $B2, c: $B3] {  # loop_1
      $B2: {  # body
        %n_1:u32 = add %n, 1u  # %n_1: 'n'
        ^^^^^^^^^^^^^^^^^^^^^ wrong
        continue  # -> $B3
      }
      $B3: {  # continuing
)");
}

TEST(Text, PrintsBrokenIdsAndLinks) {
  Module module;
  Builder b(module);
  b.StartFunction("f", TypeId(999));
  const InstId first = b.Emit(Op::kVar, kU32, {ValueId(999), ValueId()}, 999);
  b.Emit(Op::kCall, kVoid, {}, 999);
  b.Emit(Op::kIf, kVoid, {}, 999);
  const InstId last = b.Emit(Op::kBreakIf, kVoid, {}, 999);
  ModuleInternals::Edit(module, last).next = first;
  EXPECT_EQ(PrintModule(module), R"(%f = func():<invalid> {
  $B1: {
    %2:u32 = var <invalid>, <invalid> @<invalid>
    %3:void = call %<invalid>
    if
    break_if  # <invalid>
    <broken link>
  }
}
)");
}

}  // namespace
}  // namespace loopguard
