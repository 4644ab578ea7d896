// Families of 8-bit loops that end, or do not, by a relation between values. Each has two
// parameters and two small constants. The truth comes from running every one in the interpreter.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "loopguard/analysis.h"
#include "loopguard/ir/builder.h"
#include "test/reference/interpreter.h"
#include "test/soundness/campaign.h"
#include "test/soundness/effort.h"

namespace loopguard::soundness {
namespace {

// A function of `p` and `q`, in which the variables `x` and `y` start as these.
struct Sketch {
  ValueId Number(uint64_t bits) const { return b.module().Int(type, bits); }
  ValueId Of(Op op, ValueId lhs, ValueId rhs) const { return b.Apply(op, {lhs, rhs}); }
  // The operation on what a variable holds.
  ValueId On(Op op, ValueId variable, ValueId rhs) const { return Of(op, b.Load(variable), rhs); }
  void Update(Op op, ValueId variable, ValueId rhs) const {
    b.Store(variable, On(op, variable, rhs));
  }
  template <typename Stay, typename Step>
  void While(const Stay& stay, const Step& step) const {
    b.For([] {}, stay, [] {}, [&](LoopView) { step(); });
  }

  Builder& b;
  TypeId type;
  ValueId p, q, x, y;
  uint64_t c, d;
  FunctionId advance;  // Adds `c` to a variable that is below a bound, and says whether it was.
};

struct Relation {
  const char* name;
  void (*write)(const Sketch&);
};

constexpr Relation kRelations[] = {
    {"halving",
     [](const Sketch& s) {
       s.While([&] { return s.On(Op::kGreater, s.x, s.Number(s.c)); },
               [&] {
                 const ValueId half = s.On(Op::kDiv, s.x, s.Number(2));
                 s.b.Store(s.x, s.Of(Op::kAdd, half, s.On(Op::kAnd, s.x, s.Number(s.d))));
               });
     }},
    {"function_of_another",
     [](const Sketch& s) {
       s.While([&] { return s.On(Op::kGreater, s.y, s.Number(s.c)); },
               [&] {
                 s.b.Store(s.x, s.On(Op::kAdd, s.y, s.On(Op::kAnd, s.x, s.Number(s.d))));
                 s.b.Store(s.y, s.On(Op::kDiv, s.x, s.Number(2)));
               });
     }},
    {"mip_chain",
     [](const Sketch& s) {
       s.While(
           [&] {
             const ValueId is_wide = s.On(Op::kGreater, s.x, s.Number(s.c));
             return s.Of(Op::kOr, is_wide, s.On(Op::kGreater, s.y, s.Number(1)));
           },
           [&] {
             for (const ValueId side : {s.x, s.y})
               s.b.Store(side, s.Of(Op::kMax, s.On(Op::kDiv, side, s.Number(2)), s.Number(s.d)));
           });
     }},
    {"trailing",
     [](const Sketch& s) {
       const ValueId bound = s.Of(Op::kMin, s.q, s.Number(126));
       s.While([&] { return s.On(Op::kLess, s.y, bound); },
               [&] {
                 s.b.Store(s.y, s.b.Load(s.x));
                 const ValueId probe = s.On(Op::kAdd, s.x, s.Number(s.c));
                 s.b.If(s.Of(Op::kLess, probe, bound),
                        [&] { s.Update(Op::kAdd, s.x, s.Number(s.d)); });
               });
     }},
    {"gap",
     [](const Sketch& s) {
       s.b.Store(s.x, s.Number(0));
       s.Update(Op::kAnd, s.y, s.Number((32 << s.d) - 1));
       s.While(
           [&] { return s.Of(Op::kGreater, s.On(Op::kSub, s.y, s.b.Load(s.x)), s.Number(s.c)); },
           [&] {
             const ValueId middle = s.Of(Op::kDiv, s.On(Op::kAdd, s.x, s.b.Load(s.y)), s.Number(2));
             s.b.If(
                 s.Of(Op::kLess, middle, s.p), [&] { s.b.Store(s.x, middle); },
                 [&] { s.b.Store(s.y, middle); });
           });
     }},
    {"gap_in_any_order",
     [](const Sketch& s) {
       const auto gap = [&] { return s.On(Op::kSub, s.y, s.b.Load(s.x)); };
       s.While([&] { return s.Of(Op::kGreater, gap(), s.Number(s.c)); },
               [&] {
                 const ValueId middle = s.On(Op::kAdd, s.x, s.Of(Op::kDiv, gap(), s.Number(s.d)));
                 s.b.If(
                     s.Of(Op::kLess, middle, s.Number(77)), [&] { s.b.Store(s.x, middle); },
                     [&] { s.b.Store(s.y, middle); });
               });
     }},
    {"digits",
     [](const Sketch& s) {
       s.While([&] { return s.On(Op::kNotEqual, s.x, s.q); },
               [&] {
                 s.b.If(
                     s.On(Op::kEqual, s.y, s.Number(0)),
                     [&] {
                       s.Update(Op::kAdd, s.x, s.Number(s.c));
                       s.b.Store(s.y, s.Number(3));
                     },
                     [&] { s.Update(Op::kAnd, s.y, s.On(Op::kSub, s.y, s.Number(s.d))); });
               });
     }},
    {"ring",
     [](const Sketch& s) {
       const ValueId last = s.Of(Op::kAnd, s.q, s.Number(7));
       s.While([&] { return s.On(Op::kNotEqual, s.x, last); },
               [&] {
                 s.b.Store(s.x,
                           s.Of(Op::kMod, s.On(Op::kAdd, s.x, s.Number(s.c)), s.Number(7 + s.d)));
               });
     }},
    {"ring_with_a_test",
     [](const Sketch& s) {
       const ValueId last = s.Of(Op::kAnd, s.q, s.Number(7));
       s.While([&] { return s.On(Op::kNotEqual, s.x, last); },
               [&] {
                 s.Update(Op::kAdd, s.x, s.Number(1));
                 s.b.If(s.On(Op::kEqual, s.x, s.Number(7 + s.d)),
                        [&] { s.b.Store(s.x, s.Number(s.c)); });
               });
     }},
    {"inner_loop",
     [](const Sketch& s) {
       s.While([&] { return s.On(Op::kLess, s.x, s.q); },
               [&] {
                 s.b.Store(s.y, s.Number(0));
                 s.While([&] { return s.On(Op::kLess, s.y, s.Number(s.c)); },
                         [&] {
                           s.Update(Op::kAdd, s.x, s.Number(s.d));
                           s.Update(Op::kAdd, s.y, s.Number(1));
                         });
               });
     }},
    {"inner_loop_with_both_tests",
     [](const Sketch& s) {
       s.While([&] { return s.On(Op::kLess, s.x, s.q); },
               [&] {
                 s.b.Store(s.y, s.Number(0));
                 s.While(
                     [&] {
                       const ValueId has_trips = s.On(Op::kLess, s.y, s.Number(s.c));
                       return s.Of(Op::kAnd, has_trips, s.On(Op::kLess, s.x, s.q));
                     },
                     [&] {
                       s.Update(Op::kAdd, s.x, s.Number(s.d));
                       s.Update(Op::kAdd, s.y, s.Number(1));
                     });
               });
     }},
    {"callee",
     [](const Sketch& s) {
       s.While(
           [&] { return s.Of(Op::kGreaterEqual, s.b.Call(s.advance, {s.x, s.q}), s.Number(s.d)); },
           [] {});
     }},
    {"two_bounds",
     [](const Sketch& s) {
       s.b.Store(s.x, s.Number(s.c));
       s.While(
           [&] {
             const ValueId is_below = s.On(Op::kLessEqual, s.x, s.p);
             return s.Of(Op::kAnd, is_below, s.On(Op::kNotEqual, s.x, s.q));
           },
           [&] { s.Update(Op::kAdd, s.x, s.Number(2 * s.d)); });
     }},
    {"fixed_test",
     [](const Sketch& s) {
       s.While(
           [&] {
             const ValueId is_below = s.On(Op::kLess, s.x, s.q);
             return s.Of(Op::kAnd, is_below, s.Of(Op::kGreater, s.p, s.Number(s.c)));
           },
           [&] { s.Update(Op::kAdd, s.x, s.Number(2 * s.d)); });
     }},
};

FunctionId WriteRelation(Module& module, const Relation& relation, TypeId type, uint64_t c,
                         uint64_t d) {
  Builder b(module);
  Sketch s = {.b = b,
              .type = type,
              .p = {},
              .q = {},
              .x = {},
              .y = {},
              .c = c,
              .d = d,
              .advance = b.StartFunction("advance", type)};
  const ValueId at = b.Param("at", module.types().Pointer(AddressSpace::kFunction, type));
  const ValueId stop = b.Param("stop", type);
  b.If(s.On(Op::kGreaterEqual, at, stop), [&] { b.Return(s.Number(0)); });
  s.Update(Op::kAdd, at, s.Number(c));
  b.Return(s.Number(1));

  const FunctionId function = b.StartFunction("f", kVoid);
  s.p = b.Param("p", type);
  s.q = b.Param("q", type);
  s.x = b.Var("x", s.p);
  s.y = b.Var("y", s.q);
  relation.write(s);
  b.Return();
  return function;
}

// Checks the verdict of the outermost loop on each pair of these values.
void CheckRelation(const Module& source, FunctionId function, const std::vector<uint64_t>& values,
                   Tally& tally) {
  const LoopAnalysis analysis(source);
  const LoopInfo& loop = analysis.loops().front();
  const auto* conditional = std::get_if<Conditional>(&loop.verdict);
  ++tally[std::string(VerdictName(loop.verdict))];
  if (!loop.IsFinite() && conditional == nullptr) return;

  Module module = source;
  const InstId id = loop.loop.id();
  const ValueId test =
      conditional ? EmitAtEntry(module, {module, id}, conditional->test) : ValueId();
  reference::Interpreter interpreter(reference::Compile(module).value());
  if (test) interpreter.Predict(id, test);
  for (const uint64_t p : values) {
    for (const uint64_t q : values) {
      interpreter.arguments(function)[0] = p;
      interpreter.arguments(function)[1] = q;
      reference::Adversary honest;
      const reference::Ending ending = interpreter.Run(function, honest, 1 << 16);
      const reference::LoopRecord& record = interpreter.record(id);
      const bool agrees =
          conditional
              ? !record.repeated_though_predicted_to_end && !record.ended_though_predicted_not_to
              : ending == reference::Ending::kReturned &&
                    record.most_trips <= loop.max_trip_count().value_or(UINT64_MAX);
      ASSERT_TRUE(agrees && ending != reference::Ending::kOutOfTrips)
          << "with " << p << " and " << q << ", but " << Explain(source, loop);
      ++tally["runs"];
    }
  }
}

class EightBitRelations : public testing::TestWithParam<Relation> {};

TEST_P(EightBitRelations, AgreeWithTheTruth) {
  std::vector<uint64_t> values;
  for (uint64_t value = 0; value < 256; ++value) {
    const bool is_near_limit = (value + 3) % 128 < 8 || value % 41 == 7;
    if (is_near_limit || ChosenEffort() != Effort::kQuick) values.push_back(value);
  }
  Tally tally;
  for (const TypeId type : {kU8, kI8}) {
    for (uint64_t constants = 0; constants < 16 && !HasFailure(); ++constants) {
      const uint64_t c = constants % 4;
      const uint64_t d = constants / 4;
      SCOPED_TRACE(fmt::format("{}, c = {}, d = {}", type == kU8 ? "u8" : "i8", c, d));
      Module module;
      const FunctionId function = WriteRelation(module, GetParam(), type, c, d);
      CheckRelation(module, function, values, tally);
    }
  }
  EXPECT_GT(tally["runs"], 0U);
}

INSTANTIATE_TEST_SUITE_P(, EightBitRelations, testing::ValuesIn(kRelations),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace loopguard::soundness
