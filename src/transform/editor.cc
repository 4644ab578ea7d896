#include "src/transform/editor.h"

#include <algorithm>

#include "loopguard/ir/walker.h"
#include "src/support/labels.h"
#include "src/transform/dead_values.h"

namespace loopguard::transform {
namespace {

// WGSL promises 127 levels of braces, and Dawn counts a statement and its block as two. This leaves
// room for the levels that joining jumps adds.
constexpr uint32_t kMaxWgslNesting = 40;
// Joining may make each jump take them all.
constexpr size_t kMaxJoinedValues = 256;
constexpr size_t kBytesPerFilter = 128;  // In the module, and here.

bool NestsTooDeeply(const Module& module, InstId control) {
  uint32_t above = 0;
  for (InstId outer = control; outer; outer = module.Parent(outer)) {
    if (++above > kMaxWgslNesting) return true;
  }
  std::vector<std::pair<InstId, uint32_t>> pending = {{control, above}};
  while (!pending.empty()) {
    const auto [outer, depth] = pending.back();
    pending.pop_back();
    if (depth > kMaxWgslNesting) return true;
    for (const BlockId block : module.blocks(outer)) {
      for (const InstId inst : InstsOf(module, block)) {
        if (Has(module.op(inst), kControl)) pending.emplace_back(inst, depth + 1);
      }
    }
  }
  return false;
}

InstId OwnerOf(const Module& module, const ScopedFilter& scoped) {
  return scoped.block ? module[scoped.block].parent : scoped.control;
}

}  // namespace

void Decline(const Module& module, InstId loop, std::string_view pass, std::string_view reason,
             const PassOptions& options) {
  if (!options.observer) return;
  options.observer->OnRemark({.pass = pass,
                              .loop = loop,
                              .function = module[module[loop].block].function,
                              .position = module.position(loop),
                              .reason = std::string(reason)});
}

Editor::Editor(Module& module) : Builder(module), first_new_id_(module.inst_bound()) {
  for (const ScopedFilter& scoped : module.scoped_filters()) {
    const InstId owner = OwnerOf(module, scoped);
    if (!owner) continue;
    filters_[owner].push_back(scoped);
    filter_bytes_[owner] += kBytesPerFilter + scoped.filter.rule.size();
  }
}

size_t Editor::FilterBytes(InstId control) const {
  const auto found = filter_bytes_.find(control);
  return found == filter_bytes_.end() ? 0 : found->second;
}

InstId Editor::Mapped(InstId original) const {
  if (const ValueId replacement = replacements_.Get(original)) original = replacement;
  const InstId copy = copies_.Get(original);
  return copy ? copy : original;
}

ValueVector Editor::Mapped(Values originals) const {
  ValueVector values = Copy(originals);
  for (ValueId& value : values) value = Mapped(value);
  return values;
}

void Editor::Bind(Values receivers, Values values) {
  for (size_t at = 0; at < receivers.size(); ++at) Map(receivers[at], values[at]);
}

InstId Editor::Clone(InstId inst) {
  const SourcePosition position = module().position(inst);
  const InstId copy = Insert(CloneShallow(inst));
  if (!Has(module().op(inst), kControl)) return copy;
  for (const BlockId top : module().blocks(inst)) {
    ForEachInst(module(), top, [&](InstId nested) {
      const InstId nested_copy = CloneShallow(nested);
      module().Insert(CopyOf(module()[nested].block), {}, nested_copy);
    });
  }
  module().SetPosition(position);
  return copy;
}

BlockId Editor::CopyOf(BlockId block) const {
  const InstId control = module()[block].parent;
  return module().blocks(copies_[control])[block.index - module().blocks(control)[0].index];
}

ValueId Editor::Inherit(ValueId original, ValueId copy) {
  module().SetName(copy, ShortName(module().name(original)));
  module().SetFlags(copy, module()[original].flags);
  if (const uint32_t origin = module().origin(original)) module().SetOrigin(copy, origin);
  return copy;
}

InstId Editor::CloneShallow(InstId inst) {
  module().SetPosition(module().position(inst));
  const Inst record = module()[inst];
  const uint32_t aux = Has(record.op, kJump) ? Mapped(InstId(record.aux)).index : record.aux;
  const InstId copy =
      Has(record.op, kControl)
          ? CloneControl(inst)
          : module().NewInst(record.op, record.type, Mapped(module().operands(inst)), aux);
  Map(inst, Inherit(inst, copy));
  return copy;
}

InstId Editor::CloneControl(InstId control) {
  Module& m = module();
  const IdRange<BlockId> blocks = m.blocks(control);
  const InstId copy =
      m.NewControl(m.op(control), Mapped(m.operands(control)), blocks.size(), m[block()].function);
  Map(control, copy);
  for (const ValueId result : Copy(m.results(control))) {
    Map(result, Inherit(result, m.AddResult(copy, m.type_of(result))));
  }
  for (const BlockId block : blocks) {
    if (m.op(control) == Op::kSwitch) m.SetSelectors(CopyOf(block), m.selectors(block));
    for (const ValueId param : Copy(m.params(block))) {
      Map(param, Inherit(param, m.AddParam(CopyOf(block), m.type_of(param))));
    }
  }
  if (!HasFilter(control)) return copy;
  std::vector<ScopedFilter> filters = filters_[control];
  for (ScopedFilter& scoped : filters) {
    if (scoped.control) scoped.control = copy;
    if (scoped.block) scoped.block = CopyOf(scoped.block);
    m.scoped_filters().push_back(scoped);
  }
  filters_[copy] = std::move(filters);
  filter_bytes_.emplace(copy, FilterBytes(control));
  return copy;
}

void Editor::Move(InstId first, InstId end) {
  while (first != end) {
    const InstId next = module()[first].next;
    module().Remove(first);
    Insert(first);
    first = next;
  }
}

void Editor::MoveInitializerOut(const LoopView& loop) {
  Before(loop.id());
  const Block initializer = module()[loop.initializer()];
  Move(initializer.first, initializer.last);
}

void Editor::Replace(Values receivers, Values values) {
  const ValueVector from = Copy(receivers);
  const ValueVector to = Copy(values);
  for (size_t at = 0; at < from.size(); ++at) {
    // A new `let` is never replaced itself, so replacements form no chains.
    replacements_.Set(from[at], Let(ShortName(module().name(from[at])), to[at]));
  }
}

ValueVector Editor::AddParams(BlockId block, Values models) {
  ValueVector values = Copy(models);
  for (ValueId& value : values) {
    const ValueId param = module().AddParam(block, module().type_of(value));
    value = Named(ShortName(module().name(value)), param);
  }
  return values;
}

ValueVector Editor::AddResults(InstId control, Values models) {
  ValueVector values = Copy(models);
  for (ValueId& value : values) {
    const ValueId result = module().AddResult(control, module().type_of(value));
    value = Named(ShortName(module().name(value)), result);
  }
  return values;
}

std::string_view Editor::ObstacleToRearranging(const LoopView& loop) const {
  if (HasFilter(loop.id())) return "a diagnostic filter stands on it";
  if (loop.results().size() + module().params(loop.continuing()).size() > kMaxJoinedValues) {
    return "its jumps have too many arguments";
  }
  if (module().dialect() == Dialect::kWgsl && NestsTooDeeply(module(), loop.id())) {
    return "the result could exceed WGSL's limit on nesting";
  }
  return {};
}

void Editor::Finish() {
  Module& m = module();
  m.SetPosition({});
  if (m.inst_bound() == first_new_id_) return;
  for (const FunctionId function : m.functions()) ReplaceUses(m, m[function].body, replacements_);
  RemoveDeadValues(m, first_new_id_);
  if (filters_.empty()) return;
  IdMap<InstId, uint8_t> present(m.inst_bound());
  present[InstId()] = 1;  // The owner of a filter on a function's body.
  ForEachInst(m, [&](InstId inst) { present[inst] = 1; });
  std::erase_if(m.scoped_filters(),
                [&](const ScopedFilter& scoped) { return !present[OwnerOf(m, scoped)]; });
}

}  // namespace loopguard::transform
