// Lifts what flows through memory, joins, loops and calls. Within this file and its siblings, a
// term that is none means that a request is pending, and the caller has to give up too.
#include "src/analysis/lifter.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"

namespace loopguard::analysis {
namespace {

using Kind = Term::Kind;

constexpr uint32_t kMaxLiftDepth = 16;
constexpr uint32_t kMaxEdges = 64;        // Of one join.
constexpr size_t kMaxOrigins = 64;        // Call sites, or returns.
constexpr size_t kMaxSteadyTerms = 1024;  // Searched for an undefined value.

bool IsVariable(const Module& module, ValueId value) {
  return module.type_info(value).kind == TypeKind::kPointer;
}

}  // namespace

Lifter::Lifter(const Outline& outline, const Effects& effects, Undefined& undefined,
               const AnalysisOptions& options, Terms& terms, Arena& arena, Budget& budget)
    : module_(outline.module()),
      outline_(outline),
      effects_(effects),
      options_(options),
      undefined_(undefined),
      budget_(budget),
      terms_(terms),
      at_offset_zero_(arena),
      others_(arena, 32),
      header_inputs_(arena),
      steady_(arena) {}

// Past the budget the answer is a leaf of which nothing is known. It is not remembered, so the next
// loop that asks goes on from where this one stopped.
TermId Lifter::Run(const Request& request) {
  do {
    const TermId term = Get(pending_.empty() ? request : Request(pending_.back()));
    if (!term) continue;
    if (pending_.empty()) return term;
    pending_.pop_back();
  } while (!budget_.exhausted());
  pending_.clear();
  const Position position = request.block ? request.position : outline_.position(request.value);
  return terms_.Intern(Leaf(Kind::kClobbered, request.value, request.offset, position));
}

TermId Lifter::RunAndKeep(const Request& request, TermId& kept) {
  const TermId term = Run(request);
  if (!budget_.exhausted()) kept = term;
  return term;
}

TermId Lifter::Recall(const Request& request) const {
  if (request.IsDense()) return at_offset_zero_.Get(request.value);
  const TermId* const known = others_.Find(request.key());
  return known != nullptr ? *known : TermId();
}

TermId Lifter::Get(const Request& request) {
  budget_.Spend(kLook);
  if (const TermId known = Recall(request)) return known;
  if (!budget_.Spend(kRecord)) return {};
  if (depth_ == kMaxLiftDepth) {
    pending_.push_back(request);
    return {};
  }
  ++depth_;
  const TermId term = request.block ? Read(request) : Lift(request.value, request.offset);
  --depth_;
  if (term) (request.IsDense() ? at_offset_zero_[request.value] : others_[request.key()]) = term;
  return term;
}

Term Lifter::Leaf(Kind kind, ValueId value, uint32_t offset, Position position) const {
  const Types& types = module_.types();
  const TypeId whole =
      IsVariable(module_, value) ? module_.type_info(value).element : module_.type_of(value);
  const Type& scalar = types[ScalarAt(types, whole, offset)];
  return {.kind = kind,
          .is_signed = scalar.is_signed,
          .width = scalar.bits,
          .is_float = scalar.kind == TypeKind::kFloat,
          .position = position,
          .value = value,
          .offset = offset};
}

TermId Lifter::Opaque(ValueId value, uint32_t offset) {
  return terms_.Intern(Leaf(Kind::kValue, value, offset, outline_.position(value)));
}

TermId Lifter::Zero(ValueId value, uint32_t offset) {
  const Term shape = Leaf(Kind::kConstant, value, offset, 0);
  return terms_.Intern({.width = shape.width, .is_float = shape.is_float});
}

TermId Lifter::Uninitialized(ValueId variable, uint32_t offset) {
  if (module_.dialect() == Dialect::kSpirv) {
    return terms_.Intern(Leaf(Kind::kUndefined, variable, offset, UINT32_MAX));
  }
  // Dawn on Vulkan zeroes a variable once for each call, so in a loop it keeps its last value.
  const bool is_in_loop = static_cast<bool>(outline_[module_[variable].block].loop);
  return is_in_loop ? Opaque(variable, offset) : Zero(variable, offset);
}

TermId Lifter::Header(BlockId body, ValueId value, uint32_t offset) {
  Term header = Leaf(Kind::kHeader, value, offset, outline_[body].begin);
  header.block = body;
  return terms_.Intern(header);
}

Lifter::Request Lifter::Before(InstId inst, ValueId root, uint32_t offset) const {
  return {root, offset, module_[inst].block, outline_.position(inst)};
}

TermId Lifter::Load(InstId load, uint32_t offset) {
  const MemoryView access(module_, load);
  const Storage storage = effects_.StorageOf(access.pointer());
  if (storage == Storage::kShared) return Opaque(load, offset);
  const Place place = Locate(outline_, access);
  if (place.precision != Precision::kExact) return Opaque(load, offset);
  if (storage == Storage::kTracked) {
    // The load's own term is remembered, so this read need not be.
    return Read(Before(load, place.root, place.offset + offset));
  }
  // A pointer parameter may itself be out of bounds.
  if (module_.op(place.root) != Op::kVar) return Opaque(load, offset);
  return terms_.Intern(Leaf(Kind::kMemory, place.root, place.offset + offset, 0));
}

TermId Lifter::Read(const Request& request) {
  const auto [root, offset, block, position] = request;
  const TypeId scalar = ScalarAt(module_.types(), module_.type_info(root).element, offset);
  const Place place = {root, offset, module_.types().layout(scalar).size};
  const Definition definition = effects_.Reaching(place, block, position);
  switch (definition.kind) {
    case Definition::Kind::kWrite: return Written(definition.write, root, offset);
    case Definition::Kind::kJoin: return Joined(definition.block, root, offset);
    case Definition::Kind::kHeader: return Header(definition.block, root, offset);
    case Definition::Kind::kCaller: return Initial(definition.block, root, offset);
    case Definition::Kind::kLost: break;
  }
  if (budget_.exhausted()) return {};
  return terms_.Intern(Leaf(Kind::kClobbered, root, offset, position));
}

TermId Lifter::Written(InstId write, ValueId root, uint32_t offset) {
  if (write == root) {
    const ValueId initializer = VarView(module_, root).initializer();
    return initializer ? Get(initializer, offset) : Uninitialized(root, offset);
  }
  if (module_.op(write) == Op::kCall) {
    if (const std::optional<TermId> left = LeftBy(write, root, offset)) return *left;
  } else if (!IsWeakened(module_, write)) {
    const MemoryView store(module_, write);
    const Place place = Locate(outline_, store);
    if (place.root == root && place.precision == Precision::kExact) {
      return Get(store.stored(), offset - place.offset);
    }
  }
  Term clobbered = Leaf(Kind::kClobbered, root, offset, outline_.position(write));
  clobbered.bits = write.index;
  return terms_.Intern(clobbered);
}

TermId Lifter::Initial(BlockId body, ValueId root, uint32_t offset) {
  const Function& function = module_[module_[body].function];
  if (module_.op(root) == Op::kVar) {
    const bool starts_here = function.stage != Stage::kNone && !function.exported;
    const bool never_changes =
        !effects_.IsEverWritten(root) && !options_.open_module && !function.exported;
    if (starts_here || never_changes) return Written(root, root, offset);
  }
  Term initial = Leaf(Kind::kInitial, root, offset, outline_[body].begin);
  initial.block = body;
  return terms_.Intern(initial);
}

// What a jump gives a variable, a block parameter or a result. Nothing if it only falls out.
std::optional<Lifter::Request> Lifter::Carried(InstId jump, ValueId value, uint32_t offset) const {
  if (IsVariable(module_, value)) return Before(jump, value, offset);
  if (!Has(module_.op(jump), kJump)) return std::nullopt;
  Values arguments = JumpView(module_, jump).arguments();
  if (module_.op(jump) == Op::kBreakIf) {
    const BreakIfView branch(module_, jump);
    arguments = module_.op(value) == Op::kParam ? branch.next_arguments() : branch.exit_arguments();
  }
  return Request{arguments[module_.index_of(value)], offset};
}

TermId Lifter::Joined(BlockId block, ValueId value, uint32_t offset) {
  const InstId control = module_[block].parent;
  const IdRange<BlockId> blocks = module_.blocks(control);
  const bool is_exit = block == blocks[0];
  const Position position =
      is_exit ? outline_[blocks[blocks.size() - 1]].end : outline_[block].begin;
  // No read stands at a block's end or at the start of a continuing block, so the key is free.
  const Question key = {value.index, offset, position};
  if (const TermId* const known = others_.Find(key)) return *known;

  Term merge = Leaf(Kind::kClobbered, value, offset, position);
  const Join& join = outline_[block].join;
  if (join.edges.count > kMaxEdges) return others_[key] = terms_.Intern(merge);
  absl::InlinedVector<MergeInput, 4> inputs;
  for (const Site& site : outline_[join.edges]) {
    const std::optional<Request> request = Carried(site.inst, value, offset);
    inputs.push_back({request ? Get(*request) : terms_.Intern(merge), site.tests, false});
    if (!inputs.back().term) return {};
  }
  if (is_exit && module_.op(control) == Op::kLoop) {
    const LoopOutline& loop = outline_[outline_.LoopOf(control)];
    const TermId at_top = IsVariable(module_, value) ? Get({value, offset, loop.body, loop.begin})
                                                     : Zero(value, offset);
    if (!at_top) return {};
    inputs.push_back({at_top, loop.entry_tests, true});
  }
  if (inputs.empty()) return terms_.Intern(merge);
  merge.block = block;
  return others_[key] = terms_.Merge(merge, inputs);
}

TermId Lifter::Condition(const Test& test) {
  const TermId value = Of(test.condition);
  return test.equals ? terms_.Make(Op::kEqual, value, Of(test.equals)) : value;
}

TermId Lifter::AtTop(LoopId loop, ValueId root, uint32_t offset) {
  return Run({root, offset, outline_[loop].body, outline_[loop].begin});
}

TermId Lifter::Entry(TermId header) {
  TermId& entry = header_inputs_[header][0];
  if (entry) return entry;
  const Term& term = terms_[header];
  const BlockId initializer = LoopView(module_, module_[term.block].parent).initializer();
  return RunAndKeep(*Carried(module_[initializer].last, term.value, term.offset), entry);
}

TermId Lifter::Next(TermId header) {
  TermId& next = header_inputs_[header][1];
  if (next) return next;
  const Term& term = terms_[header];
  const InstId back_edge = outline_[outline_[term.block].loop].back_edge.inst;
  if (!back_edge) return next = header;
  const std::optional<Request> request = Carried(back_edge, term.value, term.offset);
  if (request) return RunAndKeep(*request, next);
  const Position end = outline_.position(back_edge);
  return next = terms_.Intern(Leaf(Kind::kClobbered, term.value, term.offset, end));
}

std::optional<std::vector<Origin>> Lifter::Origins(TermId id) {
  const Term& term = terms_[id];
  if (term.kind != Kind::kValue && term.kind != Kind::kInitial) return std::nullopt;
  if (!budget_.Spend(kRecord)) return std::nullopt;
  const Op op = module_.op(term.value);
  if (IsWeakened(module_, term.value)) return std::nullopt;
  std::vector<Origin> origins;
  if (op == Op::kCall) {
    const FunctionOutline& callee = outline_[CallView(module_, term.value).callee()];
    const bool may_return_anything = (callee.behaviors & kMayTerminate) != 0;
    if (callee.returns.count == 0 || callee.returns.count > kMaxOrigins || may_return_anything) {
      return std::nullopt;
    }
    for (const auto& [ret, tests] : outline_[callee.returns]) {
      origins.push_back({Of(ReturnView(module_, ret).value(), term.offset), tests});
    }
    // Hardening may make an `unreachable` return zero.
    if (callee.has_unreachable) origins.push_back({Zero(term.value, term.offset), {}});
    return origins;
  }
  const BlockId body = term.kind == Kind::kInitial ? term.block : module_[term.value].block;
  if (term.kind == Kind::kValue && (op != Op::kParam || module_[body].parent)) return std::nullopt;
  const FunctionId function = module_[body].function;
  const SiteList& callers = outline_[function].callers;
  if (!effects_.KnowsCallers(function) || callers.count > kMaxOrigins) return std::nullopt;
  for (const auto& [call, tests] : outline_[callers]) {
    Request request = Before(call, term.value, term.offset);  // Right for a private variable.
    if (op == Op::kParam) {
      const ValueId argument = CallView(module_, call).arguments()[module_.index_of(term.value)];
      request = {argument, term.offset};
      if (term.kind == Kind::kInitial) {
        const Place place = Locate(outline_, argument);
        if (place.precision != Precision::kExact) return std::nullopt;
        request = Before(call, place.root, place.offset + term.offset);
      }
    }
    origins.push_back({Run(request), tests});
  }
  return origins;
}

std::vector<TermId> Lifter::Dependencies(TermId id) {
  const Term& term = terms_[id];
  if (term.kind == Kind::kHeader) return {Entry(id), Next(id)};
  std::vector<TermId> all;
  if (term.kind == Kind::kMerge) {
    for (const MergeInput& input : terms_.inputs(id)) all.push_back(input.term);
  } else if (const auto origins = Origins(id)) {
    for (const Origin& origin : *origins) all.push_back(origin.term);
  }
  for (const TermId operand : term.operands) {
    if (operand) all.push_back(operand);
  }
  return all;
}

// Of a term that we follow no further, for lack of a rule or of budget.
bool Lifter::MayBeUndefined(const Term& leaf) {
  if (leaf.kind == Kind::kUndefined) return true;
  if (leaf.kind == Kind::kConstant || leaf.kind == Kind::kMemory) return false;
  return undefined_.MayReach(leaf.value);
}

bool Lifter::NoUndefinedReaches(TermId term) {
  if (const std::optional<bool> known = steady_.Get(term)) return *known;
  // All that is reached is taken for steady, until an undefined value turns up.
  std::vector<TermId> reached = {term};
  steady_[term] = true;
  bool steady = true;
  for (size_t n = 0; steady && n < reached.size(); ++n) {
    const std::vector<TermId> dependencies = Dependencies(reached[n]);
    steady = n < kMaxSteadyTerms && budget_.Spend(kLook * (2 + std::ssize(dependencies))) &&
             !(dependencies.empty() && MayBeUndefined(terms_[reached[n]]));
    for (const TermId dependency : dependencies) {
      const std::optional<bool> known = steady_.Get(dependency);
      steady &= known.value_or(true);
      if (known) continue;
      steady_[dependency] = true;
      reached.push_back(dependency);
    }
  }
  if (steady) return true;
  for (const TermId other : reached) steady_[other].reset();
  if (!budget_.exhausted()) steady_[term] = false;
  return false;
}

}  // namespace loopguard::analysis
