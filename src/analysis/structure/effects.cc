#include "src/analysis/structure/effects.h"

#include <algorithm>
#include <bit>

#include "loopguard/ir/walker.h"

namespace loopguard::analysis {
namespace {

constexpr uint64_t Bit(uint32_t index) { return uint64_t{1} << (index % 64); }

bool IsPrivate(const Module& module, ValueId root) {
  return module.type_info(root).space == AddressSpace::kPrivate;
}

}  // namespace

Effects::Effects(const Outline& outline, const Guarantees& guarantees, Arena& arena, Budget& budget)
    : outline_(outline),
      module_(outline.module()),
      arena_(arena),
      budget_(budget),
      guarantees_(guarantees),
      roots_(arena, outline.root_bound()),
      summaries_(arena, module_.function_bound()),
      loop_behaviors_(arena, outline.loops().size() + 1),
      links_(arena, 1),
      groups_(arena, GroupOfBit(64).index) {
  const uint32_t private_bits = CountPrivateBits();
  uint32_t privates = 0;
  for (const InstId inst : InstsOf(module_, Module::root())) {
    if (module_.op(inst) != Op::kVar || !IsPrivate(module_, inst)) continue;
    roots_[outline.RootOf(inst)].private_bit = privates++ % private_bits;
    all_privates_ |= Bit(BitOf(inst));
    NoteStores(inst);
  }
  for (const FunctionId function : module_.functions()) {
    for (const ValueId param : module_.params(module_[function].body)) NoteStores(param);
  }
  const std::span<const FunctionId> callees_first = CalleesFirst();
  Summarize(callees_first);
  UntrackStrayParams(callees_first);

  for (const LoopId loop : outline.inner_first()) {
    loop_behaviors_[loop] |= outline[loop].behaviors;
    loop_behaviors_[outline[loop].parent] |= loop_behaviors_[loop];
  }
}

// A call, or a store through a parameter, is listed under each bit that it may write. So a module
// with very many of them gets fewer bits.
uint32_t Effects::CountPrivateBits() const {
  size_t writers = 1;
  for (const FunctionId function : module_.functions()) {
    writers += outline_[function].calls;
    for (const ValueId param : module_.params(module_[function].body)) {
      writers += outline_[outline_.RootOf(param)].writes.count;
    }
  }
  return std::clamp<size_t>((kSparePrivateWrites + module_.inst_bound()) / writers, 1, 64);
}

std::span<const FunctionId> Effects::CalleesFirst() {
  Table<FunctionId, uint32_t> callees_done(arena_, module_.function_bound());
  List<FunctionId> order(arena_, 0, module_.function_bound());
  for (const FunctionId function : module_.functions()) {
    if (outline_[function].calls == 0) order.push_back(function);
  }
  for (size_t done = 0; done < order.size(); ++done) {
    for (const Site& call : outline_[outline_[order[done]].callers]) {
      const FunctionId caller = outline_.FunctionOf(call.inst);
      if (++callees_done[caller] == outline_[caller].calls) order.push_back(caller);
    }
  }
  return {order.begin(), order.end()};
}

// Each function is complete by its turn, and charges what it does to its call sites.
void Effects::Summarize(std::span<const FunctionId> callees_first) {
  for (const FunctionId callee : callees_first) {
    Summary& summary = summaries_[callee];
    summary.behaviors |= outline_[callee].behaviors & ~kMayReturn;
    if ((summary.behaviors & kHasUnknownOp) != 0) {
      summary.written_privates = all_privates_;
      ever_written_ = all_privates_;
    }
    const Values params = module_.params(module_[callee].body);
    const bool takes_pointer = std::any_of(params.begin(), params.end(),
                                           [&](ValueId param) { return outline_.RootOf(param); });
    for (const auto& [call, tests] : outline_[outline_[callee].callers]) {
      summaries_[outline_.FunctionOf(call)].behaviors |= summary.behaviors;
      loop_behaviors_[outline_[module_[call].block].loop] |= summary.behaviors;
      NotePrivateWrites(summary.written_privates, call);
      if (!takes_pointer) continue;
      const Values arguments = CallView(module_, call).arguments();
      for (uint32_t n = 0; n < arguments.size(); ++n) {
        const ValueId root = outline_.root(arguments[n]);
        if (!root || module_.type_info(root).space > AddressSpace::kPrivate) continue;
        if ((summary.written_params & Bit(n)) != 0) NoteWrite(root, call);
        if (IsUntracked(params[n])) roots_[outline_.RootOf(root)].untracked = true;
      }
    }
  }
}

// What a pointer parameter points to is tracked only if so is what any caller passes.
void Effects::UntrackStrayParams(std::span<const FunctionId> callees_first) {
  for (size_t n = callees_first.size(); n-- > 0;) {
    const FunctionId callee = callees_first[n];
    for (const ValueId param : module_.params(module_[callee].body)) {
      if (!outline_.root(param)) continue;
      bool is_stray = module_[callee].exported || IsPrivate(module_, param);
      for (const Site& call : outline_[outline_[callee].callers]) {
        const ValueId argument = CallView(module_, call.inst).arguments()[module_.index_of(param)];
        const Place place = Locate(outline_, argument);
        is_stray = is_stray || place.precision == Precision::kStray || IsUntracked(place.root);
        // Nothing in the callee would say that its loads may lose bits.
        is_stray = is_stray || (IsRelaxed(module_, place.root) && !IsRelaxed(module_, param));
      }
      roots_[outline_.RootOf(param)].untracked |= is_stray || !guarantees_.known_call_sites.Ask();
    }
  }
}

void Effects::NoteStores(ValueId root) {
  for (const Site& store : outline_[outline_[outline_.RootOf(root)].writes]) {
    NoteWrite(root, store.inst);
  }
}

void Effects::NoteWrite(ValueId root, InstId inst) {
  const bool is_param = module_.op(root) == Op::kParam;
  if (IsPrivate(module_, root)) {
    return NotePrivateWrites(is_param ? all_privates_ : Bit(BitOf(root)), inst);
  }
  if (is_param) summaries_[outline_.FunctionOf(inst)].written_params |= Bit(module_.index_of(root));
  Index(GroupOf(root), inst);
}

void Effects::NotePrivateWrites(uint64_t bits, InstId inst) {
  summaries_[outline_.FunctionOf(inst)].written_privates |= bits;
  ever_written_ |= bits;
  for (; bits != 0; bits &= bits - 1) Index(GroupOfBit(std::countr_zero(bits)), inst);
}

void Effects::Index(GroupId group, InstId inst) {
  groups_[group].latest = links_.Add({{inst}, groups_[group].latest});
  ++groups_[group].count;
}

Effects::GroupId Effects::GroupOf(ValueId root) const {
  if (module_.op(root) == Op::kParam) return {};  // Two of them may point to one variable.
  return IsPrivate(module_, root) ? GroupOfBit(BitOf(root)) : GroupId(outline_.RootOf(root).index);
}

bool Effects::IsUntracked(ValueId root) const {
  const RootId id = outline_.RootOf(root);
  return roots_[id].untracked || outline_[id].escapes ||
         (outline_[outline_.FunctionOf(root)].behaviors & kHidesOperands) != 0;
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
    case AddressSpace::kPushConstant:
    case AddressSpace::kHandle:
    case AddressSpace::kIn: return Storage::kReadOnly;
    case AddressSpace::kStorage:
      // An attribute that we do not know, such as wgpu's `@volatile`, may say that it changes.
      if (module_.op(root) == Op::kVar && !module_.attributes(root).unknown.empty()) {
        return Storage::kShared;
      }
      return type.access == Access::kRead && guarantees_.read_only_buffers_are_fixed
                 ? Storage::kReadOnly
                 : Storage::kShared;
    default: return Storage::kShared;
  }
}

bool Effects::KnowsCallers(FunctionId function) const {
  return !module_[function].exported && module_[function].stage == Stage::kNone &&
         outline_[function].callers.count != 0 && guarantees_.known_call_sites.Ask();
}

bool Effects::IsEverWritten(ValueId private_variable) const {
  return (ever_written_ & Bit(BitOf(private_variable))) != 0;
}

// By an unknown operation in the function of `block`, which is in no variable's list of writes.
bool Effects::MayBeWrittenUnseen(ValueId root, BlockId block) const {
  return (outline_[module_[block].function].behaviors & kHasUnknownOp) != 0 &&
         IsPrivate(module_, root);
}

bool Effects::MayWrite(InstId write, const Place& place) const {
  const std::optional<MemoryView> store = As<MemoryView>(module_, write);
  if (!store || (store->pointer() == place.root && !store->lane())) return true;
  const Place written = Locate(outline_, *store);
  budget_.Spend(kLook * written.steps);
  return written.root == place.root ? written.Overlaps(place)
                                    : module_.op(written.root) == Op::kParam;
}

std::span<const Effects::Write> Effects::WritesTo(ValueId root) const {
  const GroupId id = GroupOf(root);
  Group& group = groups_[id];
  if (group.sorted != nullptr) return {group.sorted, group.count};

  const bool is_local = id.index < outline_.root_bound();
  const SiteList& stores = outline_[RootId(is_local ? id.index : 0)].writes;
  List<Write> all(arena_, 0, size_t{group.count} + stores.count);
  for (const Site& store : outline_[stores])
    all.push_back({outline_.position(store.inst), store.inst});
  for (LinkId link = group.latest; link; link = links_[link].next) {
    all.push_back({outline_.position(links_[link].site.inst), links_[link].site.inst});
  }
  if (group.count != 0) {
    std::sort(all.begin(), all.end(),
              [](const Write& a, const Write& b) { return a.position < b.position; });
  }
  group = {.count = all.size(), .sorted = all.begin()};
  return {all.begin(), all.end()};
}

const Effects::Write* Effects::LastWrite(std::span<const Write> writes, const Place& place,
                                         Position after, Position before, bool& lost) const {
  auto at = std::partition_point(writes.begin(), writes.end(),
                                 [&](const Write& write) { return write.position < before; });
  for (uint32_t looked = 0; at != writes.begin(); ++looked) {
    if ((--at)->position <= after) break;
    lost |= looked == kMaxUnrelatedWrites || !budget_.Spend(kRecord);
    if (lost || MayWrite(at->inst, place)) return &*at;
  }
  return nullptr;
}

Definition Effects::Reaching(const Place& place, BlockId block, Position position) const {
  using Kind = Definition::Kind;
  if (MayBeWrittenUnseen(place.root, block)) return {};
  const FunctionId function = module_[block].function;
  const Position start = outline_[module_[function].body].begin;
  const std::span<const Write> writes = WritesTo(place.root);
  bool lost = false;
  const Write* last = LastWrite(writes, place, start, position, lost);
  const auto is_after = [&](Position at) { return last && last->position > at; };

  uint32_t levels = 0;
  const auto may_climb = [&] { return ++levels <= kMaxLevels && budget_.Spend(kLook); };
  for (; !lost && !is_after(outline_[block].begin); lost |= !may_climb()) {
    const InstId control = module_[block].parent;
    if (!control) return {Kind::kCaller, {}, block};
    const LoopOutline& loop = outline_[outline_[block].loop];
    if (loop.inst != control) {
      // What the control instruction's other blocks write does not come this way.
      block = module_[control].block;
      position = outline_.position(control);
      if (is_after(position)) last = LastWrite(writes, place, start, position, lost);
    } else if (block != loop.body) {
      if (is_after(loop.begin)) return {Kind::kJoin, {}, block};
      block = loop.body;
    } else {
      if (LastWrite(writes, place, loop.begin, loop.end, lost)) return {Kind::kPhi, {}, block};
      block = LoopView(module_, control).initializer();
    }
  }
  if (lost) return {};
  // The write is in this block, or in a control instruction that has ended since.
  InstId outer = last->inst;
  for (; module_[outer].block != block; outer = module_.Parent(outer)) {
    if (!may_climb()) return {};
  }
  if (outer == last->inst) return {Kind::kWrite, outer, {}};
  return {Kind::kJoin, {}, module_.blocks(outer)[0]};
}

}  // namespace loopguard::analysis
