#include "src/analysis/effects.h"

#include <algorithm>
#include <bit>

#include "loopguard/ir/walker.h"

namespace loopguard::analysis {
namespace {

constexpr uint32_t kMaxUnrelatedWrites = 128;  // Looked past in one search.
constexpr uint32_t kMaxLevels = 1024;          // Of nesting, climbed in one search.

constexpr uint64_t Bit(uint32_t index) { return uint64_t{1} << (index % 64); }
constexpr uint64_t Key(uint32_t group, Position position) {
  return (uint64_t{group} << 32) | position;
}

bool IsPrivate(const Module& module, ValueId root) {
  return module.type_info(root).space == AddressSpace::kPrivate;
}

}  // namespace

Effects::Effects(const Outline& outline, const AnalysisOptions& options)
    : outline_(outline),
      module_(outline.module()),
      open_module_(options.open_module),
      roots_(module_.inst_bound()),
      summaries_(module_.function_bound()),
      loop_behaviors_(outline.loops().size() + 1) {
  uint32_t privates = 0;
  for (const InstId inst : InstsOf(module_, Module::root())) {
    if (module_.op(inst) != Op::kVar || !IsPrivate(module_, inst)) continue;
    roots_[inst].private_bit = privates++ % 64;
    all_privates_ |= Bit(roots_[inst].private_bit);
  }
  for (const ValueId root : outline.escapes()) roots_[root].untracked = true;

  writes_.reserve(outline.writes().size());
  for (const InstId write : outline.writes()) {
    const bool declares = module_.op(write) == Op::kVar;
    NoteWrite(declares ? write : outline.root(MemoryView(module_, write).pointer()), write);
  }
  const std::vector<FunctionId> callees_first = CalleesFirst();
  Summarize(callees_first);
  UntrackStrayParams(callees_first);
  std::sort(writes_.begin(), writes_.end(), [](const Write& a, const Write& b) {
    return a.group_and_position < b.group_and_position;
  });

  for (const LoopId loop : outline.inner_first()) {
    loop_behaviors_[loop] |= outline[loop].behaviors;
    loop_behaviors_[outline[loop].parent] |= loop_behaviors_[loop];
  }
}

std::vector<FunctionId> Effects::CalleesFirst() const {
  IdMap<FunctionId, uint32_t> waiting(module_.function_bound());
  for (const InstId call : outline_.calls()) ++waiting[outline_.FunctionOf(call)];
  std::vector<FunctionId> order;
  order.reserve(module_.function_bound());
  for (const FunctionId function : module_.functions()) {
    if (waiting[function] == 0) order.push_back(function);
  }
  for (size_t done = 0; done < order.size(); ++done) {
    for (const Site& call : outline_[order[done]].callers) {
      const FunctionId caller = outline_.FunctionOf(call.inst);
      if (--waiting[caller] == 0) order.push_back(caller);
    }
  }
  return order;
}

// Each function is complete by its turn, and charges what it does to its call sites.
void Effects::Summarize(const std::vector<FunctionId>& callees_first) {
  for (const FunctionId callee : callees_first) {
    Summary& summary = summaries_[callee];
    summary.behaviors |= outline_[callee].behaviors & ~kMayReturn;
    if ((summary.behaviors & kHasUnknownOp) != 0) {
      summary.written_privates = all_privates_;
      ever_written_ = all_privates_;
    }
    const Values params = module_.params(module_[callee].body);
    for (const auto& [call, tests] : outline_[callee].callers) {
      summaries_[outline_.FunctionOf(call)].behaviors |= summary.behaviors;
      loop_behaviors_[outline_[module_[call].block].loop] |= summary.behaviors;
      NotePrivateWrites(summary.written_privates, call);
      const Values arguments = CallView(module_, call).arguments();
      for (uint32_t n = 0; n < arguments.size(); ++n) {
        const ValueId root = outline_.root(arguments[n]);
        if (!root || module_.type_info(root).space > AddressSpace::kPrivate) continue;
        if ((summary.written_params & Bit(n)) != 0) NoteWrite(root, call);
        if (IsUntracked(params[n])) roots_[root].untracked = true;
      }
    }
  }
}

// What a pointer parameter points to is only as steady as what any caller passes.
void Effects::UntrackStrayParams(const std::vector<FunctionId>& callees_first) {
  for (size_t n = callees_first.size(); n-- > 0;) {
    const FunctionId callee = callees_first[n];
    for (const ValueId param : module_.params(module_[callee].body)) {
      if (!outline_.root(param)) continue;
      const auto is_stray = [&](const Site& call) {
        const ValueId argument = CallView(module_, call.inst).arguments()[module_.index_of(param)];
        const Place place = Locate(outline_, argument);
        return place.precision == Precision::kStray || IsUntracked(place.root);
      };
      const std::vector<Site>& callers = outline_[callee].callers;
      if (open_module_ || module_[callee].exported || IsPrivate(module_, param) ||
          std::any_of(callers.begin(), callers.end(), is_stray)) {
        roots_[param].untracked = true;
      }
    }
  }
}

void Effects::NoteWrite(ValueId root, InstId inst) {
  const bool is_param = module_.op(root) == Op::kParam;
  if (IsPrivate(module_, root)) {
    return NotePrivateWrites(is_param ? all_privates_ : Bit(roots_[root].private_bit), inst);
  }
  if (is_param) summaries_[outline_.FunctionOf(inst)].written_params |= Bit(module_.index_of(root));
  Index(GroupOf(root), inst);
}

void Effects::NotePrivateWrites(uint64_t bits, InstId inst) {
  summaries_[outline_.FunctionOf(inst)].written_privates |= bits;
  ever_written_ |= bits;
  for (; bits != 0; bits &= bits - 1) Index(module_.inst_bound() + std::countr_zero(bits), inst);
}

void Effects::Index(uint32_t group, InstId inst) {
  writes_.push_back({Key(group, outline_.position(inst)), inst});
}

uint32_t Effects::GroupOf(ValueId root) const {
  if (module_.op(root) == Op::kParam) return 0;  // Two of them may point to one variable.
  return IsPrivate(module_, root) ? roots_.size() + roots_[root].private_bit : root.index;
}

bool Effects::IsUntracked(ValueId root) const {
  // An unknown operation may name any variable of its function.
  return roots_[root].untracked || IsWeakened(module_, root) ||
         (outline_[outline_.FunctionOf(root)].behaviors & kHasUnknownOp) != 0;
}

Storage Effects::StorageOf(ValueId pointer) const {
  const Type& type = module_.type_info(pointer);
  const ValueId root = outline_.root(pointer);
  switch (type.space) {
    case AddressSpace::kFunction:
    case AddressSpace::kPrivate:
      return root && !IsUntracked(root) ? Storage::kTracked : Storage::kShared;
    case AddressSpace::kUniform:
    case AddressSpace::kImmediate:
    case AddressSpace::kHandle:
    case AddressSpace::kIn:
      return IsWeakened(module_, root) ? Storage::kShared : Storage::kReadOnly;
    case AddressSpace::kStorage:
      // In SPIR-V a buffer that is not written through one binding may be through another.
      return type.access == Access::kRead && module_.dialect() == Dialect::kWgsl
                 ? Storage::kReadOnly
                 : Storage::kShared;
    default: return Storage::kShared;
  }
}

bool Effects::KnowsCallers(FunctionId function) const {
  return !open_module_ && !module_[function].exported && module_[function].stage == Stage::kNone &&
         !outline_[function].callers.empty();
}

bool Effects::IsEverWritten(ValueId private_variable) const {
  return (ever_written_ & Bit(roots_[private_variable].private_bit)) != 0;
}

bool Effects::MayWrite(InstId write, const Place& place) const {
  if (module_.op(write) != Op::kStore && module_.op(write) != Op::kStoreLane) return true;
  const Place written = Locate(outline_, MemoryView(module_, write));
  return written.root == place.root ? written.Overlaps(place)
                                    : module_.op(written.root) == Op::kParam;
}

const Effects::Write* Effects::LastWrite(const Place& place, Position after, Position before,
                                         bool& lost) const {
  const uint32_t group = GroupOf(place.root);
  auto at = std::lower_bound(
      writes_.begin(), writes_.end(), Key(group, before),
      [](const Write& write, uint64_t key) { return write.group_and_position < key; });
  for (uint32_t looked = 0; at != writes_.begin(); ++looked) {
    if ((--at)->group_and_position <= Key(group, after)) break;
    lost |= looked == kMaxUnrelatedWrites;
    if (lost || MayWrite(at->inst, place)) return &*at;
  }
  return nullptr;
}

Definition Effects::Reaching(const Place& place, BlockId block, Position position) const {
  using Kind = Definition::Kind;
  const FunctionId function = module_[block].function;
  if (IsPrivate(module_, place.root) && (outline_[function].behaviors & kHasUnknownOp) != 0) {
    return {};
  }
  const Position start = outline_[module_[function].body].begin;
  bool lost = false;
  const Write* last = LastWrite(place, start, position, lost);
  const auto is_after = [&](Position at) { return last && outline_.position(last->inst) > at; };

  uint32_t levels = 0;
  for (; !lost && !is_after(outline_[block].begin); lost |= ++levels > kMaxLevels) {
    const InstId control = module_[block].parent;
    if (!control) return {Kind::kCaller, {}, block};
    const LoopOutline& loop = outline_[outline_[block].loop];
    if (loop.inst != control) {
      // What the control instruction's other blocks write does not come this way.
      block = module_[control].block;
      position = outline_.position(control);
      if (is_after(position)) last = LastWrite(place, start, position, lost);
    } else if (block != loop.body) {
      if (is_after(loop.begin)) return {Kind::kJoin, {}, block};
      block = loop.body;
    } else {
      if (LastWrite(place, loop.begin, loop.end, lost)) return {Kind::kHeader, {}, block};
      block = LoopView(module_, control).initializer();
    }
  }
  if (lost) return {};
  // The write is in this block, or in a control instruction that has ended since.
  InstId outer = last->inst;
  for (; module_[outer].block != block; outer = module_.Parent(outer)) {
    if (++levels > kMaxLevels) return {};
  }
  if (outer == last->inst) return {Kind::kWrite, outer, {}};
  return {Kind::kJoin, {}, module_.blocks(outer)[0]};
}

}  // namespace loopguard::analysis
