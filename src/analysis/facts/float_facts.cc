// Ranges of floats. A float has one only if it is built from constants and integers without
// overflow: a NaN or an infinity anywhere may make any result, even of `min` or `clamp`.
#include <algorithm>
#include <bit>
#include <cmath>

#include "src/analysis/facts/facts.h"

namespace loopguard::analysis {
namespace {

double Magnitude(const FloatRange& range) { return std::max(-range.low, range.high); }

FloatRange Hull(const FloatRange& a, const FloatRange& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), std::max(a.scale, b.scale),
          std::max(a.spread, b.spread)};
}

// Allows for a few roundings at the range's scale, and for subnormals that are flushed.
std::optional<FloatRange> Rounded(FloatRange range, const FloatFormat& format) {
  range.scale = std::max(range.scale, Magnitude(range));
  const double slack = std::max(4 * format.Spacing(range.scale), format.smallest_normal);
  range = {range.low - slack, range.high + slack, range.scale + slack, range.spread};
  if (!(range.scale < format.largest)) return std::nullopt;
  return range;
}

}  // namespace

std::optional<FloatRange> Facts::FloatRangeOf(TermId id, ContextId context) {
  const Effort effort(budget_);
  if (!effort) return std::nullopt;
  const Term& term = terms_[id];
  if (term.kind == Term::Kind::kConstant) {
    const FloatFormat format(term.width);
    const auto value = std::bit_cast<double>(term.bits);
    if (!(std::abs(value) <= format.largest)) return std::nullopt;
    const double flushed = std::abs(value) < format.smallest_normal ? 0 : value;
    return FloatRange{std::min(value, flushed), std::max(value, flushed), std::abs(value),
                      value == 0 ? 1 : std::max(std::abs(value), 1 / std::abs(value))};
  }
  if (term.kind == Term::Kind::kFloat) return OfFloatOperation(term, context);

  std::vector<std::pair<TermId, ContextId>> cases;
  for (const Alternative& one : contexts_.AlternativesOf(id))
    cases.emplace_back(one.input, context);
  for (const auto& [inflow, tests] : lifter_.InflowsOf(id).value_or(std::vector<Inflow>())) {
    cases.emplace_back(inflow, Contexts::At(tests));
  }
  std::optional<FloatRange> all;
  for (const auto& [input, where] : cases) {
    const std::optional<FloatRange> one = FloatRangeOf(input, where);
    if (!one) return std::nullopt;
    all = Hull(all.value_or(*one), *one);
  }
  return all;
}

std::optional<FloatRange> Facts::OfFloatOperation(const Term& term, ContextId context) {
  const FloatFormat format(term.width);
  if (!terms_[term.a()].is_float) {  // A conversion.
    const Range source = RangeOf(term.a(), context);
    FloatRange range = {static_cast<double>(source.low(term.is_signed)),
                        static_cast<double>(source.high(term.is_signed)), 0};
    range.scale = Magnitude(range);
    range.spread = std::max(range.scale, 1.0);
    return format.Spacing(range.scale) <= 1 ? range : Rounded(range, format);
  }
  std::array<FloatRange, 3> in = {};
  for (size_t n = 0; n < in.size() && term.operands[n]; ++n) {
    const std::optional<FloatRange> operand = FloatRangeOf(term.operands[n], context);
    if (!operand) return std::nullopt;
    in[n] = *operand;
  }
  auto [a, b, c] = in;
  const double scale = std::max({a.scale, b.scale, c.scale});
  const double spread = std::max({a.spread, b.spread, c.spread});
  switch (term.op) {
    case Op::kNegate: return FloatRange{-a.high, -a.low, scale, spread};
    case Op::kAbs: return FloatRange{std::max({a.low, -a.high, 0.0}), Magnitude(a), scale, spread};
    case Op::kMin:
      return FloatRange{std::min(a.low, b.low), std::min(a.high, b.high), scale, spread};
    case Op::kMax:
      return FloatRange{std::max(a.low, b.low), std::max(a.high, b.high), scale, spread};
    case Op::kClamp:
      if (b.high > c.low) return std::nullopt;
      return FloatRange{b.low, c.high, scale, spread};
    case Op::kFloor:
    case Op::kCeil:
    case Op::kRound:
    case Op::kTrunc: return FloatRange{std::floor(a.low), std::ceil(a.high), scale + 1, spread + 1};
    case Op::kConvert: return Rounded(a, format);
    case Op::kSub: b = {-b.high, -b.low, b.scale, b.spread}; [[fallthrough]];
    case Op::kAdd: {
      // The parts may cancel down to their last bit.
      const double cancelled = std::ldexp(spread, format.fraction_bits + 1);
      return Rounded({a.low + b.low, a.high + b.high, a.scale + b.scale, cancelled}, format);
    }
    case Op::kDiv: {
      const double nearest = std::max(b.low, -b.high);
      if (nearest < format.smallest_normal) return std::nullopt;
      b = {1 / b.high, 1 / b.low, 1 / nearest, b.spread};
      [[fallthrough]];
    }
    case Op::kMul: {
      // Some other order of the factors might overflow, or be flushed to zero.
      if (a.spread * b.spread > 0.25 / format.smallest_normal) return std::nullopt;
      const auto [low, high] =
          std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
      return Rounded({low, high, a.scale * b.scale, a.spread * b.spread}, format);
    }
    default: return std::nullopt;
  }
}

// An integer or a bool that is made from floats.
Range Facts::FromFloats(const Term& term, ContextId context) {
  const std::optional<FloatRange> a = FloatRangeOf(term.a(), context);
  if (a && term.op == Op::kConvert && term.width > 1 && Magnitude(*a) < 0x1p62) {
    const Wide low = static_cast<int64_t>(a->low);
    const Wide high = static_cast<int64_t>(a->high);
    const bool fits =
        low >= Lowest(term.width, term.is_signed) && high <= Highest(term.width, term.is_signed);
    if (fits) return Range::Wrapped(term.width, low, high);
    // WGSL clamps what does not fit, to a number that the float type can hold as well.
    const bool clamps_at_zero = !term.is_signed && guarantees_.conversions_saturate;
    if (clamps_at_zero && high <= Highest(term.width, false)) {
      return Range::Wrapped(term.width, 0, std::max<Wide>(high, 0));
    }
  } else if (a && term.op == Op::kLess) {
    const std::optional<FloatRange> b = FloatRangeOf(term.b(), context);
    if (b && a->high < b->low) return Range::Constant(1, 1);
    if (b && a->low >= b->high) return Range::Constant(1, 0);
  }
  return Range(term.width);
}

}  // namespace loopguard::analysis
