// Sees through small functions. If what a callee returns, or leaves in a variable, is a few
// operations on what it was given, the call's is the same operations on what the caller gives.
#include <utility>

#include "src/analysis/lifter.h"

namespace loopguard::analysis {
namespace {

constexpr int kMaxInlinedDepth = 4;

}  // namespace

InstId Lifter::SoleReturn(InstId call) const {
  const FunctionOutline& callee = outline_[CallView(module_, call).callee()];
  const bool has_one_way_out = callee.returns.count == 1 && !callee.has_unreachable &&
                               (callee.behaviors & ~kMayDiscard) == kMayReturn;
  return has_one_way_out && !IsWeakened(module_, call) ? outline_[callee.returns].front().inst
                                                       : InstId();
}

// Nothing if the term has a part that is the callee's own.
std::optional<TermId> Lifter::InCaller(TermId id, InstId call, int depth) {
  if (!id || !budget_.Spend(kLook)) return TermId();
  const Term& term = terms_[id];
  // Constants, overrides and what module-scope buffers hold are the same in every function.
  if (term.position < outline_[Module::root()].end) return id;
  const CallView site(module_, call);
  const BlockId body = module_[site.callee()].body;
  const bool is_param = module_.op(term.value) == Op::kParam && module_[term.value].block == body;
  const ValueId argument = is_param ? site.arguments()[module_.index_of(term.value)] : term.value;
  if (IsWeakened(module_, term.value)) return std::nullopt;
  if (term.kind == Term::Kind::kValue && is_param) return Get(argument, term.offset);
  if (term.op == Op::kArrayLength && outline_.root(argument)) {
    return LengthOf(outline_.root(argument));
  }
  if (term.kind == Term::Kind::kInitial) {
    const Place place = Locate(outline_, argument);
    if (place.precision != Precision::kExact || effects_.StorageOf(argument) != Storage::kTracked)
      return std::nullopt;
    return Get(Before(call, place.root, place.offset + term.offset));
  }
  if (term.kind != Term::Kind::kOperation || depth == kMaxInlinedDepth) return std::nullopt;
  std::array<TermId, 3> in = {};
  for (size_t n = 0; n < in.size() && term.operands[n]; ++n) {
    const std::optional<TermId> operand = InCaller(term.operands[n], call, depth + 1);
    if (!operand || !*operand) return operand;
    in[n] = *operand;
  }
  if (term.op == Op::kSelect) return terms_.Select(in[0], in[1], in[2]);
  if (term.op == Op::kConvert) return terms_.Convert(term.width, in[0], term.is_signed);
  return terms_.Make(term.op, in[0], in[1], term.is_signed);
}

std::optional<TermId> Lifter::Returned(InstId call, uint32_t offset) {
  const InstId ret = SoleReturn(call);
  if (!ret) return std::nullopt;
  return InCaller(Get(ReturnView(module_, ret).value(), offset), call);
}

std::optional<TermId> Lifter::LeftBy(InstId call, ValueId root, uint32_t offset) {
  const InstId ret = SoleReturn(call);
  if (!ret) return std::nullopt;
  if (module_.type_info(root).space == AddressSpace::kPrivate) {
    return InCaller(Get(Before(ret, root, offset)), call);
  }
  // The variable has to be the only one that the callee can reach through a pointer.
  const CallView site(module_, call);
  if (!budget_.Spend(kLook * std::ssize(site.arguments()))) return TermId();
  ValueId param;
  for (const ValueId one : module_.params(module_[site.callee()].body)) {
    if (outline_.root(one) && std::exchange(param, one)) return std::nullopt;
  }
  if (!param || effects_.StorageOf(param) != Storage::kTracked) return std::nullopt;
  const Place lent = Locate(outline_, site.arguments()[module_.index_of(param)]);
  if (lent.root != root || lent.precision != Precision::kExact || offset < lent.offset ||
      offset - lent.offset >= lent.size) {
    return std::nullopt;
  }
  return InCaller(Get(Before(ret, param, offset - lent.offset)), call);
}

}  // namespace loopguard::analysis
