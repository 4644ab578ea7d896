#include "src/writer/wgsl/expressions.h"

#include <fmt/format.h>

#include <algorithm>

#include "loopguard/ir/views.h"

namespace loopguard::wgsl_writer {
namespace {

// Bounds the recursion. The plan keeps a function's expressions far shallower, but an override
// expression cannot be split. A chain of binary operators is one level.
constexpr uint32_t kMaxLevels = 512;

constexpr std::string_view kLaneNames = "xyzw";

}  // namespace

ExpressionWriter::ExpressionWriter(const Module& module, const Plan& plan, Names& names,
                                   Output& out)
    : module_(module), types_(module.types()), plan_(plan), names_(names), out_(out) {}

void ExpressionWriter::Value(ValueId value, Suffix suffix) {
  if (plan_.IsNested(value)) return Definition(value);
  switch (module_.op(value)) {
    case Op::kConstant: return Constant(value, suffix);
    case Op::kUndef: return Zero(module_.type_of(value), suffix);
    case Op::kVar:
      // Only `_ = x` takes a texture's or sampler's variable, which has no address.
      if (!IsHandle(types_[module_.type_info(value).element])) out_ << '&';
      break;
    default: break;
  }
  out_ << names_.Use(value);
}

void ExpressionWriter::Definition(ValueId value) {
  if (depth_ == kMaxLevels) {
    out_.Fail(absl::ResourceExhaustedError(
        fmt::format("an override expression nests deeper than the limit of {}", kMaxLevels)));
  }
  if (!out_.ok()) return;
  ++depth_;
  const Op op = module_.op(value);
  switch (op) {
    case Op::kLoad:
    case Op::kLoadLane: {
      const MemoryView load(module_, value);
      Reference(load.pointer(), load.lane());
      break;
    }
    case Op::kAccess: {
      const AccessView access(module_, value);
      const Type& base = module_.type_info(access.base());
      if (base.kind == TypeKind::kPointer) {
        out_ << '&';
        PrimaryReference(access.base());
        Path(base.element, access.indices());
      } else {
        PrimaryValue(access.base());
        Path(module_.type_of(access.base()), access.indices());
      }
      break;
    }
    case Op::kSwizzle: Swizzle(value); break;
    case Op::kLet: PrimaryValue(UnaryView(module_, value).operand()); break;
    case Op::kCall:
      out_ << names_.Use(CallView(module_, value).callee());
      Arguments(module_.operands(value), Suffix::kOmitted);
      break;
    case Op::kConstruct: {
      const Suffix suffix = Constructor(module_.type_of(value));
      Arguments(module_.operands(value), suffix);
      break;
    }
    case Op::kConvert: Conversion(value); break;
    case Op::kNegate:
    case Op::kComplement:
    case Op::kNot: Unary(value); break;
    default: Has(op, kBuiltin) ? Builtin(value) : Chain(value);
  }
  --depth_;
}

void ExpressionWriter::Negation(ValueId condition) {
  if (module_.op(condition) == Op::kNot && plan_.IsNested(condition)) {
    return Value(UnaryView(module_, condition).operand());
  }
  out_ << '!';
  PrimaryValue(condition);
}

void ExpressionWriter::Reference(ValueId pointer, ValueId lane) {
  const Op op = module_.op(pointer);
  if (lane) {
    PrimaryReference(pointer);
    Path(module_.type_info(pointer).element, {&lane, 1});
  } else if (op == Op::kVar) {
    out_ << names_.Use(pointer);
  } else if (op == Op::kAccess && plan_.IsNested(pointer)) {
    const AccessView access(module_, pointer);
    PrimaryReference(access.base());
    Path(module_.type_info(access.base()).element, access.indices());
  } else {
    out_ << '*';
    Value(pointer);
  }
}

void ExpressionWriter::PrimaryReference(ValueId pointer, ValueId lane) {
  const Op op = module_.op(pointer);
  if (lane || op == Op::kVar || (op == Op::kAccess && plan_.IsNested(pointer))) {
    return Reference(pointer, lane);
  }
  out_ << "(*";
  Value(pointer);
  out_ << ')';
}

void ExpressionWriter::Operand(ValueId value, bool parenthesised, Suffix suffix) {
  if (parenthesised) out_ << '(';
  Value(value, suffix);
  if (parenthesised) out_ << ')';
}

void ExpressionWriter::PrimaryValue(ValueId value) {
  const bool may_have_sign = module_.IsConstant(value) && IsScalar(module_.type_of(value)) &&
                             module_.type_of(value) != kBool;
  Operand(value, may_have_sign || plan_.RankOf(value) != Rank::kPrimary, Suffix::kWritten);
}

// An operation on literals alone would be evaluated as abstract.
Suffix ExpressionWriter::SuffixAmong(Values operands) const {
  const auto is_literal = [&](ValueId operand) { return IsLiteral(module_, operand); };
  return std::all_of(operands.begin(), operands.end(), is_literal) ? Suffix::kWritten
                                                                   : Suffix::kOmitted;
}

ExpressionWriter::Link ExpressionWriter::LinkOf(ValueId value) const {
  if (module_.op(value) != Op::kResult) {
    const BinaryView binary(module_, value);
    return {OperatorOf(binary.op()), binary.lhs(), binary.rhs()};
  }
  const ShortCircuit logical = AsShortCircuit(module_, InstId(module_[value].aux));
  return {
      {logical.rank, logical.rank == Rank::kLogicalAnd ? "&&" : "||"}, logical.left, logical.right};
}

void ExpressionWriter::Chain(ValueId value) {
  const size_t outer = links_.size();
  Link link = LinkOf(value);
  Rank left = plan_.RankOf(link.left);
  while (IsBinary(left) && !NeedsParentheses(link.op.rank, Side::kLeft, left)) {
    links_.push_back(link);
    link = LinkOf(link.left);
    left = plan_.RankOf(link.left);
  }
  const bool literals = IsLiteral(module_, link.left) && IsLiteral(module_, link.right);
  Suffix suffix = literals ? Suffix::kWritten : Suffix::kOmitted;
  Operand(link.left, IsBinary(left), suffix);
  while (true) {
    out_ << ' ' << link.op.token << ' ';
    Operand(link.right, NeedsParentheses(link.op.rank, Side::kRight, plan_.RankOf(link.right)),
            suffix);
    if (links_.size() == outer) return;
    link = links_.back();
    links_.pop_back();
    suffix = Suffix::kOmitted;
  }
}

void ExpressionWriter::Unary(ValueId value) {
  const UnaryView unary(module_, value);
  out_ << OperatorOf(unary.op()).token;
  if (plan_.RankOf(unary.operand()) != Rank::kUnary) return PrimaryValue(unary.operand());
  if (unary.op() == Op::kNegate && module_.op(unary.operand()) == Op::kNegate) out_ << ' ';
  Value(unary.operand());
}

void ExpressionWriter::Arguments(Values arguments, Suffix suffix) {
  out_ << '(';
  for (size_t at = 0; at + 1 < arguments.size(); ++at) {
    // `f(a < b, c > d)` holds a template list.
    const Op op = module_.op(arguments[at]);
    const bool opens = (op == Op::kLess || op == Op::kResult) && plan_.IsNested(arguments[at]);
    Operand(arguments[at], opens, suffix);
    out_ << ", ";
  }
  if (!arguments.empty()) Value(arguments.back(), suffix);
  out_ << ')';
}

void ExpressionWriter::Builtin(ValueId value) {
  const Op op = module_.op(value);
  if (op >= Op::kSubgroupAdd && op <= Op::kSubgroupShuffleXor) out_.Require(Extension::kSubgroups);
  out_.Predeclared(Spelling(op));
  const bool is_view = op == Op::kBufferView || op == Op::kBufferArrayView;
  if (is_view || op == Op::kBitcast) {
    out_ << '<';
    TypeName(is_view ? module_.type_info(value).element : module_.type_of(value));
    out_ << '>';
  }
  Arguments(module_.operands(value), SuffixAmong(module_.operands(value)));
}

void ExpressionWriter::Conversion(ValueId value) {
  const TypeId type = module_.type_of(value);
  const bool through_vector = IsScalar(type) && !CanSpell(type);  // `vec2u` outlives `u32`.
  if (through_vector) {
    TypeName(VectorOf(type, 2));
    out_ << '(';
    Constructor(VectorOf(module_.type_of(UnaryView(module_, value).operand()), 2));
  } else {
    TypeName(type);
  }
  Arguments(module_.operands(value), Suffix::kWritten);
  if (through_vector) out_ << ").x";
}

void ExpressionWriter::Path(TypeId type, Values indices) {
  for (const ValueId index : indices) {
    const TypeKind kind = types_[type].kind;
    const bool known = module_.IsConstant(index) && module_.bits(index) <= INT32_MAX;
    const auto at = known ? static_cast<uint32_t>(module_.bits(index)) : 0;
    if (kind == TypeKind::kStruct) {
      out_ << '.' << names_.member(type, at);
    } else if (known && kind == TypeKind::kVector && at < kLaneNames.size()) {
      out_ << '.' << kLaneNames[at];
    } else {
      out_ << '[';
      known ? static_cast<void>(out_.Number(at)) : Value(index);
      out_ << ']';
    }
    type = types_.Part(type, at);
  }
}

void ExpressionWriter::Swizzle(ValueId value) {
  const SwizzleView swizzle(module_, value);
  PrimaryValue(swizzle.vector());
  out_ << '.';
  for (uint32_t at = 0; at < LanesOf(module_.type_of(value)); ++at) {
    out_ << kLaneNames[swizzle.lanes()[at]];
  }
}

}  // namespace loopguard::wgsl_writer
