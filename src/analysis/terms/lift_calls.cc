// Follows terms from one function into another.
//
// Small functions are seen through. If what a callee returns, or leaves in a variable, is a few
// operations on what it was given, the call's is the same operations on what the caller gives.
#include <utility>

#include "src/analysis/terms/lifter.h"

namespace loopguard::analysis {

InstId Lifter::SoleReturn(InstId call) const {
  const FunctionOutline& callee = outline_[CallView(module_, call).callee()];
  const bool has_one_way_out = callee.returns.count == 1 && !callee.has_unreachable &&
                               (callee.behaviors & ~kMayDiscard) == kMayReturn;
  return has_one_way_out && !IsWeakened(module_, call) ? outline_[callee.returns].front().inst
                                                       : InstId();
}

// No term if it has a part that is the callee's own.
Lifter::Lifted Lifter::InCaller(Lifted in_callee, InstId call, int depth) {
  if (!in_callee || !budget_.Spend(kLook)) return std::nullopt;
  const TermId id = *in_callee;
  const Term& term = terms_[id];
  // Constants, overrides and what module-scope buffers hold are the same in every function.
  if (term.position < outline_[Module::root()].end) return id;
  const CallView site(module_, call);
  const BlockId body = module_[site.callee()].body;
  const bool is_param = module_.op(term.value) == Op::kParam && module_[term.value].block == body;
  const ValueId argument = is_param ? site.arguments()[module_.index_of(term.value)] : term.value;
  if (IsWeakened(module_, term.value)) return TermId();
  if (term.kind == Term::Kind::kValue && is_param) return Get(argument, term.offset);
  if (term.kind == Term::Kind::kLength && HasOneLength(outline_.root(argument))) {
    return LengthOf(outline_.root(argument));
  }
  if (term.kind == Term::Kind::kInitial) {
    const Place place = Locate(outline_, argument);
    if (place.precision != Precision::kExact || effects_.StorageOf(argument) != Storage::kTracked)
      return TermId();
    return Get(Before(call, place.root, place.offset + term.offset));
  }
  if (term.kind != Term::Kind::kOperation || depth == kMaxInlinedDepth) return TermId();
  std::array<TermId, 3> in = {};
  for (size_t n = 0; n < in.size() && term.operands[n]; ++n) {
    const Lifted operand = InCaller(term.operands[n], call, depth + 1);
    if (!operand || !*operand) return operand;
    in[n] = *operand;
  }
  if (term.op == Op::kSelect) return terms_.Select(in[0], in[1], in[2]);
  if (term.op == Op::kConvert) return terms_.Convert(term.width, in[0], term.is_signed);
  return terms_.Make(term.op, in[0], in[1], term.is_signed);
}

Lifter::Lifted Lifter::Returned(InstId call, uint32_t offset) {
  const InstId ret = SoleReturn(call);
  if (!ret) return TermId();
  return InCaller(Get(ReturnView(module_, ret).value(), offset), call);
}

Lifter::Lifted Lifter::LeftBy(InstId call, ValueId root, uint32_t offset) {
  const InstId ret = SoleReturn(call);
  if (!ret) return TermId();
  if (module_.type_info(root).space == AddressSpace::kPrivate) {
    return InCaller(Get(Before(ret, root, offset)), call);
  }
  // The variable has to be the only one that the callee can reach through a pointer.
  const CallView site(module_, call);
  if (!budget_.Spend(kLook * std::ssize(site.arguments()))) return std::nullopt;
  ValueId param;
  for (const ValueId one : module_.params(module_[site.callee()].body)) {
    if (outline_.root(one) && std::exchange(param, one)) return TermId();
  }
  if (!param || effects_.StorageOf(param) != Storage::kTracked) return TermId();
  const Place lent = Locate(outline_, site.arguments()[module_.index_of(param)]);
  if (lent.root != root || lent.precision != Precision::kExact || offset < lent.offset ||
      offset - lent.offset >= lent.size) {
    return TermId();
  }
  return InCaller(Get(Before(ret, param, offset - lent.offset)), call);
}

std::optional<std::vector<Inflow>> Lifter::InflowsOf(TermId id) {
  const Term& term = terms_[id];
  if (term.kind != Term::Kind::kValue && term.kind != Term::Kind::kInitial) return std::nullopt;
  if (!budget_.Spend(kRecord)) return std::nullopt;
  const Op op = module_.op(term.value);
  if (IsWeakened(module_, term.value)) return std::nullopt;
  std::vector<Inflow> inflows;
  if (op == Op::kCall) {
    const FunctionOutline& callee = outline_[CallView(module_, term.value).callee()];
    const bool may_return_anything = (callee.behaviors & kMayTerminate) != 0;
    if (callee.returns.count == 0 || callee.returns.count > kMaxInflows || may_return_anything) {
      return std::nullopt;
    }
    for (const auto& [ret, tests] : outline_[callee.returns]) {
      inflows.push_back({Of(ReturnView(module_, ret).value(), term.offset), tests});
    }
    // Hardening may make an `unreachable` return zero.
    if (callee.has_unreachable) inflows.push_back({Zero(term.value, term.offset), {}});
    return inflows;
  }
  const BlockId body = term.kind == Term::Kind::kInitial ? term.block : module_[term.value].block;
  if (term.kind == Term::Kind::kValue && (op != Op::kParam || module_[body].parent))
    return std::nullopt;
  const FunctionId function = module_[body].function;
  const SiteList& callers = outline_[function].callers;
  if (callers.count > kMaxInflows || !effects_.KnowsCallers(function)) return std::nullopt;
  for (const auto& [call, tests] : outline_[callers]) {
    Request request = Before(call, term.value, term.offset);  // Right for a private variable.
    if (op == Op::kParam) {
      const ValueId argument = CallView(module_, call).arguments()[module_.index_of(term.value)];
      request = {argument, term.offset};
      if (term.kind == Term::Kind::kInitial) {
        const Place place = Locate(outline_, argument);
        if (place.precision != Precision::kExact) return std::nullopt;
        request = Before(call, place.root, place.offset + term.offset);
      }
    }
    inflows.push_back({Run(request), tests});
  }
  return inflows;
}

}  // namespace loopguard::analysis
