#include "src/writer/wgsl/expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "loopguard/ir/views.h"

namespace loopguard::wgsl_writer {
namespace {

// Bounds the recursion. The plan keeps a function's expressions far shallower, but an override
// expression cannot be split. A chain of binary operators is one level.
constexpr uint32_t kMaxLevels = 512;

constexpr std::string_view kLaneNames = "xyzw";

constexpr auto kBuiltinWords =
    TableOfOps([](Op op) { return Has(op, kBuiltin) ? Word(Spelling(op)) : Word(); });

}  // namespace

ExpressionWriter::ExpressionWriter(const Module& module, const Plan& plan, Names& names,
                                   Output& out)
    : module_(module), types_(module.types()), plan_(plan), names_(names), out_(out) {
  links_.reserve(32);
}

// This and the next three only choose, and end in tail calls. What they call is kept out of line,
// so that they need no stack frames.
void ExpressionWriter::Value(ValueId value, Suffix suffix) {
  if (!plan_.IsNested(value)) return Leaf(value, suffix);
  plan_.IsEarly(value) ? OverrideExpression(value) : Definition(value);
}

[[gnu::always_inline]] inline void ExpressionWriter::Leaf(ValueId value, Suffix suffix) {
  const Op op = module_.op(value);
  if (op == Op::kConstant) return Constant(value, suffix);
  if (op == Op::kUndef) return Zero(module_.type_of(value), suffix);
  op == Op::kVar ? Address(value) : Name(value);
}

void ExpressionWriter::Definition(ValueId value) {
  const Op op = module_.op(value);
  switch (op) {
    case Op::kLoad: return Reference(MemoryView(module_, value).pointer());
    case Op::kLoadLane:
      return Element(MemoryView(module_, value).pointer(), module_.operands(value).last(1));
    case Op::kAccess: return AccessPath(value);
    case Op::kSwizzle: return Swizzle(value);
    case Op::kLet: return PrimaryValue(UnaryView(module_, value).operand());
    case Op::kCall: return Call(value);
    case Op::kConstruct: return Construction(value);
    case Op::kConvert: return Conversion(value);
    case Op::kNegate:
    case Op::kComplement:
    case Op::kNot: return Unary(value);
    case Op::kUnknownPure:
    case Op::kUnknownRead:
    case Op::kUnknownWrite:
    case Op::kUnknownConvergent:
    case Op::kUnknown: return UnknownCall(value);
    default: return Has(op, kBuiltin) ? Builtin(value) : Chain(value);
  }
}

void ExpressionWriter::Reference(ValueId pointer) {
  const Op op = module_.op(pointer);
  if (op == Op::kVar) return Name(pointer);
  if (op != Op::kAccess || !plan_.IsNested(pointer)) return IndirectReference(pointer);
  const AccessView access(module_, pointer);
  Element(access.base(), access.indices());
}

[[gnu::noinline]] void ExpressionWriter::Name(ValueId value) { out_ << names_.Use(value); }

[[gnu::noinline]] void ExpressionWriter::Address(ValueId variable) {
  // Only `_ = x` takes a texture's or sampler's variable, which has no address.
  if (!IsHandle(types_[module_.type_info(variable).element])) out_ << '&';
  Name(variable);
}

// What is shared is written at each use, so this also stops once the text is too long.
[[gnu::noinline]] void ExpressionWriter::OverrideExpression(ValueId value) {
  if (depth_ == kMaxLevels) {
    out_.Fail(absl::ResourceExhaustedError(
        fmt::format("an override expression nests deeper than the limit of {}", kMaxLevels)));
  }
  if (!out_.ok()) return;
  ++depth_;
  Definition(value);
  --depth_;
}

[[gnu::noinline]] void ExpressionWriter::AccessPath(ValueId value) {
  const AccessView access(module_, value);
  if (module_.type_info(access.base()).kind == TypeKind::kPointer) {
    out_ << '&';
    return Element(access.base(), access.indices());
  }
  PrimaryValue(access.base());
  Path(module_.type_of(access.base()), access.indices());
}

[[gnu::noinline]] void ExpressionWriter::Call(ValueId value) {
  out_ << names_.Use(CallView(module_, value).callee());
  Arguments(module_.operands(value), Suffix::kOmitted);
}

[[gnu::noinline]] void ExpressionWriter::Construction(ValueId value) {
  const Suffix suffix = Constructor(module_.type_of(value));
  Arguments(module_.operands(value), suffix);
}

void ExpressionWriter::Negation(ValueId condition) {
  if (module_.op(condition) == Op::kNot && plan_.IsNested(condition)) {
    return Value(UnaryView(module_, condition).operand());
  }
  out_ << '!';
  PrimaryValue(condition);
}

void ExpressionWriter::Target(const MemoryView& store, bool primary) {
  if (const ValueId lane = store.lane()) return Element(store.pointer(), {&lane, 1});
  primary ? PrimaryReference(store.pointer()) : Reference(store.pointer());
}

[[gnu::noinline]] void ExpressionWriter::IndirectReference(ValueId pointer) {
  out_ << '*';
  Value(pointer);
}

// A part of the memory that `base` points to.
[[gnu::noinline]] void ExpressionWriter::Element(ValueId base, Values indices) {
  PrimaryReference(base);
  Path(module_.type_info(base).element, indices);
}

void ExpressionWriter::PrimaryReference(ValueId pointer) {
  const Op op = module_.op(pointer);
  if (op == Op::kVar) return Name(pointer);
  if (op == Op::kAccess && plan_.IsNested(pointer)) return Reference(pointer);
  out_ << "(*";
  Value(pointer);
  out_ << ')';
}

[[gnu::noinline]] void ExpressionWriter::Parenthesised(ValueId value, Suffix suffix) {
  out_ << '(';
  Value(value, suffix);
  out_ << ')';
}

[[gnu::noinline]] void ExpressionWriter::PrimaryValue(ValueId value) {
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

[[gnu::always_inline]] inline ExpressionWriter::Link ExpressionWriter::LinkOf(ValueId value) const {
  if (module_.op(value) != Op::kResult) [[likely]] {
    const BinaryView binary(module_, value);
    return {&OperatorOf(binary.op()), binary.lhs(), binary.rhs()};
  }
  const ShortCircuit logical = AsShortCircuit(module_, InstId(module_[value].aux));
  return {logical.rank == Rank::kLogicalAnd ? &kLogicalAnd : &kLogicalOr, logical.left,
          logical.right};
}

[[gnu::noinline]] void ExpressionWriter::Chain(ValueId value) {
  const Link link = LinkOf(value);
  const Rank left = plan_.RankAsOperand(link.left);
  Suffix suffix = Suffix::kOmitted;
  if (!IsBinary(left)) {
    if (IsLiteral(module_, link.left) && IsLiteral(module_, link.right)) suffix = Suffix::kWritten;
    Value(link.left, suffix);
  } else if (link.op->Parenthesises(Side::kLeft, left)) {
    Parenthesised(link.left, suffix);
  } else {
    StartOfChain(link.left);
  }
  RightHalf(link, suffix);
}

// Goes down the left operands in a loop, so that a chain of any length is one level of recursion.
[[gnu::noinline]] void ExpressionWriter::StartOfChain(ValueId value) {
  size_t waiting = 0;
  for (;; ++waiting) {
    const Link link = LinkOf(value);
    const Rank left = plan_.RankAsOperand(link.left);
    if (!IsBinary(left) || link.op->Parenthesises(Side::kLeft, left)) break;
    links_.push_back(std::exchange(value, link.left));
  }
  Chain(value);
  for (; waiting != 0; --waiting) {
    const Link link = LinkOf(links_.back());
    links_.pop_back();
    RightHalf(link, Suffix::kOmitted);
  }
}

[[gnu::always_inline]] inline void ExpressionWriter::RightHalf(const Link& link, Suffix suffix) {
  out_ << link.op->spaced;
  Operand(link.right, link.op->Parenthesises(Side::kRight, plan_.RankAsOperand(link.right)),
          suffix);
}

[[gnu::noinline]] void ExpressionWriter::Unary(ValueId value) {
  const UnaryView unary(module_, value);
  out_ << (unary.op() == Op::kNegate ? '-' : unary.op() == Op::kNot ? '!' : '~');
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

[[gnu::noinline]] void ExpressionWriter::Builtin(ValueId value) {
  const Op op = module_.op(value);
  if (op >= Op::kSubgroupAdd && op <= Op::kSubgroupShuffleXor) out_.Require(Extension::kSubgroups);
  out_.Predeclared(kBuiltinWords[op]);
  const bool is_view = op == Op::kBufferView || op == Op::kBufferArrayView;
  if (is_view || op == Op::kBitcast) {
    out_ << '<';
    TypeName(is_view ? module_.type_info(value).element : module_.type_of(value));
    out_ << '>';
  }
  Arguments(module_.operands(value), SuffixAmong(module_.operands(value)));
}

[[gnu::noinline]] void ExpressionWriter::UnknownCall(ValueId value) {
  Spell(module_.unknown_name(value));
  Arguments(module_.operands(value), Suffix::kWritten);
}

[[gnu::noinline]] void ExpressionWriter::Conversion(ValueId value) {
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
    const Type& whole = types_[type];
    const bool known = module_.IsConstant(index) && module_.bits(index) <= INT32_MAX;
    const auto at = known ? static_cast<uint32_t>(module_.bits(index)) : 0;
    if (whole.kind == TypeKind::kStruct) {
      out_ << '.' << names_.member(type, at);
      type = types_.structure(type).members[at].type;
      continue;
    }
    type = whole.element;
    if (known && whole.kind == TypeKind::kVector && at < kLaneNames.size()) {
      out_ << '.' << kLaneNames[at];
    } else {
      out_ << '[';
      known ? static_cast<void>(out_.Number(at)) : Value(index);
      out_ << ']';
    }
  }
}

[[gnu::noinline]] void ExpressionWriter::Swizzle(ValueId value) {
  const SwizzleView swizzle(module_, value);
  PrimaryValue(swizzle.vector());
  out_ << '.';
  for (uint32_t at = 0; at < LanesOf(module_.type_of(value)); ++at) {
    out_ << kLaneNames[swizzle.lanes()[at]];
  }
}

}  // namespace loopguard::wgsl_writer
