// Lifts what flows through memory, joins and loops.
#include "src/analysis/terms/lifter.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"

namespace loopguard::analysis {
namespace {

using Kind = Term::Kind;

bool IsVariable(const Module& module, ValueId value) {
  return module.type_info(value).kind == TypeKind::kPointer;
}

// The type of a value, or of what a variable holds.
TypeId WholeOf(const Module& module, ValueId value) {
  return IsVariable(module, value) ? module.type_info(value).element : module.type_of(value);
}

bool IsInMatrix(const Types& types, TypeId type, uint32_t offset) {
  while (!IsScalarOrVector(type) && types[type].kind != TypeKind::kMatrix) {
    const PartAt part(types, type, offset);
    type = part.type;
    offset = part.offset;
  }
  return !IsScalarOrVector(type);
}

}  // namespace

Lifter::Lifter(const Outline& outline, const Effects& effects, Undefined& undefined,
               const Guarantees& guarantees, Terms& terms, Arena& arena, Budget& budget)
    : module_(outline.module()),
      outline_(outline),
      effects_(effects),
      guarantees_(guarantees),
      undefined_(undefined),
      budget_(budget),
      terms_(terms),
      at_offset_zero_(arena),
      others_(arena, 32),
      phi_inputs_(arena),
      well_defined_(arena) {}

// Past the budget the answer is a leaf of which nothing is known. It is not remembered, so the next
// loop that asks goes on from where this one stopped.
TermId Lifter::Run(const Request& request) {
  do {
    const Lifted term = Get(pending_.empty() ? request : Request(pending_.back()));
    if (!term) continue;
    if (pending_.empty()) return *term;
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

Lifter::Lifted Lifter::Get(const Request& request) {
  budget_.Spend(kLook);
  if (const TermId known = Recall(request)) return known;
  // Finding the scalar at an offset goes down through the type.
  if (!budget_.Spend(kRecord +
                     (kLook * module_.types().layout(WholeOf(module_, request.value)).depth)))
    return std::nullopt;
  if (depth_ == kMaxLiftDepth) {
    pending_.push_back(request);
    return std::nullopt;
  }
  ++depth_;
  const Lifted term = request.block ? Read(request) : Lift(request.value, request.offset);
  --depth_;
  if (term) (request.IsDense() ? at_offset_zero_[request.value] : others_[request.key()]) = *term;
  return term;
}

Term Lifter::Leaf(Kind kind, ValueId value, uint32_t offset, Position position) const {
  const Types& types = module_.types();
  const Type& scalar = types[ScalarAt(types, WholeOf(module_, value), offset)];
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
  if (!guarantees_.values_are_defined) {
    return terms_.Intern(Leaf(Kind::kUndefined, variable, offset, UINT32_MAX));
  }
  // Dawn on Vulkan zeroes a variable once for each call, so in a loop it keeps its last value.
  const bool is_in_loop = static_cast<bool>(outline_[module_[variable].block].loop);
  return is_in_loop ? Opaque(variable, offset) : Zero(variable, offset);
}

TermId Lifter::Phi(BlockId body, ValueId value, uint32_t offset) {
  Term phi = Leaf(Kind::kPhi, value, offset, outline_[body].begin);
  phi.block = body;
  return terms_.Intern(phi);
}

Lifter::Request Lifter::Before(InstId inst, ValueId root, uint32_t offset) const {
  return {root, offset, module_[inst].block, outline_.position(inst)};
}

Lifter::Lifted Lifter::Load(InstId load, uint32_t offset) {
  const MemoryView access(module_, load);
  const Storage storage = effects_.StorageOf(access.pointer());
  if (storage == Storage::kShared) return Opaque(load, offset);
  const Place place = Locate(outline_, access);
  if (place.precision != Precision::kExact) return Opaque(load, offset);
  offset += place.offset;
  if (storage == Storage::kTracked) {
    // The load's own term is remembered, so this read need not be.
    return Accessed(Read(Before(load, place.root, offset)), load, place.root, offset);
  }
  // A pointer parameter may itself be out of bounds.
  if (module_.op(place.root) != Op::kVar) return Opaque(load, offset - place.offset);
  return Accessed(terms_.Intern(Leaf(Kind::kMemory, place.root, offset, 0)), load, place.root,
                  offset);
}

Lifter::Lifted Lifter::Read(const Request& request) {
  const auto [root, offset, block, position] = request;
  const TypeId scalar = ScalarAt(module_.types(), module_.type_info(root).element, offset);
  const Place place = {root, offset, module_.types().layout(scalar).size};
  const Definition definition = effects_.Reaching(place, block, position);
  switch (definition.kind) {
    case Definition::Kind::kWrite: return Written(definition.write, root, offset);
    case Definition::Kind::kJoin: return Joined(definition.block, root, offset);
    case Definition::Kind::kPhi: return Phi(definition.block, root, offset);
    case Definition::Kind::kCaller: return Initial(definition.block, root, offset);
    case Definition::Kind::kLost: break;
  }
  if (budget_.exhausted()) return std::nullopt;
  return terms_.Intern(Leaf(Kind::kClobbered, root, offset, position));
}

Lifter::Lifted Lifter::Written(InstId write, ValueId root, uint32_t offset) {
  if (write == root) {
    const ValueId initializer = VarView(module_, root).initializer();
    return initializer ? Get(initializer, offset) : Uninitialized(root, offset);
  }
  const bool may_be_lost = !guarantees_.matrix_stores_hold &&
                           IsInMatrix(module_.types(), WholeOf(module_, root), offset);
  if (may_be_lost) return Clobbered(write, root, offset);
  if (module_.op(write) == Op::kCall) {
    if (const Lifted left = LeftBy(write, root, offset); left != TermId()) return left;
  } else {
    const MemoryView store(module_, write);
    const Place place = Locate(outline_, store);
    if (place.root == root && place.precision == Precision::kExact) {
      return Accessed(Get(store.stored(), offset - place.offset), write, root, offset);
    }
  }
  return Clobbered(write, root, offset);
}

TermId Lifter::Clobbered(InstId write, ValueId root, uint32_t offset) {
  Term clobbered = Leaf(Kind::kClobbered, root, offset, outline_.position(write));
  clobbered.write = write;
  return terms_.Intern(clobbered);
}

Lifter::Lifted Lifter::Initial(BlockId body, ValueId root, uint32_t offset) {
  const Function& function = module_[module_[body].function];
  if (module_.op(root) == Op::kVar) {
    const auto never_changes = [&] {
      return !effects_.IsEverWritten(root) && guarantees_.known_call_sites.Ask();
    };
    const ValueId initializer = VarView(module_, root).initializer();
    const bool is_trusted =
        guarantees_.override_initializers_hold || !initializer || module_.IsConstant(initializer);
    if (is_trusted && !function.exported && (function.stage != Stage::kNone || never_changes())) {
      return Written(root, root, offset);
    }
  }
  Term initial = Leaf(Kind::kInitial, root, offset, outline_[body].begin);
  initial.block = body;
  return terms_.Intern(initial);
}

// What a jump gives a variable, a block parameter or a result. Nothing if it only falls out.
std::optional<Lifter::Request> Lifter::GivenBy(InstId jump, ValueId value, uint32_t offset) const {
  if (IsVariable(module_, value)) return Before(jump, value, offset);
  if (!Has(module_.op(jump), kJump)) return std::nullopt;
  Values arguments = JumpView(module_, jump).arguments();
  if (module_.op(jump) == Op::kBreakIf) {
    const BreakIfView branch(module_, jump);
    arguments = module_.op(value) == Op::kParam ? branch.next_arguments() : branch.exit_arguments();
  }
  return Request{arguments[module_.index_of(value)], offset};
}

Lifter::Lifted Lifter::Joined(BlockId block, ValueId value, uint32_t offset) {
  const InstId control = module_[block].parent;
  const IdRange<BlockId> blocks = module_.blocks(control);
  const bool is_exit = block == blocks[0];
  const Position position =
      is_exit ? outline_[blocks[blocks.size() - 1]].end : outline_[block].begin;
  // No read stands at a block's end or at the start of a continuing block, so the key is free.
  const IdKey key = {value.index, offset, position};
  if (const TermId* const known = others_.Find(key)) return *known;

  Term merge = Leaf(Kind::kClobbered, value, offset, position);
  const Join& join = outline_[block].join;
  if (join.edges.count > kMaxEdges) return others_[key] = terms_.Intern(merge);
  absl::InlinedVector<MergeInput, 4> inputs;
  for (const Site& site : outline_[join.edges]) {
    const std::optional<Request> request = GivenBy(site.inst, value, offset);
    const Lifted input = request ? Get(*request) : terms_.Intern(merge);
    if (!input) return std::nullopt;
    inputs.push_back({*input, site.tests, false});
  }
  if (const std::optional<SwitchView> branch = As<SwitchView>(module_, control);
      branch && branch->blocks().size() <= kMaxDefaultTests) {
    for (MergeInput& input : inputs) {
      // The last test before the default's jump is that the selector is not some case's.
      const Test& last = outline_[input.tests];
      if (last.branch != control || last.holds) continue;
      const Lifted selector = Get(branch->selector(), 0);
      if (!selector) return std::nullopt;
      int fuel = kMaxTermsFollowed;
      input.is_dead = IsCovered(*selector, *branch, fuel);
    }
  }
  if (is_exit && module_.op(control) == Op::kLoop) {
    const LoopOutline& loop = outline_[outline_.LoopOf(control)];
    const Lifted at_top = IsVariable(module_, value) ? Get({value, offset, loop.body, loop.begin})
                                                     : Zero(value, offset);
    if (!at_top) return std::nullopt;
    inputs.push_back({*at_top, loop.entry_tests, true});
  }
  if (inputs.empty()) return terms_.Intern(merge);
  merge.block = block;
  return others_[key] = terms_.Merge(merge, inputs);
}

// Whether the selector chooses among constants, each of which leads to a case but the default.
bool Lifter::IsCovered(TermId selector, const SwitchView& branch, int& fuel) const {
  if (--fuel < 0 || !budget_.Spend(kRecord)) return false;
  const Term& term = terms_[selector];
  if (term.Is(Op::kSelect))
    return IsCovered(term.a(), branch, fuel) && IsCovered(term.b(), branch, fuel);
  if (term.kind == Kind::kMerge) {
    return std::ranges::all_of(terms_.inputs(selector), [&](const MergeInput& input) {
      return input.is_dead || IsCovered(input.term, branch, fuel);
    });
  }
  for (const BlockId block : branch.blocks()) {
    const Values selectors = module_.selectors(block);
    if (selectors.size() == 1 && selectors[0] &&
        terms_.constant(selector) == (module_.bits(selectors[0]) & AllOnes(term.width))) {
      return true;
    }
  }
  return false;
}

TermId Lifter::Condition(const Test& test) {
  const TermId value = Of(test.condition);
  return test.equals ? terms_.Make(Op::kEqual, value, Of(test.equals)) : value;
}

TermId Lifter::AtTop(LoopId loop, ValueId root, uint32_t offset) {
  return Run({root, offset, outline_[loop].body, outline_[loop].begin});
}

TermId Lifter::Entry(TermId phi) {
  TermId& entry = phi_inputs_[phi][0];
  if (entry) return entry;
  const Term& term = terms_[phi];
  const BlockId initializer = LoopView(module_, module_[term.block].parent).initializer();
  // The validator has seen to it that an initializer ends in `next_iteration`.
  return RunAndKeep(*GivenBy(module_[initializer].last, term.value, term.offset), entry);
}

TermId Lifter::Next(TermId phi) {
  TermId& next = phi_inputs_[phi][1];
  if (next) return next;
  const Term& term = terms_[phi];
  const InstId back_edge = outline_[outline_[term.block].loop].back_edge.inst;
  if (!back_edge) return next = phi;
  const std::optional<Request> request = GivenBy(back_edge, term.value, term.offset);
  if (request) return RunAndKeep(*request, next);
  const Position end = outline_.position(back_edge);
  return next = terms_.Intern(Leaf(Kind::kClobbered, term.value, term.offset, end));
}

}  // namespace loopguard::analysis
