// Families of 8-bit loops, run before and after respell-loops. Their counters have 8 bits too, so
// the loops of no trips, of 255 and of 256 stand for those at the limits of 32.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

#include "loopguard/passes.h"
#include "src/ir/text/printer.h"
#include "src/transform/respelling.h"
#include "test/reference/trial.h"
#include "test/soundness/campaign.h"
#include "test/soundness/effort.h"

namespace loopguard::soundness {
namespace {

// What the loop has besides `i compare bound` and `i = i step_op step`.
enum class Twist : uint8_t { kNone, kBottomTest, kContinue, kSecondExit, kTestWithEffect };

struct Shape {
  Op step_op;
  Op compare;
  TypeId type;
  Twist twist;
};

using Operands = std::array<uint64_t, 3>;  // The start, the step and the bound.

// A function that returns a hash of all that its loop does, and of the counter after it. The
// operands in `constant_mask` are constants, and the others parameters.
void AddFunction(Builder& b, const Shape& shape, uint32_t constant_mask, const Operands& values) {
  b.StartFunction("f", kU32);
  const bool shifts = shape.step_op == Op::kShiftLeft || shape.step_op == Op::kShiftRight;
  std::array<ValueId, 3> operands;
  for (uint32_t at = 0; at < 3; ++at) {
    const TypeId type = at == 1 && shifts ? kU32 : shape.type;
    const ValueId param = b.Param("", type);
    operands[at] = (constant_mask >> at & 1) != 0 ? b.module().Int(type, values[at]) : param;
  }
  const ValueId hash = b.Var("hash", b.U32(1));
  const ValueId i = b.Var("i", operands[0]);
  const auto note = [&] {
    const ValueId factor = b.U32(31);
    const ValueId scaled = b.Mul(b.Load(hash), factor);
    b.Store(hash, b.Add(scaled, b.Convert(kU32, b.Load(i))));
  };
  const auto is_at = [&](uint64_t bits) {
    const ValueId value = b.module().Int(shape.type, bits);
    return b.Equal(b.Load(i), value);
  };
  const auto stays = [&] {
    if (shape.twist == Twist::kTestWithEffect) note();
    return b.Apply(shape.compare, {b.Load(i), operands[2]});
  };
  const auto step = [&] { b.Store(i, b.Apply(shape.step_op, {b.Load(i), operands[1]})); };
  if (shape.twist == Twist::kBottomTest) {
    const LoopView loop = b.Loop();
    b.In(loop.initializer(), [&] { b.NextIteration(loop); });
    b.In(loop.body(), [&] {
      note();
      b.Continue(loop);
    });
    b.In(loop.continuing(), [&] {
      step();
      b.BreakIf(loop, b.Not(stays()));
    });
  } else {
    b.For([] {}, stays, step,
          [&](const LoopView& loop) {
            if (shape.twist == Twist::kContinue) b.If(is_at(2), [&] { b.Continue(loop); });
            note();
            if (shape.twist == Twist::kSecondExit) b.If(is_at(5), [&] { b.Exit(loop); });
          });
  }
  note();
  b.Return(b.Load(hash));
}

std::optional<uint64_t> ResultOf(reference::Trial& trial, FunctionId function,
                                 const Operands& arguments, uint64_t trips) {
  reference::Interpreter& interpreter = trial.interpreter();
  std::ranges::copy(arguments, interpreter.arguments(function).begin());
  reference::Adversary honest;
  if (interpreter.Run(function, honest, trips) != reference::Ending::kReturned) return std::nullopt;
  return interpreter.result(function)[0];
}

void SweepRespellings(const Shape& shape, reference::Random& random, Tally& tally) {
  // Half are the limits of either sign, and steps of one and two.
  const auto draw = [&] {
    Operands values;
    for (uint64_t& value : values) {
      value = random.Percent(50) ? random.Of({0, 1, 1, 2, 127, 128, 254, 255}) : random.Edge(8);
    }
    return values;
  };
  Module before;
  Builder b(before);
  for (uint32_t at = 0; at < ByEffort(16U, 256U); ++at) AddFunction(b, shape, at % 8, draw());
  const auto plans = transform::PlanRespellings(before, LoopAnalysis(before));
  Module after = before;
  ASSERT_EQ(RunPasses(after, *ParsePasses("respell-loops")), absl::OkStatus());

  reference::Trial original = reference::Trial::Create(before).value();
  reference::Trial respelled = reference::Trial::Create(after).value();
  for (const transform::Respelling& plan : plans) {
    const FunctionId function = before[plan.loop.body()].function;
    for (uint32_t run = 0; plan.changes() && run < ByEffort(24U, 256U); ++run) {
      const Operands arguments = draw();
      const std::optional<uint64_t> expected = ResultOf(original, function, arguments, 300);
      if (!expected) continue;
      ASSERT_EQ(ResultOf(respelled, function, arguments, 600), expected)
          << fmt::format("function {} with {}, {}, {} of\n", function.index, arguments[0],
                         arguments[1], arguments[2])
          << PrintModule(before);
      ++tally[std::string(plan.reason)];
      const uint64_t trips = original.interpreter().record(plan.loop.id()).most_trips;
      if (trips == 0 || trips >= 255) ++tally[fmt::format("runs of {} trips", trips)];
    }
  }
}

TEST(EightBitRespellings, KeepResults) {
  reference::Random random(FirstSeed());
  Tally tally;
  for (const Op step_op :
       {Op::kAdd, Op::kSub, Op::kMul, Op::kDiv, Op::kShiftLeft, Op::kShiftRight}) {
    for (const Op compare :
         {Op::kLess, Op::kLessEqual, Op::kGreater, Op::kGreaterEqual, Op::kEqual, Op::kNotEqual}) {
      for (const Twist twist : {Twist::kNone, Twist::kBottomTest, Twist::kContinue,
                                Twist::kSecondExit, Twist::kTestWithEffect}) {
        for (const TypeId type : {kU8, kI8}) {
          ASSERT_NO_FATAL_FAILURE(SweepRespellings({step_op, compare, type, twist}, random, tally));
        }
      }
    }
  }
  PrintTally(tally);
  // The three forms, and the three numbers of trips.
  EXPECT_EQ(tally.size(), 6U);
}

}  // namespace
}  // namespace loopguard::soundness
