// Follows terms from one function into another.
//
// Small functions are seen through. If what a callee returns, or leaves in a variable, is a few
// operations on what it was given, the call's is the same operations on what the caller gives.
#include <algorithm>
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
    const std::optional<Request> request = BeforeCall(term, call);
    return request ? Get(*request) : TermId();
  }
  if (term.kind != Term::Kind::kOperation || depth == kMaxInlinedDepth) return TermId();
  std::array<TermId, 3> in = {};
  for (size_t n = 0; n < in.size() && term.operands[n]; ++n) {
    const Lifted operand = InCaller(term.operands[n], call, depth + 1);
    if (!operand || !*operand) return operand;
    in[n] = *operand;
  }
  return terms_.Remake(term, in);
}

// The caller's side of what a variable holds on entry to the callee.
std::optional<Lifter::Request> Lifter::BeforeCall(const Term& initial, InstId call) const {
  const ValueId pointer = module_.op(initial.value) == Op::kParam
                              ? CallView(module_, call).arguments()[module_.index_of(initial.value)]
                              : initial.value;
  const Place place = Locate(outline_, pointer);
  if (place.precision != Precision::kExact || effects_.StorageOf(pointer) != Storage::kTracked) {
    return std::nullopt;
  }
  return Before(call, place.root, place.offset + initial.offset);
}

Lifter::Lifted Lifter::Returned(InstId call, uint32_t offset) {
  const InstId ret = SoleReturn(call);
  if (!ret) return TermId();
  return InCaller(Get(ReturnView(module_, ret).value(), offset), call);
}

// The callee's side of a scalar of the caller's variable, on entry.
std::optional<Lifter::Request> Lifter::InCallee(InstId call, ValueId root, uint32_t offset) {
  const CallView site(module_, call);
  const BlockId body = module_[site.callee()].body;
  if (module_.type_info(root).space == AddressSpace::kPrivate) {
    return Request{root, offset, body, outline_[body].begin};
  }
  // The variable has to be the only one that the callee can reach through a pointer.
  if (!budget_.Spend(kLook * std::ssize(site.arguments()))) return std::nullopt;
  ValueId param;
  for (const ValueId one : module_.params(body)) {
    if (outline_.root(one) && std::exchange(param, one)) return std::nullopt;
  }
  if (!param || effects_.StorageOf(param) != Storage::kTracked) return std::nullopt;
  const Place lent = Locate(outline_, site.arguments()[module_.index_of(param)]);
  if (lent.root != root || lent.precision != Precision::kExact || offset < lent.offset ||
      offset - lent.offset >= lent.size) {
    return std::nullopt;
  }
  return Request{param, offset - lent.offset, body, outline_[body].begin};
}

Lifter::Lifted Lifter::LeftBy(InstId call, ValueId root, uint32_t offset) {
  const InstId ret = SoleReturn(call);
  const std::optional<Request> lent = ret ? InCallee(call, root, offset) : std::nullopt;
  if (!lent) return budget_.exhausted() ? Lifted() : TermId();
  return InCaller(Get(Before(ret, lent->value, lent->offset)), call);
}

std::vector<Passage> Lifter::PassagesTo(TermId id) {
  const Term& term = terms_[id];
  const bool is_result = term.kind == Term::Kind::kValue;
  const InstId call = is_result ? term.value : term.write;
  if (module_.op(call) != Op::kCall || IsWeakened(module_, call)) return {};
  const CallView site(module_, call);
  const SiteList& returns = outline_[site.callee()].returns;
  if ((effects_.behaviors(site.callee()) & kMayTerminate) != 0 || returns.count > kMaxExits)
    return {};

  std::vector<Passage> all;
  const auto add = [&](TermId given, TermId received, const auto& left_at) {
    Passage& passage = all.emplace_back(Passage{call, given, received});
    for (const auto& [ret, tests] : outline_[returns]) {
      passage.returns.push_back({left_at(ret), ReturnView(module_, ret).value(), tests});
    }
  };
  if (is_result) {
    const Values params = module_.params(module_[site.callee()].body);
    for (size_t n = 0; n < std::min(params.size(), kMaxPassages); ++n) {
      const TypeId type = module_.type_of(params[n]);
      if (type != IntType(term.width, term.is_signed) || IsWeakened(module_, params[n])) continue;
      const TermId given = Of(site.arguments()[n]);
      add(given, Of(params[n]),
          [&](InstId ret) { return Of(ReturnView(module_, ret).value(), term.offset); });
    }
  } else if (const std::optional<Request> lent = InCallee(call, term.value, term.offset)) {
    const TermId given = Run(Before(call, term.value, term.offset));
    add(given, Run(*lent), [&](InstId ret) { return Run(Before(ret, lent->value, lent->offset)); });
  }
  return all;
}

std::vector<TermId> Lifter::VariablesBehind(TermId result) {
  const Term& leaf = terms_[result];
  if (leaf.kind != Term::Kind::kValue || leaf.is_float || module_.op(leaf.value) != Op::kCall)
    return {};
  const FunctionId callee = CallView(module_, leaf.value).callee();
  if (!effects_.WritesVariables(callee) || outline_[callee].returns.count > kMaxExits) return {};

  std::vector<TermId> seen;
  const auto reach = [&](TermId term) {
    if (std::ssize(seen) < kMaxTermsFollowed && budget_.Spend(kRecord) && !terms_[term].is_float &&
        std::ranges::find(seen, term) == seen.end()) {
      seen.push_back(term);
    }
  };
  const auto reach_tests = [&](TestId test) {
    for (size_t n = 0; test && n < kNearTests; ++n, test = outline_[test].parent) {
      reach(Condition(outline_[test]));
    }
  };
  for (const auto& [ret, tests] : outline_[outline_[callee].returns]) {
    reach(Of(ReturnView(module_, ret).value(), leaf.offset));
    reach_tests(tests);
  }
  std::vector<TermId> all;
  for (size_t n = 0; n < seen.size(); ++n) {  // It grows.
    const TermId id = seen[n];
    const Term& term = terms_[id];
    if (term.kind == Term::Kind::kInitial) {
      if (const auto request = BeforeCall(term, leaf.value)) all.push_back(Run(*request));
    } else if (term.kind != Term::Kind::kValue) {
      for (const TermId dependency : Dependencies(id)) reach(dependency);
      for (const MergeInput& input : terms_.inputs(id)) reach_tests(input.tests);
    }
  }
  return all;
}

std::optional<std::vector<Inflow>> Lifter::InflowsOf(TermId id) {
  const Term& term = terms_[id];
  if (term.kind != Term::Kind::kValue && term.kind != Term::Kind::kInitial) return std::nullopt;
  if (!budget_.Spend(kRecord)) return std::nullopt;
  const Op op = module_.op(term.value);
  if (term.kind == Term::Kind::kValue && IsWeakened(module_, term.value)) return std::nullopt;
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
