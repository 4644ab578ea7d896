// What every row of rules.inc needs besides its code.
#include "src/analysis/rules/rules.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "src/reader/wgsl/reader.h"
#include "test/harness/paths.h"

namespace loopguard::analysis {
namespace {

TEST(Rules, EachHasAFixtureAndAReasonInTheManual) {
  const std::string fixtures = test::ReadSourceFile("test/analysis/rules/each_rule.wgsl");
  const std::string manual = test::ReadSourceFile("docs/proofs.md");
  for (const RuleRow& row : kRules) {
    EXPECT_NE(fixtures.find(fmt::format("finite rule={}\n", row.name)), std::string::npos)
        << row.name << " has no loop in each_rule.wgsl";
    EXPECT_NE(manual.find(fmt::format("\n| `{}` |", row.name)), std::string::npos)
        << row.name << " has no row in proofs.md";
  }
}

TEST(Rules, EachHasANumberAndASentenceOfItsOwn) {
  const Module module = ReadWgsl({"a.wgsl", "fn f() { loop { break; } }"}).value();
  LoopInfo loop = LoopAnalysis(module).loops().at(0);
  std::set<std::string> sentences;
  for (const RuleRow& row : kRules) {
    EXPECT_EQ(RuleName(row.rule), row.name);
    loop.verdict = Finite{{row.rule}};
    const std::string sentence = Explain(module, loop);
    EXPECT_EQ(sentence.find('{'), std::string::npos) << sentence;
    EXPECT_TRUE(sentences.insert(sentence).second) << sentence;
  }
}

TEST(Rules, TheDumpInTheGuideIsTheRealOne) {
  const std::string guide = test::ReadSourceFile("CONTRIBUTING.md");
  const auto block_of = [&](const std::string& language) {
    const size_t begin = guide.find('\n', guide.find("```" + language + "\n")) + 1;
    return guide.substr(begin, guide.find("```", begin) - begin);
  };
  const std::string shader = block_of("wgsl");
  EXPECT_EQ(DumpProofs(ReadWgsl({"a.wgsl", shader}).value()), block_of("dump"));
}

}  // namespace
}  // namespace loopguard::analysis
