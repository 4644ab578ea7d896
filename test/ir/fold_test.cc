#include "src/ir/fold/fold.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <sstream>
#include <string>

#include "src/ir/types/floats.h"
#include "src/reader/wgsl/reader.h"
#include "test/harness/paths.h"

namespace loopguard {
namespace {

TEST(Fold, GivesTheValuesThatTheFixtureAsserts) {
  std::stringstream text;
  text << std::ifstream(test::SourcePath("test/ir/constant_values.wgsl")).rdbuf();
  EXPECT_EQ(ReadWgsl({"constant_values.wgsl", text.str()}).status(), absl::OkStatus());
  EXPECT_FALSE(ReadWgsl({"wrong.wgsl", text.str() + "const_assert m[0][0] == 2;"}).ok());
}

TEST(Fold, ReportsWhatWgslCallsAnError) {
  const std::pair<std::string, std::string> cases[] = {
      {"9223372036854775807 + 1", "cannot be represented"},
      {"-9223372036854775807 - 2", "cannot be represented"},
      {"4294967296 * 4294967296", "cannot be represented"},
      {"(-9223372036854775807 - 1) * -1", "cannot be represented"},
      {"i32(-2147483648) / -1i", "'-2147483648 / -1' cannot be represented as 'i32'"},
      {"i32(-2147483648) % -1i", "cannot be represented"},
      {"vec2(1u) % vec2(1u, 0u)", "zero"},
      {"1.0 / 0.0", "zero"},
      {"1i << 31u", "cannot be represented"},
      {"2u << 31u", "cannot be represented"},
      {"1 << 63u", "cannot be represented"},
      {"1u >> 32u", "32"},
      {"extractBits(1u, 30u, 3u)", "32"},
      {"clamp(1, 3, 2)", "'low'"},
      {"smoothstep(1.0, 1.0, 1.0)", "'low'"},
      {"3e38f * 2f", "cannot be represented as 'f32'"},
      {"65504h + 1h", "cannot be represented as 'f16'"},
      {"f32(3.4028235e38)", "cannot be represented as 'f32'"},
      {"u32(-1)", "value -1 cannot be represented as 'u32'"},
      {"sqrt(-1.0)", "'sqrt(-1)' is outside the function's domain"},
      {"pow(0.0, 0.0)", "domain"},
      {"log(0.0)", "cannot be represented"},
      {"normalize(vec2(0.0))", "zero"},
      {"ldexp(0f, 129)", "exponent"},
      {"bitcast<f32>(0x7f800000u)", "cannot be represented as 'f32'"},
      {"pack2x16float(vec2(1e5))", "cannot be represented as 'f16'"},
      {"unpack2x16float(0x7c00u)", "cannot be represented as 'f32'"},
  };
  for (const auto& [expression, error] : cases) {
    const absl::Status status =
        ReadWgsl({"", "enable f16; const c = " + expression + ";"}).status();
    EXPECT_NE(GetDiagnostic(status).message.find(error), std::string::npos)
        << expression << ": " << status;
  }
}

TEST(Fold, AgreesWithPlainArithmeticOnEveryPairOfBytes) {
  Module module;
  for (int a = -128; a < 128; ++a) {
    for (int b = -128; b < 128; ++b) {
      const ValueId operands[] = {module.Int(kI8, a), module.Int(kI8, b)};
      const auto value = [&](Op op, TypeId type) {
        return Fold(module, op, type, operands).value_or(ValueId());
      };
      const bool divides = b != 0 && (a != -128 || b != -1);
      ASSERT_EQ(value(Op::kMul, kI8), module.Int(kI8, static_cast<uint64_t>(a) * b));
      ASSERT_EQ(value(Op::kMod, kI8), divides ? module.Int(kI8, a % b) : ValueId());
      ASSERT_EQ(value(Op::kLess, kBool), module.Bool(a < b));
    }
  }
}

TEST(Floats, EveryHalfKeepsItsBits) {
  for (uint64_t bits = 0; bits <= 0xffff; ++bits) {
    const double value = FloatFromBits(kF16, bits);
    ASSERT_EQ(std::isnan(value), (bits & 0x7fff) > 0x7c00);
    if (std::isnan(value)) continue;
    ASSERT_EQ(FloatToBits(kF16, value), bits);
    ASSERT_EQ(RoundToFloat(kF16, value) == value, std::isfinite(value));
  }
  EXPECT_EQ(FloatFromBits(kF16, 0x0001), 0x1p-24);
  EXPECT_EQ(FloatFromBits(kF16, 0x3555), 0x1.554p-2);
}

}  // namespace
}  // namespace loopguard
