// Constant evaluation for floats, and for their vectors and matrices. Each step is computed in
// double precision and rounded to the type, and a step that is not finite is an error.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "src/ir/fold/fold_lanes.h"
#include "src/ir/types/floats.h"

namespace loopguard::fold {
namespace {

using Column = std::array<double, 4>;

// A scalar, which fills every place; a vector, which is the first column; or a matrix.
struct Grid {
  std::array<Column, 4> at = {};
  uint32_t columns = 1;
  uint32_t rows = 1;
};

Grid ShapeOf(const Types& types, TypeId type) {
  if (types[type].kind == TypeKind::kMatrix) {
    return {.columns = types[type].count, .rows = LanesOf(types[type].element)};
  }
  return {.rows = LanesOf(type)};
}

Grid ReadGrid(const Module& module, ValueId value) {
  const auto real = [&](ValueId scalar) {
    return IsFloat(module.type_of(scalar)) ? module.float_value(scalar)
                                           : static_cast<double>(module.int_value(scalar));
  };
  Grid grid = ShapeOf(module.types(), module.type_of(value));
  if (grid.rows == 1) {
    const double scalar = real(value);
    grid.at.fill({scalar, scalar, scalar, scalar});
    return grid;
  }
  for (uint32_t c = 0; c < grid.columns; ++c) {
    const ValueId column = grid.columns == 1 ? value : module.part(value, c);
    for (uint32_t r = 0; r < grid.rows; ++r) grid.at[c][r] = real(module.part(column, r));
  }
  return grid;
}

// `type` holds floats, or the bools of a comparison, or the integers of an exponent.
ValueId WriteGrid(const Call& call, TypeId type, const std::array<Column, 4>& at) {
  Module& module = call.module;
  const Grid shape = ShapeOf(module.types(), type);
  const TypeId column = shape.columns == 1 ? type : module.types()[type].element;
  const TypeId scalar = ScalarOf(column);
  std::array<ValueId, 4> columns;
  for (uint32_t c = 0; c < shape.columns; ++c) {
    std::array<ValueId, 4> lanes;
    for (uint32_t r = 0; r < shape.rows; ++r) {
      lanes[r] = IsFloat(scalar) ? module.Float(scalar, at[c][r])
                                 : module.Int(scalar, static_cast<int64_t>(at[c][r]));
    }
    columns[c] = call.Gather(column, lanes);
  }
  return shape.columns == 1 ? columns[0] : module.Composite(type, {columns.data(), shape.columns});
}

Grid Transposed(const Grid& grid) {
  Grid result = {.columns = grid.rows, .rows = grid.columns};
  for (uint32_t c = 0; c < grid.columns; ++c) {
    for (uint32_t r = 0; r < grid.rows; ++r) result.at[r][c] = grid.at[c][r];
  }
  return result;
}

// Arithmetic in one float type. It remembers the first fault and goes on with zero.
class FloatMath {
 public:
  explicit FloatMath(TypeId type) : type_(type) {}

  bool overflowed() const { return overflowed_; }
  std::string_view problem() const { return problem_; }

  // One element of an operation that treats its elements alike.
  double Apply(Op op, double a, double b, double c) {
    switch (op) {
      case Op::kAdd: return Add(a, b);
      case Op::kSub: return Sub(a, b);
      case Op::kMul: return Mul(a, b);
      case Op::kDiv: return Div(a, b);
      case Op::kMod: return Mod(a, b);
      case Op::kEqual: return a == b;
      case Op::kNotEqual: return a != b;
      case Op::kLess: return a < b;
      case Op::kLessEqual:
      case Op::kStep: return a <= b;
      case Op::kGreater: return a > b;
      case Op::kGreaterEqual: return a >= b;
      case Op::kMin: return std::min(a, b);
      case Op::kMax: return std::max(a, b);
      case Op::kClamp: return b > c ? Fail("has 'low' greater than 'high'") : std::clamp(a, b, c);
      case Op::kAtan2: return Fit(std::atan2(a, b));
      case Op::kPow: return a < 0 || (a == 0 && b <= 0) ? Fail(kUndefined) : Fit(std::pow(a, b));
      case Op::kFma: return Add(Mul(a, b), c);
      case Op::kMix: return Mix(a, b, c);
      case Op::kSmoothstep: return Smoothstep(a, b, c);
      case Op::kLdexp: return Ldexp(a, b);
      case Op::kQuantizeToF16: return FitTo(kF16, a);
      case Op::kDegrees: return Mul(a, Div(180, Fit(std::numbers::pi)));
      case Op::kRadians: return Mul(a, Div(Fit(std::numbers::pi), 180));
      case Op::kInverseSqrt: return a <= 0 ? Fail(kUndefined) : Div(1, Fit(std::sqrt(a)));
      default: return Fit(Unary(op, a));
    }
  }

  double Dot(const Column& a, const Column& b, uint32_t lanes) {
    double sum = Mul(a[0], b[0]);
    for (uint32_t at = 1; at < lanes; ++at) sum = Add(sum, Mul(a[at], b[at]));
    return sum;
  }

  double Length(const Column& a, uint32_t lanes) {
    return lanes == 1 ? std::abs(a[0]) : Fit(std::sqrt(Dot(a, a, lanes)));
  }

  // a * x + b * y
  Column Combine(double a, const Column& x, double b, const Column& y, uint32_t lanes) {
    Column result = {};
    for (uint32_t at = 0; at < lanes; ++at) result[at] = Add(Mul(a, x[at]), Mul(b, y[at]));
    return result;
  }

  Column Normalize(Column a, uint32_t lanes) {
    const double length = Length(a, lanes);
    for (uint32_t at = 0; at < lanes; ++at) a[at] = Div(a[at], length);
    return a;
  }

  Column Cross(const Column& a, const Column& b) {
    return {Minor2(a, b, 1, 2), Minor2(a, b, 2, 0), Minor2(a, b, 0, 1), 0};
  }

  Column Reflect(const Column& incident, const Column& normal, uint32_t lanes) {
    return Combine(1, incident, -Mul(2, Dot(normal, incident, lanes)), normal, lanes);
  }

  Column Refract(const Column& incident, const Column& normal, double ratio, uint32_t lanes) {
    const double cosine = Dot(normal, incident, lanes);
    const double k = Sub(1, Mul(Mul(ratio, ratio), Sub(1, Mul(cosine, cosine))));
    if (k < 0) return {};
    return Combine(ratio, incident, -Add(Mul(ratio, cosine), Fit(std::sqrt(k))), normal, lanes);
  }

  Grid Product(const Grid& a, const Grid& b) {
    const Grid rows = Transposed(a);
    Grid result = {.columns = b.columns, .rows = a.rows};
    for (uint32_t c = 0; c < b.columns; ++c) {
      for (uint32_t r = 0; r < a.rows; ++r) result.at[c][r] = Dot(rows.at[r], b.at[c], b.rows);
    }
    return result;
  }

  // Expands along the first column.
  double Determinant(const Grid& m) {
    if (m.rows == 2) return Minor2(m.at[0], m.at[1], 0, 1);
    if (m.rows == 3) return Dot(m.at[0], Cross(m.at[1], m.at[2]), 3);
    Column cofactors = {};
    for (uint32_t skipped = 0; skipped < 4; ++skipped) {
      std::array<Column, 3> rest = {};
      for (uint32_t c = 0; c < 3; ++c) {
        for (uint32_t r = 0; r < 3; ++r) rest[c][r] = m.at[c + 1][r < skipped ? r : r + 1];
      }
      const double minor = Dot(rest[0], Cross(rest[1], rest[2]), 3);
      cofactors[skipped] = skipped % 2 == 0 ? minor : -minor;
    }
    return Dot(m.at[0], cofactors, 4);
  }

 private:
  static constexpr std::string_view kUndefined = "is outside the function's domain";

  double Fail(std::string_view problem) {
    if (problem_.empty() && !overflowed_) problem_ = problem;
    return 0;
  }

  double FitTo(TypeId type, double value) {
    if (std::isnan(value)) return Fail(kUndefined);
    const std::optional<double> rounded = RoundToFloat(type, value);
    overflowed_ |= !rounded;
    return rounded.value_or(0);
  }
  double Fit(double value) { return FitTo(type_, value); }

  double Add(double a, double b) { return Fit(a + b); }
  double Sub(double a, double b) { return Fit(a - b); }
  double Mul(double a, double b) { return Fit(a * b); }
  double Div(double a, double b) { return b == 0 ? Fail("is a division by zero") : Fit(a / b); }
  double Mix(double a, double b, double t) { return Add(Mul(a, Sub(1, t)), Mul(b, t)); }

  // WGSL's formula, which is not exact. The steps for f16 are in f32, as they are in Dawn.
  double Mod(double a, double b) {
    if (b == 0) return Div(a, b);
    const TypeId wide = type_ == kF16 ? kF32 : type_;
    return Fit(a - FitTo(wide, b * std::trunc(FitTo(wide, a / b))));
  }

  double Minor2(const Column& a, const Column& b, uint32_t i, uint32_t j) {
    return Sub(Mul(a[i], b[j]), Mul(a[j], b[i]));
  }

  double Smoothstep(double low, double high, double x) {
    if (low == high) return Fail("has 'low' equal to 'high'");
    const double t = std::clamp(Div(Sub(x, low), Sub(high, low)), 0.0, 1.0);
    return Mul(Mul(t, t), Sub(3, Mul(2, t)));
  }

  double Ldexp(double fraction, double exponent) {
    const int highest = type_ == kF16 ? 16 : type_ == kF32 ? 128 : 1024;
    if (exponent > highest) return Fail("has an exponent that is too large for its type");
    return Fit(std::ldexp(fraction, static_cast<int32_t>(static_cast<int64_t>(exponent))));
  }

  static double Unary(Op op, double a) {
    switch (op) {
      case Op::kNegate: return -a;
      case Op::kAbs: return std::abs(a);
      case Op::kSign: return a == 0 ? 0 : std::copysign(1, a);
      case Op::kAcos: return std::acos(a);
      case Op::kAcosh: return std::acosh(a);
      case Op::kAsin: return std::asin(a);
      case Op::kAsinh: return std::asinh(a);
      case Op::kAtan: return std::atan(a);
      case Op::kAtanh: return std::atanh(a);
      case Op::kCeil: return std::ceil(a);
      case Op::kCos: return std::cos(a);
      case Op::kCosh: return std::cosh(a);
      case Op::kExp: return std::exp(a);
      case Op::kExp2: return std::exp2(a);
      case Op::kFloor: return std::floor(a);
      case Op::kFract: return a - std::floor(a);
      case Op::kLog: return std::log(a);
      case Op::kLog2: return std::log2(a);
      // Ties go to even, whatever rounding mode the embedder has set.
      case Op::kRound: return std::copysign(a - std::remainder(a, 1), a);
      case Op::kSaturate: return std::clamp(a, 0.0, 1.0);
      case Op::kSin: return std::sin(a);
      case Op::kSinh: return std::sinh(a);
      case Op::kSqrt: return std::sqrt(a);
      case Op::kTan: return std::tan(a);
      case Op::kTanh: return std::tanh(a);
      case Op::kTrunc: return std::trunc(a);
      default: CheckFailed("the operation takes floats", __FILE__, __LINE__);
    }
  }

  TypeId type_;
  bool overflowed_ = false;
  std::string_view problem_;
};

// `frexp` and `modf`, which are exact.
ValueId Split(const Call& call, const Grid& value) {
  std::array<Grid, 2> halves;
  for (uint32_t r = 0; r < value.rows; ++r) {
    if (call.op == Op::kModf) {
      halves[0].at[0][r] = std::modf(value.at[0][r], &halves[1].at[0][r]);
    } else {
      int exponent = 0;
      halves[0].at[0][r] = std::frexp(value.at[0][r], &exponent);
      halves[1].at[0][r] = exponent;
    }
  }
  std::array<ValueId, 2> members;
  for (uint32_t at = 0; at < 2; ++at) {
    members[at] = WriteGrid(call, call.module.types().Part(call.type, at), halves[at].at);
  }
  return call.module.Composite(call.type, members);
}

// Dawn scales by the low 32 bits of `ldexp`'s abstract exponent, which a double could lose. It
// tests those bits against the limit too, but for an abstract float it tests the whole.
void NarrowExponents(const Call& call, TypeId scalar, Grid& exponents) {
  for (uint32_t lane = 0; lane < exponents.rows; ++lane) {
    const int64_t whole = call.module.int_value(call.Lane(1, lane));
    if (scalar != kAbstractFloat) {
      exponents.at[0][lane] = static_cast<int32_t>(whole);
    } else if (whole < 0) {
      exponents.at[0][lane] = static_cast<double>(whole % (int64_t{1} << 32));
    }
  }
}

std::array<Column, 4> Evaluate(const Call& call, const std::array<Grid, 3>& in, FloatMath& math) {
  const Column& a = in[0].at[0];
  const Column& b = in[1].at[0];
  const Column& c = in[2].at[0];
  const uint32_t lanes = in[0].rows;
  switch (call.op) {
    case Op::kDot: return {Column{math.Dot(a, b, lanes)}};
    case Op::kLength: return {Column{math.Length(a, lanes)}};
    case Op::kDistance: return {Column{math.Length(math.Combine(1, a, -1, b, lanes), lanes)}};
    case Op::kDeterminant: return {Column{math.Determinant(in[0])}};
    case Op::kNormalize: return {math.Normalize(a, lanes)};
    case Op::kCross: return {math.Cross(a, b)};
    case Op::kReflect: return {math.Reflect(a, b, lanes)};
    case Op::kRefract: return {math.Refract(a, b, c[0], lanes)};
    case Op::kFaceForward:
      return {math.Dot(b, c, lanes) < 0 ? a : Column{-a[0], -a[1], -a[2], -a[3]}};
    case Op::kTranspose: return Transposed(in[0]).at;
    case Op::kMul:
      if (in[0].columns > 1 && in[1].rows > 1) return math.Product(in[0], in[1]).at;
      if (in[1].columns > 1 && lanes > 1) return math.Product(Transposed(in[1]), in[0]).at;
      break;
    default: break;
  }
  Grid result = ShapeOf(call.module.types(), call.type);
  for (uint32_t x = 0; x < result.columns; ++x) {
    for (uint32_t y = 0; y < result.rows; ++y) {
      result.at[x][y] = math.Apply(call.op, in[0].at[x][y], in[1].at[x][y], in[2].at[x][y]);
    }
  }
  return result.at;
}

}  // namespace

absl::StatusOr<ValueId> FoldFloats(const Call& call, TypeId scalar) {
  std::array<Grid, 3> in;
  for (size_t at = 0; at < call.operands.size(); ++at) {
    in[at] = ReadGrid(call.module, call.operands[at]);
  }
  if (call.op == Op::kFrexp || call.op == Op::kModf) return Split(call, in[0]);
  if (call.op == Op::kLdexp) NarrowExponents(call, scalar, in[1]);
  FloatMath math(scalar);
  const std::array<Column, 4> result = Evaluate(call, in, math);
  if (!math.problem().empty()) return call.Error(math.problem());
  if (math.overflowed()) return call.Unrepresentable(call.op == Op::kQuantizeToF16 ? kF16 : scalar);
  return WriteGrid(call, call.type, result);
}

}  // namespace loopguard::fold
