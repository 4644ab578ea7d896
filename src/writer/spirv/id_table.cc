#include "src/writer/spirv/id_table.h"

#include <fmt/format.h>

#include "src/spirv/opcodes.h"
#include "src/support/labels.h"

namespace loopguard::spirv {
namespace {

// A longer name is cut, so that it fits in an instruction.
constexpr size_t kMaxNameBytes = 1024;

// Names are only labels, so values get no more of them past this.
constexpr size_t kMaxLabelWords = size_t{1} << 18;

// Many copies of a value with many decorations make a product, and this bounds it. It is as much as
// an input can hold.
constexpr size_t kMaxAnnotationWords = size_t{1} << 22;

bool AnnotatesOneId(uint32_t opcode) {
  return opcode == SpvOpName || opcode == SpvOpDecorate || opcode == SpvOpDecorateId ||
         opcode == SpvOpDecorateString;
}

}  // namespace

IdTable::IdTable(const Module& module, SpirvContext& context, Declarations& declarations)
    : module_(module), context_(context), declarations_(declarations), ids_(module.inst_bound()) {}

void IdTable::Release(const Excerpt& excerpt) {
  for (const uint32_t id : excerpt.local_ids) {
    heirs_.try_emplace(id);
    free_.insert(id);
  }
}

bool IdTable::Reserve(uint32_t id, ValueId value) {
  if (ids_[value] != 0 || !reserved_.insert(id).second) return false;
  ids_[value] = id;
  return true;
}

uint32_t IdTable::Define(ValueId value) {
  const uint32_t origin = module_.origin(value);
  uint32_t& id = ids_[value];
  if (id == 0) {
    const bool keep = origin != 0 && !reserved_.contains(origin) && free_.erase(origin) != 0;
    id = keep ? origin : context_.NewId();
  }
  if (origin == 0) {
    Name(id, module_.name(value));
  } else if (origin != kImpliedCast) {
    heirs_[origin].push_back({id, value});
  }
  return id;
}

uint32_t IdTable::Of(ValueId value) {
  const Op op = module_.op(value);
  if (op == Op::kConstant || op == Op::kUndef) return declarations_.Constant(value);
  return module_[value].block == Module::root() ? module_.origin(value) : ids_[value];
}

uint32_t IdTable::VariableFor(uint32_t origin) const {
  const auto found = heirs_.find(origin);
  if (found == heirs_.end()) return origin;
  if (found->second.empty()) return 0;
  const Heir& heir = found->second.back();
  const Inst& record = module_[heir.value];
  const bool is_argument = record.op == Op::kParam && !module_[record.block].parent;
  return record.op == Op::kVar || is_argument ? heir.id : 0;
}

void IdTable::Name(uint32_t id, std::string_view name) {
  if (name.empty() || names_.size() > kMaxLabelWords) return;
  Append(names_, SpvOpName, {id}, EncodeString(ShortName(name, kMaxNameBytes)));
}

void IdTable::MoveGroupDecoration(Instruction inst, Words& out) const {
  for (const uint32_t target : inst.From(2)) {
    if (out.size() > kMaxAnnotationWords) return;
    const auto found = heirs_.find(target);
    if (found == heirs_.end()) {
      Append(out, SpvOpGroupDecorate, {inst[1], target});
      continue;
    }
    for (const Heir& heir : found->second) Append(out, SpvOpGroupDecorate, {inst[1], heir.id});
  }
}

Words IdTable::Moved(const Words& section) const {
  Words out;
  out.reserve(section.size());
  for (const Instruction inst : Instructions(section)) {
    if (out.size() > kMaxAnnotationWords) break;
    const auto found = AnnotatesOneId(inst.opcode()) ? heirs_.find(inst[1]) : heirs_.end();
    if (inst.opcode() == SpvOpGroupDecorate) {
      MoveGroupDecoration(inst, out);
    } else if (found == heirs_.end()) {
      out.insert(out.end(), inst.words().begin(), inst.words().end());
    } else {
      // A pass withdraws a decoration by clearing its flag. To leave one out is always safe.
      const uint8_t flag = inst.opcode() == SpvOpDecorate ? FlagOf(inst[2]) : 0;
      for (const Heir& heir : found->second) {
        if ((module_[heir.value].flags & flag) != flag) continue;
        Append(out, inst.opcode(), {heir.id}, inst.From(2));
        if (out.size() > kMaxAnnotationWords) break;
      }
    }
  }
  return out;
}

absl::Status IdTable::MoveAnnotations() {
  for (const Section section : {kNames, kAnnotations}) {
    context_.sections[section] = Moved(context_.sections[section]);
    if (context_.sections[section].size() > kMaxAnnotationWords) {
      return absl::ResourceExhaustedError(
          fmt::format("the output's names or decorations would exceed the limit of {} words",
                      kMaxAnnotationWords));
    }
  }
  context_.sections[kNames].insert(context_.sections[kNames].end(), names_.begin(), names_.end());
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
