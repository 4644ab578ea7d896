// Families of 8-bit loops with a start, a step and a bound, each a constant or a parameter. The
// truth about every triple comes from following the interpreter's arithmetic until it repeats.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "loopguard/analysis.h"
#include "src/analysis/ranges/closed_form.h"
#include "test/reference/arithmetic.h"
#include "test/soundness/campaign.h"
#include "test/soundness/effort.h"

namespace loopguard::soundness {
namespace {

using reference::Scalar;

enum Operand : uint8_t { kStep, kBound, kStart, kOperands };
using Triple = std::array<uint8_t, kOperands>;
using Table = std::array<std::array<uint8_t, 256>, 256>;
constexpr uint16_t kNever = UINT16_MAX;

// for (i = start; i compare bound; i = i step_op step), or the same with the test after the step.
struct Family {
  bool shifts() const { return step_op == Op::kShiftLeft || step_op == Op::kShiftRight; }

  Op step_op;
  Op compare;
  TypeId type;
  bool bottom_tested;
};

// An operation on operands of at most 8 bits.
const Table& TableOf(Op op, Scalar type) {
  static auto& tables = *new std::map<std::tuple<Op, uint8_t, bool>, Table>;
  const auto [entry, is_new] = tables.try_emplace({op, type.bits, type.is_signed});
  reference::Adversary honest;
  for (uint64_t a = 0; is_new && a <= type.mask(); ++a) {
    for (uint64_t b = 0; b <= type.mask(); ++b)
      entry->second[a][b] = reference::Evaluate({op, type}, {a, b}, honest);
  }
  return entry->second;
}

// The trips of each triple.
class Truth {
 public:
  explicit Truth(const Family& family)
      : next_(TableOf(family.step_op, {8, family.type == kI8})),
        stays_(TableOf(family.compare, {8, family.type == kI8})),
        bottom_tested_(family.bottom_tested) {}

  uint16_t Trips(const Triple& triple) {
    uint32_t& row = row_of_[(triple[kStep] << 8) | triple[kBound]];
    if (row == 0) {
      rows_.push_back(Follow(triple[kStep], triple[kBound]));
      row = rows_.size();
    }
    return rows_[row - 1][triple[kStart]];
  }

 private:
  using Row = std::array<uint16_t, 256>;

  Row Follow(uint8_t step, uint8_t bound) const {
    Row trips = {};
    std::array<bool, 256> seen = {};
    std::array<uint8_t, 256> path = {};
    for (uint32_t start = 0; start < 256; ++start) {
      size_t length = 0;
      uint8_t at = start;
      // A value on the path counts as endless, which is right if the path comes back to it.
      for (; !seen[at] && stays_[at][bound] != 0; at = next_[at][step]) {
        seen[at] = true;
        trips[at] = kNever;
        path[length++] = at;
      }
      for (uint16_t count = trips[at]; count != kNever && length > 0;)
        trips[path[--length]] = ++count;
    }
    if (!bottom_tested_) return trips;
    Row shifted = {};
    for (uint32_t start = 0; start < 256; ++start) {
      const uint16_t rest = trips[next_[start][step]];
      shifted[start] = rest == kNever ? kNever : rest + 1;
    }
    return shifted;
  }

  const Table& next_;
  const Table& stays_;
  bool bottom_tested_;
  std::vector<uint32_t> row_of_ = std::vector<uint32_t>(1 << 16);
  std::vector<Row> rows_;
};

// `count` values, or all 256: first those next to the limits, and then seeded ones.
std::vector<uint8_t> SomeValues(size_t count, reference::Random& random) {
  std::vector<uint8_t> values = {1, 255, 0, 127, 128, 2};
  while (values.size() < count) {
    const auto value = static_cast<uint8_t>(random.Edge(8));
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }
  std::sort(values.begin(), values.end());
  return values;
}

// One family, with one choice of which operands are constants.
class Sweep {
 public:
  Sweep(const Family& family, Truth& truth, uint32_t constant_mask, Tally& tally)
      : family_(family), truth_(truth), constant_mask_(constant_mask), tally_(tally) {
    // How many values each constant takes, by the number of constants.
    constexpr size_t kCounts[][4] = {{0, 16, 7, 6}, {0, 256, 40, 16}, {0, 256, 256, 256}};
    const size_t constants =
        kCounts[static_cast<int>(ChosenEffort())][std::popcount(constant_mask)];
    reference::Random random(FirstSeed() + constant_mask +
                             (static_cast<uint64_t>(family.compare) << 8) +
                             (family.bottom_tested << 4));
    for (uint32_t at = 0; at < kOperands; ++at) {
      values_[at] = SomeValues(IsConstant(at) ? constants : ByEffort(24, 256), random);
      if (!IsConstant(at)) lane_ = at;
    }
    // Larger counts only repeat these.
    if (family.shifts()) values_[kStep] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 255};
  }

  void Run() {
    constexpr size_t kLoopsPerModule = 32;
    std::vector<Triple> batch;
    ForEachTriple({}, constant_mask_, [&](const Triple& constants) {
      batch.push_back(constants);
      if (batch.size() == kLoopsPerModule) Flush(batch);
    });
    Flush(batch);
  }

 private:
  bool IsConstant(uint32_t operand) const { return (constant_mask_ >> operand & 1) != 0; }

  // Varies the operands in `mask`.
  template <typename Visit>
  void ForEachTriple(const Triple& fixed, uint32_t mask, const Visit& visit) const {
    const auto values = [&](Operand at) {
      return (mask >> at & 1) != 0 ? std::span(values_[at]) : std::span(&fixed[at], 1);
    };
    for (const uint8_t step : values(kStep)) {
      for (const uint8_t bound : values(kBound)) {
        for (const uint8_t start : values(kStart)) visit(Triple{step, bound, start});
      }
    }
  }

  void AddLoop(Builder& b, const Triple& constants) const {
    b.StartFunction("f", kVoid);
    std::array<ValueId, kOperands> operand;
    for (uint32_t at = 0; at < kOperands; ++at) {
      const TypeId type = at == kStep && family_.shifts() ? kU32 : family_.type;
      const ValueId param = b.Param("", type);
      operand[at] = IsConstant(at) ? b.module().Int(type, constants[at]) : param;
    }
    const ValueId i = b.Var("", operand[kStart]);
    const auto stays = [&] { return b.Emit(family_.compare, kBool, {b.Load(i), operand[kBound]}); };
    const auto step = [&] {
      b.Store(i, b.Emit(family_.step_op, family_.type, {b.Load(i), operand[kStep]}));
    };
    if (family_.bottom_tested) {
      const LoopView loop = b.Loop();
      b.In(loop.initializer(), [&] { b.NextIteration(loop); });
      b.In(loop.body(), [&] { b.Continue(loop); });
      b.In(loop.continuing(), [&] {
        step();
        b.BreakIf(loop, b.Emit(Op::kNot, kBool, {stays()}));
      });
    } else {
      b.For([] {}, stays, step, [](LoopView) {});
    }
    b.Return();
  }

  void Flush(std::vector<Triple>& batch) {
    Module module;
    Builder b(module);
    for (const Triple& constants : batch) AddLoop(b, constants);
    const std::vector<LoopInfo> loops = LoopAnalysis(module).loops();
    for (size_t at = 0; at < loops.size() && !testing::Test::HasFailure(); ++at) {
      ++tally_[std::string(VerdictName(loops[at].verdict))];
      if (loops[at].IsFinite()) CheckFinite(loops[at], batch[at]);
      if (const auto* conditional = std::get_if<Conditional>(&loops[at].verdict))
        CheckTest(module, conditional->test, batch[at]);
    }
    batch.clear();
  }

  void Report(const Triple& triple, std::string_view claim) {
    if (testing::Test::HasFailure()) return;
    const auto show = [&](Operand at) {
      return fmt::format("{}{}", IsConstant(at) ? "" : "a parameter = ", triple[at]);
    };
    const uint16_t trips = truth_.Trips(triple);
    ADD_FAILURE() << fmt::format(
        "with start {}, step {} and bound {} (as bits) the loop {}, but {}", show(kStart),
        show(kStep), show(kBound),
        trips == kNever ? "never ends" : fmt::format("makes {} trips", trips), claim);
  }

  void CheckFinite(const LoopInfo& loop, const Triple& constants) {
    const uint64_t least = loop.trip_count().value_or(0);
    const uint64_t most = std::min<uint64_t>(
        {loop.trip_count().value_or(kNever), loop.max_trip_count().value_or(kNever), kNever - 1});
    uint64_t checked = 0;
    ForEachTriple(constants, ~constant_mask_, [&](const Triple& triple) {
      const uint16_t trips = truth_.Trips(triple);
      if (trips < least || trips > most)
        Report(triple, fmt::format("is finite with {} to {}", least, most));
      ++checked;
    });
    tally_["triples against counts"] += checked;
  }

  // Evaluates the test for all values of one parameter at once.
  void CheckTest(const Module& module, const EntryExpression& test, const Triple& constants) {
    const std::span<const uint8_t> lanes = IsConstant(lane_)
                                               ? std::span(&constants[lane_], 1)
                                               : std::span<const uint8_t>(values_[lane_]);
    std::vector<Column> columns(test.nodes.size());
    uint64_t checked = 0;
    ForEachTriple(constants, ~constant_mask_ & ~(1U << lane_), [&](Triple triple) {
      for (size_t at = 0; at < columns.size(); ++at)
        Compute(module, test, at, triple, lanes, columns);
      for (size_t at = 0; at < lanes.size(); ++at) {
        triple[lane_] = lanes[at];
        const bool passes = columns.back()[at] != 0;
        if (passes == (truth_.Trips(triple) == kNever))
          Report(triple, passes ? "its entry test passes" : "its entry test fails");
      }
      checked += lanes.size();
    });
    tally_["triples against entry tests"] += checked;
  }

  // A node's value in each lane, or one value for all.
  struct Column {
    uint64_t operator[](size_t lane) const { return values[lane & varies]; }
    std::array<uint64_t, 256> values = {};
    size_t varies = 0;  // All ones, or zero.
    const Table* table = nullptr;
  };

  void Compute(const Module& module, const EntryExpression& test, size_t index,
               const Triple& triple, std::span<const uint8_t> lanes,
               std::vector<Column>& columns) const {
    const EntryExpression::Node& node = test.nodes[index];
    Column& out = columns[index];
    if (node.op == Op::kConstant) {
      out.values[0] = node.bits;
      return;
    }
    if (node.op == Op::kLet || node.op == Op::kLoad) {
      LOOPGUARD_CHECK(node.op == Op::kLoad || module.op(node.value) == Op::kParam);
      const uint32_t operand =
          node.op == Op::kLoad ? uint32_t{kStart} : module.index_of(node.value);
      out.values[0] = triple[operand];
      if (operand != lane_) return;
      out.varies = SIZE_MAX;
      std::copy(lanes.begin(), lanes.end(), out.values.begin());
      return;
    }
    LOOPGUARD_CHECK(!node.operands.empty());
    const Column& a = columns[node.operands[0]];
    const Column& b = columns[node.operands[node.operands.size() / 2]];
    const Column& c = columns[node.operands.back()];
    if (node.op == Op::kBitcast) {
      out = a;
      return;
    }
    out.varies = a.varies | b.varies | c.varies;
    const size_t count = out.varies != 0 ? lanes.size() : 1;
    const Scalar type = Scalar::Of(module.types(), test.nodes[node.operands[0]].type);
    if (type.bits <= 8 && node.op != Op::kConvert && node.operands.size() < 3) {
      if (!out.table) out.table = &TableOf(node.op, type);
      for (size_t at = 0; at < count; ++at) out.values[at] = (*out.table)[a[at]][b[at] & 255];
      return;
    }
    const reference::Operation operation = {node.op, type, Scalar::Of(module.types(), node.type)};
    reference::Adversary honest;
    for (size_t at = 0; at < count; ++at)
      out.values[at] = reference::Evaluate(operation, {a[at], b[at], c[at]}, honest);
  }

  Family family_;
  Truth& truth_;
  uint32_t constant_mask_;
  Tally& tally_;
  std::array<std::vector<uint8_t>, kOperands> values_;
  uint32_t lane_ = kStart;
};

class EightBitLoops : public testing::TestWithParam<std::tuple<Op, Op>> {
 protected:
  static void TearDownTestSuite() { PrintTally(total); }
  static inline Tally total;
};

TEST_P(EightBitLoops, AgreeWithTheTruth) {
  const uint64_t before = total["triples against counts"];
  for (const TypeId type : {kU8, kI8}) {
    for (const bool bottom_tested : {false, true}) {
      SCOPED_TRACE(fmt::format("{}, tested at the {}", type == kU8 ? "u8" : "i8",
                               bottom_tested ? "bottom" : "top"));
      const Family family = {std::get<0>(GetParam()), std::get<1>(GetParam()), type, bottom_tested};
      Truth truth(family);
      for (uint32_t mask = 0; mask < 1 << kOperands && !HasFailure(); ++mask)
        Sweep(family, truth, mask, total).Run();
    }
  }
  EXPECT_GT(total["triples against counts"], before);
}

// The closed form behind every constant count is cheap enough to ask about each triple.
TEST(EightBitCounts, AreExactForEveryTriple) {
  reference::Random random(FirstSeed());
  const std::vector<uint8_t> values = SomeValues(ByEffort(32, 256), random);
  uint64_t checked = 0;
  for (const TypeId type : {kU8, kI8}) {
    for (const Op op :
         {Op::kLess, Op::kLessEqual, Op::kGreater, Op::kGreaterEqual, Op::kEqual, Op::kNotEqual}) {
      Truth truth({Op::kAdd, op, type, false});
      const analysis::Comparison comparison = {
          .op = op == Op::kEqual || op == Op::kNotEqual ? Op::kEqual : Op::kLess,
          .is_signed = type == kI8,
          .value_is_left = op != Op::kGreater && op != Op::kLessEqual,
          .holds = op == Op::kLess || op == Op::kGreater || op == Op::kEqual};
      for (const uint8_t step : values) {
        for (const uint8_t bound : values) {
          for (uint32_t start = 0; start < 256; ++start, ++checked) {
            const uint16_t trips = truth.Trips({step, bound, static_cast<uint8_t>(start)});
            if (analysis::CountRepeats(8, comparison, start, step, bound).value_or(kNever) == trips)
              continue;
            FAIL() << Spelling(op) << (type == kI8 ? " i8" : " u8") << " from " << start << " by "
                   << int{step} << " to " << int{bound} << " makes " << trips << " trips";
          }
        }
      }
    }
  }
  PrintTally({{"triples", checked}});
}

INSTANTIATE_TEST_SUITE_P(, EightBitLoops,
                         testing::Combine(testing::Values(Op::kAdd, Op::kSub, Op::kMul, Op::kDiv,
                                                          Op::kShiftLeft, Op::kShiftRight),
                                          testing::Values(Op::kLess, Op::kLessEqual, Op::kGreater,
                                                          Op::kGreaterEqual, Op::kEqual,
                                                          Op::kNotEqual)),
                         [](const auto& info) {
                           return fmt::format("{}_{}", Spelling(std::get<0>(info.param)),
                                              Spelling(std::get<1>(info.param)));
                         });

}  // namespace
}  // namespace loopguard::soundness
