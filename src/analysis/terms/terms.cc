#include "src/analysis/terms/terms.h"

#include <algorithm>
#include <utility>

namespace loopguard::analysis {
namespace {

// Whether the result has the same bits for signed and for unsigned operands.
bool IgnoresSign(Op op) {
  return op == Op::kAdd || op == Op::kSub || op == Op::kMul || op == Op::kShiftLeft ||
         op == Op::kAnd || op == Op::kOr || op == Op::kXor || op == Op::kNot || op == Op::kEqual ||
         op == Op::kCountOneBits || op == Op::kCountLeadingZeros || op == Op::kCountTrailingZeros ||
         op == Op::kFirstTrailingBit;
}

}  // namespace

TermId Terms::Constant(uint32_t width, uint64_t bits) {
  const Term wanted = {.width = static_cast<uint8_t>(width), .bits = bits & AllOnes(width)};
  // Most are 0, 1 and -1, which then need no hashing.
  TermId& recent = recent_constants_[(wanted.bits + width) % recent_constants_.size()];
  if (terms_[recent].bits != wanted.bits || terms_[recent].width != width) recent = Intern(wanted);
  return recent;
}

TermId Terms::Finish(Term term) {
  term.kind = Term::Kind::kOperation;
  const std::optional<uint64_t> a = constant(term.a());
  const std::optional<uint64_t> b = term.b() ? constant(term.b()) : 0;
  if (const auto bits = a && b ? Evaluate(OperationOf(term), *a, *b) : std::nullopt) {
    return Constant(term.width, *bits);
  }
  for (const TermId operand : term.operands) {
    term.position = std::max(term.position, terms_[operand].position);
  }
  return Intern(term);
}

// What `a op b` is for a constant `b`, where that is something simpler; else none.
TermId Terms::Identity(Op op, TermId a, uint64_t b) {
  const uint32_t width = terms_[a].width;
  const bool zero = b == 0;
  const bool ones = b == AllOnes(width);
  switch (op) {
    case Op::kSub: return Make(Op::kAdd, a, Constant(width, 0 - b));
    case Op::kAdd:
    case Op::kXor:
    case Op::kShiftLeft:
    case Op::kShiftRight: return zero ? a : TermId();
    case Op::kDiv: return b == 1 ? a : TermId();
    case Op::kMul:
    case Op::kAnd:
      if (zero) return Constant(width, 0);
      if (op == Op::kAnd && terms_[a].Is(op) && constant(terms_[a].b()) == b) return a;
      return (op == Op::kMul ? b == 1 : ones) ? a : TermId();
    case Op::kOr:
      if (ones) return Constant(width, b);
      return zero ? a : TermId();
    case Op::kEqual:
      if (width != 1) return {};
      return zero ? Not(a) : a;
    default: return {};
  }
}

TermId Terms::Make(Op op, TermId a, TermId b, bool is_signed) {
  if (op == Op::kNot && terms_[a].Is(Op::kNot)) return terms_[a].a();
  if (Has(op, kCommutative) || op == Op::kMul) {
    if (!constant(b) && (constant(a) || a > b)) std::swap(a, b);
  }
  if (b && constant(b) && !constant(a)) {
    if (const TermId simpler = Identity(op, a, *constant(b))) return simpler;
  }
  return Finish({.is_signed = is_signed && !IgnoresSign(op),
                 .width = IsComparison(op) ? uint8_t{1} : terms_[a].width,
                 .op = op,
                 .operands = {a, b, {}}});
}

TermId Terms::Convert(uint32_t width, TermId a, bool is_signed) {
  if (width == terms_[a].width) return a;
  return Finish({.is_signed = is_signed,
                 .width = static_cast<uint8_t>(width),
                 .op = Op::kConvert,
                 .operands = {a, {}, {}}});
}

TermId Terms::Select(TermId if_false, TermId if_true, TermId condition) {
  if (const auto known = constant(condition)) return *known != 0 ? if_true : if_false;
  if (if_false == if_true) return if_true;
  if (terms_[condition].Is(Op::kNot)) return Select(if_true, if_false, terms_[condition].a());
  if (terms_[if_true].width == 1 && constant(if_true) && constant(if_false)) {
    return constant(if_true) == 1 ? condition : Not(condition);
  }
  return Finish({.width = terms_[if_true].width,
                 .is_float = terms_[if_true].is_float,
                 .op = Op::kSelect,
                 .operands = {if_false, if_true, condition}});
}

TermId Terms::Merge(Term merge, std::span<const MergeInput> inputs) {
  // A loop's exits stay apart, since each has met tests of its own.
  const auto differs = [&](const MergeInput& input) {
    return input.term != inputs[0].term || input.by_guard;
  };
  if (std::none_of(inputs.begin(), inputs.end(), differs)) return inputs[0].term;
  merge.kind = Term::Kind::kMerge;
  MergeInput* const kept = arena_.Allocate<MergeInput>(inputs.size());
  std::uninitialized_copy(inputs.begin(), inputs.end(), kept);
  const TermId id = Add(merge);
  inputs_[id] = {kept, inputs.size()};
  return id;
}

TermId Terms::Remake(const Term& operation, const std::array<TermId, 3>& operands) {
  const auto [a, b, c] = operands;
  if (operation.op == Op::kSelect) return Select(a, b, c);
  if (operation.op == Op::kConvert) return Convert(operation.width, a, operation.is_signed);
  return Make(operation.op, a, b, operation.is_signed);
}

TermId Terms::Substitute(TermId id, absl::FunctionRef<TermId(TermId)> replace, int depth) {
  if (constant(id)) return id;
  if (const TermId other = replace(id)) return other;
  const Term& term = terms_[id];
  if (term.kind != Term::Kind::kOperation || depth == 0 || !budget_.Spend(kRecord)) return {};
  std::array<TermId, 3> in = {};
  for (size_t n = 0; n < in.size() && term.operands[n]; ++n) {
    in[n] = Substitute(term.operands[n], replace, depth - 1);
    if (!in[n]) return {};
  }
  return Remake(term, in);
}

TermId Terms::WhereDefined(const Term& partial) {
  const bool is_signed = partial.is_signed;
  if (partial.op == Op::kLet) return partial.a();
  if (partial.op != Op::kClamp) return Make(partial.op, partial.a(), partial.b(), is_signed);
  // The type's own limit bounds nothing: `clamp(a, 0u, b)` is `min(a, b)`.
  const uint64_t lowest = is_signed ? SignBit(partial.width) : 0;
  const uint64_t highest = AllOnes(partial.width) ^ lowest;
  const TermId low = partial.b();
  const TermId high = partial.operands[2];
  if (constant(high) == highest) return Make(Op::kMax, partial.a(), low, is_signed);
  if (constant(low) == lowest) return Make(Op::kMin, partial.a(), high, is_signed);
  return Make(Op::kMin, Make(Op::kMax, partial.a(), low, is_signed), high, is_signed);
}

bool Terms::Negates(TermId term, TermId of) const {
  const Term& difference = terms_[term];
  const Term& complement = terms_[WithoutAddend(term, 1)];
  return (difference.Is(Op::kSub) && constant(difference.a()) == 0 && difference.b() == of) ||
         (complement.Is(Op::kXor) && complement.a() == of &&
          constant(complement.b()) == AllOnes(complement.width));
}

TermId Terms::WithoutAddend(TermId term, int64_t addend) const {
  const Term& sum = terms_[term];
  return sum.Is(Op::kAdd) && constant(sum.b()) == Wrap(sum.width, addend) ? sum.a() : TermId();
}

}  // namespace loopguard::analysis
