// Modules that are truncated, malformed or not structured.
#include <random>

#include "gtest/gtest.h"
#include "loopguard/ir/validator.h"
#include "src/reader/spirv/reader.h"
#include "src/writer/spirv/writer.h"
#include "test/spirv/assembly.h"

namespace loopguard::spirv {
namespace {

std::string ErrorOf(const Words& words) { return GetDiagnostic(TryRead(words).status()).message; }

struct Refusal {
  const char* text;
  uint32_t culprit;  // The last instruction with this opcode is at fault.
  const char* message;
};

constexpr Refusal kRefusals[] = {
    {"OpBranch %a / %a = OpLabel / OpBranch %a / %end = OpLabel / OpReturn", SpvOpBranch,
     "neither a merge nor a loop's header"},
    {"OpBranchConditional %true %a %b / %a = OpLabel / OpReturn / %b = OpLabel / OpReturn",
     SpvOpBranchConditional, "has no merge instruction"},
    {"OpSwitch %p0 %a / %a = OpLabel", SpvOpSwitch, "no fitting merge instruction"},
    {"OpSelectionMerge %m None / OpBranchConditional %true %a %m / %a = OpLabel / "
     "OpSelectionMerge %n None / OpBranchConditional %true %b %n / %n = OpLabel / OpReturn / "
     "%b = OpLabel / OpBranch %m / %m = OpLabel / OpReturn",
     SpvOpBranch, "leaves more constructs than it may"},
    {"OpSelectionMerge %m None / OpBranchConditional %true %a %m / %a = OpLabel / "
     "OpSelectionMerge %m None / OpBranchConditional %true %m %m / %m = OpLabel",
     SpvOpSelectionMerge, "belongs to another construct"},
    {"OpBranch %h / %h = OpLabel / OpLoopMerge %m %c None / OpBranchConditional %true %b %c / "
     "%c = OpLabel / OpBranch %h / %b = OpLabel / OpBranch %h / %m = OpLabel",
     SpvOpBranch, "does not end a continue construct"},
    {"OpBranch %h / %h = OpLabel / OpLoopMerge %m %c None / OpBranchConditional %true %c %m / "
     "%c = OpLabel / OpBranch %m / %m = OpLabel",
     SpvOpBranch, "leaves a continue construct before its back edge"},
    {"OpBranch %h / %m = OpLabel / OpReturn / %h = OpLabel / OpLoopMerge %m %c None / "
     "OpBranchConditional %true %c %m / %c = OpLabel / OpReturn",
     SpvOpReturn, "OpReturn leaves a continue construct"},
    {"OpSelectionMerge %m None / OpSwitch %p0 %a 1 %b 2 %c / %b = OpLabel / OpBranch %m / "
     "%c = OpLabel / OpBranch %m / %a = OpLabel / OpBranchConditional %true %b %c / %m = OpLabel",
     SpvOpBranchConditional, "one way of falling through"},
    {"OpSelectionMerge %m None / OpSwitch %p0 %m 1 %m 1 %m / %m = OpLabel", SpvOpSwitch,
     "has the case 1 twice"},
    {"OpSelectionMerge %m None / OpBranchConditional %true %a %m / %a = OpLabel / "
     "%x = OpIMul %uint %p0 %p0 / OpBranch %m / %m = OpLabel / OpStore %o0 %x",
     SpvOpIMul, "does not dominate"},
    {"OpSelectionMerge %m None / OpBranchConditional %true %a %m / %a = OpLabel / OpBranch %m / "
     "%m = OpLabel / %x = OpPhi %uint %u0 %a",
     SpvOpPhi, "has no value for the edge"},
    {"OpBranch %a / %a = OpLabel / %x = OpPhi %uint %i0 %entry", SpvOpPhi, "has another type"},
    {"OpSelectionMerge %m None / OpBranchConditional %p0 %m %m / %m = OpLabel",
     SpvOpBranchConditional, "is not a bool"},
    {"OpBranch %p0 / %end = OpLabel", SpvOpBranch, "is not a block of this function"},
    {"%x = OpIMul %uint %p0 %nothing", SpvOpIMul, "is never defined"},
    {"%x = OpIMul %uint %p0 %x", SpvOpIMul, "is not a value at that point"},
    {"%x = OpIMul %p0 %p0 %p0", SpvOpIMul, "needs a type"},
    {"OpReturnValue %p0", SpvOpReturnValue, "does not fit the function's type"},
    {"OpStore %p_all %ps", SpvOpStore, "read-only memory"},
    {"%t = OpTypeFloat 64", SpvOpTypeFloat, "is out of place"},
    {"@global %x = OpIMul %uint %u0 %u0", SpvOpIMul, "is out of place"},
    {"%a = OpLabel", SpvOpLabel, "has no terminator"},
    {"@capability OpCapability Kernel", SpvOpCapability, "OpenCL kernel"},
    {"@function %f = OpFunction %void None %action / @function %l = OpLabel / "
     "@function %r = OpFunctionCall %void %f / @function OpReturn / @function OpFunctionEnd",
     SpvOpFunctionCall, "recursive"},
};

TEST(Refusal, NamesTheCauseAndTheWord) {
  for (const Refusal& refusal : kRefusals) {
    SCOPED_TRACE(refusal.text);
    const Words words = Assemble(refusal.text);
    ASSERT_FALSE(words.empty());
    const auto offset = Find(words, refusal.culprit).back().words().data() - words.data();
    const std::string error = ErrorOf(words);
    EXPECT_TRUE(error.starts_with("word " + std::to_string(offset) + ": ")) << error;
    EXPECT_NE(error.find(refusal.message), std::string::npos) << error;
  }
}

TEST(Refusal, BadHeaders) {
  const Words good = Assemble("");
  const auto with = [&](size_t at, uint32_t word) {
    Words words = good;
    words[at] = word;
    return ErrorOf(words);
  };
  EXPECT_EQ(with(0, 1), "word 0: not a SPIR-V binary: it lacks the magic number");
  EXPECT_EQ(with(1, Version(2, 0)), "word 1: 0x00020000 is not a version of SPIR-V 1");
  EXPECT_EQ(with(3, UINT32_MAX),
            "word 3: the id bound 4294967295 is past SPIR-V's limit of 4194303");
  EXPECT_EQ(with(3, 1), "word 7: the result id 1 is not between 0 and the id bound 1");
  EXPECT_EQ(with(5, SpvOpCapability), "word 5: OpCapability has 0 words, and needs at least 2");
  EXPECT_EQ(with(3, kMaxIdBound), "");
}

TEST(Refusal, AWrongSizeOutranksAnEarlierInstructionOutOfPlace) {
  for (const char* text : {"@global %x = OpIMul %uint %u0 %u0", "%a = OpLabel"}) {
    Words words = Assemble(text);
    words.back() += 1 << SpvWordCountShift;
    EXPECT_EQ(ErrorOf(words),
              "word " + std::to_string(words.size() - 1) +
                  ": truncated: OpFunctionEnd has 2 words, and the file ends after 1");
  }
}

TEST(Refusal, EveryTruncation) {
  const Words words = Assemble(FlowFixture("stride"));
  const std::string_view bytes = BytesOf(words);
  for (size_t size = 0; size < bytes.size(); ++size) {
    const absl::Status status = ReadSpirv({"a.spv", bytes.substr(0, size)}).status();
    ASSERT_TRUE(GetDiagnostic(status).message.starts_with("word ")) << size << ": " << status;
  }
}

// Whatever the damage, the answer is an error or IR that validates and can be written.
TEST(Refusal, DamageNeverGivesInvalidIr) {
  std::mt19937 random(1);
  int accepted = 0;
  int refused = 0;
  for (const std::string& name : FlowFixtures()) {
    const Words good = Assemble(FlowFixture(name));
    for (int round = 0; round < 400; ++round) {
      Words words = good;
      const size_t at = kHeaderWords + (random() % (words.size() - kHeaderWords));
      const uint32_t small = random() % words[3];
      words[at] = words[at] > 0xffff ? (words[at] & 0xffff0000) | (random() % 400) : small;
      absl::StatusOr<Module> module = TryRead(words);
      ++(module.ok() ? accepted : refused);
      if (!module.ok()) continue;
      const absl::Status status = Validate(*module);
      ASSERT_TRUE(status.ok()) << name << ", word " << at << " = " << words[at] << ": " << status;
      for (const FunctionId function : module->functions()) ++module->edit(function).revision;
      EXPECT_NE(WriteSpirv(*module).status().code(), absl::StatusCode::kInternal);
    }
  }
  EXPECT_GT(accepted, 400);
  EXPECT_GT(refused, 400);
}

}  // namespace
}  // namespace loopguard::spirv
