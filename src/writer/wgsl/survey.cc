#include "src/writer/wgsl/survey.h"

#include <algorithm>
#include <span>
#include <utility>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/wgsl/early_operands.h"
#include "src/writer/wgsl/legalize.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {
namespace {

// Whether a store is `store p, (op (load p), operand)`.
bool IsUpdate(const Module& module, const MemoryView& store) {
  const Rank rank = OperatorOf(module.op(store.stored())).rank;
  if (!IsBinary(rank) || rank == Rank::kComparison) return false;
  const auto load = As<MemoryView>(module, BinaryView(module, store.stored()).lhs());
  return load && load->pointer() == store.pointer() && load->lane() == store.lane() &&
         module[load->id()].block == module[store.id()].block;
}

// What the survey does with an instruction, besides counting its operands.
enum class Concern : uint8_t {
  kNone,
  kEvaluated,  // WGSL evaluates it early if it can.
  kPath,       // It takes a part of a value or of memory.
  kStore,
  kControl,
  kChecked,  // WGSL checks some operands early if it can.
  kSuspect,
};

constexpr auto kConcerns = TableOfOps([](Op op) {
  if (op == Op::kAccess || op == Op::kLoadLane) return Concern::kPath;
  if (op == Op::kStore || op == Op::kStoreLane) return Concern::kStore;
  if (Has(op, kControl)) return Concern::kControl;
  if (ChecksEarly(op)) return Concern::kChecked;
  if (op == Op::kAll || HasNoSpelling(op)) return Concern::kSuspect;
  return Has(op, kConst) ? Concern::kEvaluated : Concern::kNone;
});

class Surveyor {
 public:
  explicit Surveyor(const Module& module) : module_(module) {
    survey_.notes = NoteTable(module.inst_bound());
    survey_.blocks.reserve(module.block_bound());
    survey_.suspects.reserve(module.inst_bound() / 32);
    survey_.controls.reserve(module.block_bound() / 2);
  }

  Survey Run() && {
    ForEachInst(module_, Module::root(), [&](InstId inst) {
      if (module_.op(inst) != Op::kVar) MarkEarly(inst);
      CountUses(inst, Module::root());
    });
    VisitFunctions();
    module_.ForEachName([&](ValueId value, std::string_view) { NotesOf(value).user = {}; });
    FindAggregates();
    return std::move(survey_);
  }

 private:
  Notes& NotesOf(InstId inst) { return survey_.notes[inst]; }
  bool IsEarly(ValueId value) const {
    return IsLiteral(module_, value) || survey_.notes[value].Is(Notes::kEarly);
  }
  [[gnu::noinline]] void Suspect(InstId inst) { survey_.suspects.push_back(inst); }

  void FindAggregates() {
    const std::span<const Inst> records(&module_[ValueId()], module_.inst_bound());
    const auto is_large_constant = [](const Inst& record) {
      return record.op == Op::kConstant && !IsScalarOrVector(record.type);
    };
    for (auto at = records.begin();
         (at = std::find_if(at, records.end(), is_large_constant)) != records.end(); ++at) {
      const ValueId value(at - records.begin());
      if (NotesOf(value).uses != 0 && IsAggregate(module_.type_info(value))) {
        survey_.aggregates.push_back(value);
      }
    }
  }

  [[gnu::noinline]] void MarkEarly(InstId inst) {
    NotesOf(inst).flags |= Notes::kEarly;
    if (!Has(module_.op(inst), kControl)) return;
    for (const ValueId result : module_.results(inst)) NotesOf(result).flags |= Notes::kEarly;
  }

  [[gnu::always_inline]] void CountUses(InstId user, BlockId block) {
    ForEachOperandOrNone(module_, user, [&](ValueId operand) {
      Notes& notes = NotesOf(operand);
      ++notes.uses;
      notes.user = block;
    });
  }

  // Level by level, and so each value before its uses.
  [[gnu::noinline]] void VisitFunctions() {
    std::vector<BlockId>& blocks = survey_.blocks;
    for (const FunctionId function : module_.functions()) blocks.push_back(module_[function].body);
    for (size_t at = 0;; ++survey_.depth) {
      for (const size_t end = blocks.size(); at < end; ++at) VisitBlock(blocks[at]);
      if (at == blocks.size()) return;
    }
  }

  [[gnu::always_inline]] void VisitBlock(BlockId block) {
    for (InstId inst = module_[block].first; inst;) {
      const Inst& record = module_[inst];
      CountUses(inst, block);
      const Concern concern = kConcerns[record.op];
      if (concern == Concern::kEvaluated) {
        const Values operands = module_.operands(inst);
        if (operands.empty() || (IsEarly(operands[0]) && IsEarly(operands.back()))) Suspect(inst);
      } else if (concern != Concern::kNone) {
        if (Examine(concern, inst, module_.operands(inst))) Suspect(inst);
      }
      if ((record.flags & kOverrideExpression) != 0) MarkEarly(inst);
      inst = record.next;
    }
  }

  // Returns whether `inst` is a suspect.
  [[gnu::always_inline]] bool Examine(Concern concern, InstId inst, Values operands) {
    switch (concern) {
      case Concern::kPath: return !IsPlainPath(operands[0], operands.subspan(1));
      case Concern::kStore:
        NoteUpdate(MemoryView(module_, inst));
        return operands.size() == 3 && !IsPlainPath(operands[0], operands.subspan(1, 1));
      case Concern::kControl:
        survey_.controls.push_back(inst);
        for (const BlockId block : module_.blocks(inst)) survey_.blocks.push_back(block);
        return false;
      case Concern::kChecked:
        return std::any_of(operands.begin(), operands.end(),
                           [&](ValueId operand) { return IsEarly(operand); });
      default: return true;
    }
  }

  void NoteUpdate(const MemoryView& store) {
    if (!IsUpdate(module_, store)) return;
    NotesOf(store.id()).flags |= Notes::kUpdate;
    // The target is written once, for the load.
    --NotesOf(store.pointer()).uses;
    if (store.lane()) --NotesOf(store.lane()).uses;
  }

  // Whether a path starts from a run-time value, and each early index is a constant in range.
  bool IsPlainPath(ValueId base, Values indices) const {
    if (IsEarly(base)) return false;
    const Types& types = module_.types();
    TypeId type = module_.type_of(base);
    if (types[type].kind == TypeKind::kPointer) type = types[type].element;
    for (const ValueId index : indices) {
      const Type& whole = types[type];
      if (whole.kind == TypeKind::kStruct) {
        type = types.structure(type).members[module_.bits(index)].type;
        continue;
      }
      if (IsEarly(index) && (!module_.IsConstant(index) ||
                             module_.bits(index) >= std::min<uint32_t>(whole.count, INT32_MAX))) {
        return false;
      }
      type = whole.element;
    }
    return true;
  }

  const Module& module_;
  Survey survey_;
};

}  // namespace

Survey SurveyModule(const Module& module) { return Surveyor(module).Run(); }

}  // namespace loopguard::wgsl_writer
