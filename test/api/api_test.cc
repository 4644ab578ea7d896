#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "loopguard/loopguard.h"
#include "loopguard/loopguard_c.h"
#include "test/harness/read_back.h"

namespace loopguard {
namespace {

using Verdict = LoopReport::Verdict;

constexpr std::string_view kShader = R"(var<workgroup> w: u32;
override n = 7u;
@compute @workgroup_size(1) fn main() {
  for (var i = 0; i < 10; i++) {
    for (var j = 0u; j <= n; j++) {}
  }
  while (w != 0) {}
})";
constexpr Source kSource = {"a.wgsl", kShader};

std::vector<Verdict> VerdictsOf(const std::vector<LoopReport>& loops) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(loops.size());
  for (const LoopReport& loop : loops) verdicts.push_back(loop.verdict);
  return verdicts;
}

TEST(Harden, ReportsOnTheInputAndLeavesOnlyFiniteLoops) {
  const Hardened hardened = Harden(kSource).value();
  EXPECT_EQ(VerdictsOf(hardened.loops),
            (std::vector{Verdict::kFinite, Verdict::kConditional, Verdict::kUnknown}));
  EXPECT_EQ(VerdictsOf(Analyze({"b.wgsl", hardened.output}).value()),
            std::vector(3, Verdict::kFinite));
  EXPECT_EQ(test::ReadHardened(hardened.output, Language::kWgsl, Dialect::kWgsl).value().ran,
            absl::OkStatus());
}

TEST(Harden, TheReportFollowsOverridesAndDoesNotChangeTheOutput) {
  Options options = {.passes = {.overrides = {{"n", "3"}}}};
  const Hardened reported = Harden(kSource, options).value();
  EXPECT_EQ(reported.loops.at(1).trip_count, 4U);
  options.report = false;
  const Hardened unreported = Harden(kSource, options).value();
  EXPECT_TRUE(unreported.loops.empty());
  EXPECT_EQ(unreported.output, reported.output);
}

TEST(Harden, ShowsItsCallerTheVerdictsThatItActsOn) {
  for (const bool report : {false, true}) {
    std::vector<std::string_view> seen;
    Options options = {.report = report};
    options.passes.on_verdicts = [&](const Module&, const LoopAnalysis& analysis) {
      for (const LoopInfo& loop : analysis.loops()) seen.push_back(VerdictName(loop.verdict));
    };
    EXPECT_EQ(Harden(kSource, options).value().output, Harden(kSource).value().output);
    EXPECT_EQ(seen, (std::vector<std::string_view>{"finite", "conditional", "unknown"}));
  }
}

TEST(Analyze, TheLoopsShareTheRoomForTheirFunctionsNames) {
  const std::string name(8192, 'f');
  const auto reported_with = [&](int loops) {
    std::string text = "fn " + name + "() {";
    for (int n = 0; n < loops; ++n) text += "loop { break; }";
    return Analyze({"a.wgsl", text + "}"}).value().at(0).function;
  };
  EXPECT_EQ(reported_with(512), name);
  EXPECT_EQ(reported_with(1024), name.substr(0, 4096) + "...");
}

TEST(Harden, TheCodeSaysWhoseFaultItIs) {
  EXPECT_TRUE(absl::IsInvalidArgument(Harden({"a", "fn"}).status()));
  EXPECT_TRUE(absl::IsFailedPrecondition(Harden(kSource, {.from = Language::kMsl}).status()));
  EXPECT_TRUE(absl::IsFailedPrecondition(
      Harden(kSource, {.passes = {.guard = Guard::kVolatile}}).status()));
}

TEST(Harden, ReadsNothingPastTheEndOfItsInput) {
  for (size_t size = 0; size < kShader.size(); ++size) {
    const std::vector<char> exact(kShader.begin(), kShader.begin() + size);
    EXPECT_EQ(Check({"a", {exact.data(), size}}), Check({"a", kShader.substr(0, size)}));
  }
}

class CApi : public testing::Test {
 protected:
  const loopguard_result* Call(decltype(loopguard_harden) call, std::string_view bytes) {
    result_.reset(call(bytes.data(), bytes.size(), options()));
    return result_.get();
  }
  std::string Output(std::string_view bytes) {
    const loopguard_result* result = Call(loopguard_harden, bytes);
    EXPECT_EQ(loopguard_result_status(result), LOOPGUARD_STATUS_OK);
    return {static_cast<const char*>(loopguard_result_output(result)),
            loopguard_result_output_size(result)};
  }
  loopguard_options* options() { return options_.get(); }

 private:
  std::unique_ptr<loopguard_options, decltype(&loopguard_options_destroy)> options_ = {
      loopguard_options_create(), loopguard_options_destroy};
  std::unique_ptr<loopguard_result, decltype(&loopguard_result_destroy)> result_ = {
      nullptr, loopguard_result_destroy};
};

TEST_F(CApi, GivesTheBytesOfTheCxxApi) {
  EXPECT_EQ(Output(kShader), Harden(kSource).value().output);

  loopguard_options_set_entry_checks(options(), false);
  loopguard_options_set_counter_start(options(), 99);
  Options same = {.passes = {.entry_checks = false, .counter_start = 99}};
  EXPECT_EQ(Output(kShader), Harden(kSource, same).value().output);

  loopguard_options_set_to(options(), LOOPGUARD_LANGUAGE_MSL);
  loopguard_options_set_guard(options(), LOOPGUARD_GUARD_VOLATILE);
  loopguard_options_set_entry_point(options(), "main");
  loopguard_options_add_override(options(), "n", "3");
  same.to = Language::kMsl;
  same.passes.guard = Guard::kVolatile;
  same.passes.overrides = {{"n", "3"}};
  EXPECT_EQ(Output(kShader), Harden(kSource, same).value().output);
}

TEST_F(CApi, ReadsSpirvAtAnyAlignment) {
  loopguard_options_set_to(options(), LOOPGUARD_LANGUAGE_SPIRV);
  const std::string spirv = Output(kShader);
  loopguard_options_set_from(options(), LOOPGUARD_LANGUAGE_SPIRV);
  const std::string shifted = " " + spirv;
  EXPECT_EQ(Output(std::string_view(shifted).substr(1)), spirv);
}

TEST_F(CApi, ReportsLoops) {
  const loopguard_result* result = Call(loopguard_analyze, kShader);
  EXPECT_EQ(loopguard_result_output_size(result), 0U);
  EXPECT_EQ(loopguard_result_diagnostic_count(result), 0U);
  ASSERT_EQ(loopguard_result_loop_count(result), 3U);
  EXPECT_EQ(loopguard_result_loop(result, 3), nullptr);

  uint64_t count = 0;
  EXPECT_TRUE(loopguard_loop_trip_count(loopguard_result_loop(result, 0), &count));
  const loopguard_loop* inner = loopguard_result_loop(result, 1);
  EXPECT_FALSE(loopguard_loop_max_trip_count(inner, &count));
  EXPECT_EQ(count, 10U);
  EXPECT_STREQ(loopguard_loop_function(inner), "main");
  EXPECT_EQ(loopguard_loop_line(inner), 5U);
  EXPECT_EQ(loopguard_loop_column(inner), 5U);
  EXPECT_EQ(loopguard_loop_depth(inner), 2U);
  EXPECT_EQ(loopguard_loop_verdict(inner), LOOPGUARD_VERDICT_CONDITIONAL);
  EXPECT_EQ(loopguard_loop_reason(inner), Analyze(kSource).value().at(1).reason);

  loopguard_options_set_report(options(), false);
  EXPECT_EQ(loopguard_result_loop_count(Call(loopguard_harden, kShader)), 0U);
}

TEST_F(CApi, ReportsWhatIsDoneToEachLoop) {
  using Actions = std::vector<loopguard_action>;
  const auto actions = [&](auto call) {
    const loopguard_result* result = Call(call, R"(var<workgroup> w: u32;
        fn f(n: u32) {
          for (var i = 0; i < 10; i++) {}
          for (var i = 0u; i <= n; i++) {}
          while w != 0 {}
        })");
    Actions found;
    for (size_t at = 0; at < loopguard_result_loop_count(result); ++at) {
      found.push_back(loopguard_loop_action(loopguard_result_loop(result, at)));
    }
    return found;
  };
  EXPECT_EQ(actions(loopguard_harden), (Actions{LOOPGUARD_ACTION_NONE, LOOPGUARD_ACTION_ENTRY_CHECK,
                                                LOOPGUARD_ACTION_COUNTER}));
  loopguard_options_set_entry_checks(options(), false);
  EXPECT_EQ(actions(loopguard_harden).at(1), LOOPGUARD_ACTION_COUNTER);

  loopguard_options_set_consumer(options(), LOOPGUARD_CONSUMER_DAWN);
  const Actions for_dawn = {LOOPGUARD_ACTION_NONE, LOOPGUARD_ACTION_RESPELLED,
                            LOOPGUARD_ACTION_CONSUMER_COUNTER};
  EXPECT_EQ(actions(loopguard_harden), for_dawn);
  EXPECT_EQ(actions(loopguard_analyze), for_dawn);
  EXPECT_STREQ(
      loopguard_loop_action_reason(loopguard_result_loop(Call(loopguard_analyze, kShader), 0)),
      "as it is: Dawn proves it");

  loopguard_options_set_consumer(options(), LOOPGUARD_CONSUMER_ANY);
  loopguard_options_set_to(options(), LOOPGUARD_LANGUAGE_IR);
  loopguard_options_set_guard(options(), LOOPGUARD_GUARD_VOLATILE);
  EXPECT_EQ(actions(loopguard_harden).at(2), LOOPGUARD_ACTION_VOLATILE);
}

TEST_F(CApi, ReportsAssumptionsUntilTheyAreForbidden) {
  const auto assumptions = [&] {
    const loopguard_result* result = Call(loopguard_analyze, R"(
        fn f(n: u32) { for (var i = 0u; i <= n; i++) {} }
        fn g() { f(3); for (var i = 1; i > 0; i++) {} })");
    return loopguard_loop_assumptions(loopguard_result_loop(result, 0)) |
           loopguard_loop_assumptions(loopguard_result_loop(result, 1));
  };
  EXPECT_EQ(assumptions(), LOOPGUARD_ASSUMES_SIGNED_WRAP | LOOPGUARD_ASSUMES_KNOWN_CALL_SITES);
  loopguard_options_set_open_module(options(), true);
  EXPECT_EQ(assumptions(), LOOPGUARD_ASSUMES_SIGNED_WRAP);
  loopguard_options_set_signed_wrap(options(), false);
  EXPECT_EQ(assumptions(), 0U);
}

TEST_F(CApi, PlacesResources) {
  loopguard_options_set_to(options(), LOOPGUARD_LANGUAGE_HLSL);
  loopguard_options_add_binding(options(), 1, 2, 3, 4);
  const loopguard_result* result = Call(loopguard_harden, R"(
      @group(1) @binding(2) var<storage, read_write> o: u32;
      @compute @workgroup_size(1) fn main() { o = 1; })");
  ASSERT_EQ(loopguard_result_resource_count(result), 1U);
  const loopguard_resource* resource = loopguard_result_resource(result, 0);
  EXPECT_STREQ(loopguard_resource_name(resource), "o");
  EXPECT_EQ(loopguard_resource_kind_of(resource), LOOPGUARD_RESOURCE_STORAGE_BUFFER);
  EXPECT_EQ(loopguard_resource_group(resource), 1U);
  EXPECT_EQ(loopguard_resource_binding(resource), 2U);
  EXPECT_EQ(loopguard_resource_slot(resource), 3U);
  EXPECT_EQ(loopguard_resource_space(resource), 4U);
  EXPECT_EQ(loopguard_resource_slot_count(resource), 1U);
}

TEST_F(CApi, ExplainsARefusal) {
  loopguard_options_set_name(options(), "page");
  const loopguard_result* result = Call(loopguard_harden, "\n  \xFF");
  EXPECT_EQ(loopguard_result_status(result), LOOPGUARD_STATUS_REFUSED);
  EXPECT_STREQ(static_cast<const char*>(loopguard_result_output(result)), "");
  ASSERT_EQ(loopguard_result_diagnostic_count(result), 1U);
  const loopguard_diagnostic* error = loopguard_result_diagnostic(result, 0);
  EXPECT_EQ(loopguard_diagnostic_line(error), 2U);
  EXPECT_EQ(loopguard_diagnostic_column(error), 3U);
  EXPECT_STREQ(loopguard_diagnostic_message(error), "invalid UTF-8; save the file as UTF-8");
  EXPECT_STREQ(loopguard_diagnostic_text(error),
               "page:2:3: error: invalid UTF-8; save the file as UTF-8\n  \\xff\n  ^");
}

TEST_F(CApi, RefusesConstantsOfALaterRelease) {
  for (const auto set : {loopguard_options_set_from, loopguard_options_set_to,
                         loopguard_options_set_guard, loopguard_options_set_consumer}) {
    set(options(), 256);
    EXPECT_EQ(loopguard_result_status(Call(loopguard_harden, kShader)),
              LOOPGUARD_STATUS_BAD_OPTIONS);
    set(options(), 0);
  }
}

TEST_F(CApi, KeepsTheSourceAndFollowsLineDirectives) {
  loopguard_options_set_keep_source(options(), true);
  const loopguard_result* result =
      Call(loopguard_harden, "#line 7 \"b.wgsl\"\nfn f() { loop { break; } }  // Kept.");
  EXPECT_STREQ(static_cast<const char*>(loopguard_result_output(result)),
               "// #line 7 \"b.wgsl\"\nfn f() { loop { break; } }  // Kept.");
  const loopguard_loop* loop = loopguard_result_loop(result, 0);
  EXPECT_STREQ(loopguard_loop_file(loop), "b.wgsl");
  EXPECT_EQ(loopguard_loop_line(loop), 7U);
  EXPECT_EQ(loopguard_loop_input_line(loop), 2U);
  result = Call(loopguard_harden, "#line 7 \"b.wgsl\"\nfn");
  EXPECT_STREQ(loopguard_diagnostic_file(loopguard_result_diagnostic(result, 0)), "b.wgsl");
}

TEST_F(CApi, TakesNullWhereItSaysSo) {
  loopguard_result* result = loopguard_harden(nullptr, 0, nullptr);
  EXPECT_EQ(loopguard_result_status(result), LOOPGUARD_STATUS_OK);
  loopguard_result_destroy(result);
  loopguard_result_destroy(nullptr);
  loopguard_options_destroy(nullptr);
  EXPECT_EQ(loopguard_version(), Version());
}

}  // namespace
}  // namespace loopguard
