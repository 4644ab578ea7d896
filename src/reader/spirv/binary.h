// A binary cut into instructions, sections, functions and blocks, with each id's definition. This
// is the only code that sees words whose framing has not been checked.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "loopguard/source.h"
#include "src/reader/spirv/grammar.h"
#include "src/spirv/context.h"

namespace loopguard::spirv {

// An offset counts words from the start of the file, so 0 names no instruction.
struct BasicBlock {
  uint32_t label = 0;
  uint32_t merge = 0;  // Its OpLoopMerge or OpSelectionMerge.
  uint32_t terminator = 0;
};

struct FunctionOutline {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t first_block = 0;
  uint32_t block_count = 0;  // 0 if the function is imported.
  Words local_ids = {};
};

struct Definition {
  uint32_t offset = 0;
  uint32_t owner = 0;  // 1 + the index of the function in which it stands, or 0.
  uint32_t index = 0;  // Of the block in which it stands, among its function's.
  bool has_type = false;
  bool is_type = false;
};

class Binary {
 public:
  explicit Binary(const Source& source);

  // Reading goes on after an error for as long as that is simpler, and the first error stands.
  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  template <typename... Args>
  void Fail(Instruction at, fmt::format_string<const Args&...> format, const Args&... args) {
    if (ok()) FailAt(OffsetOf(at), fmt::vformat(format, fmt::make_format_args(args...)));
  }
  void FailAt(uint32_t offset, std::string_view message);

  WordSpan words() const { return words_; }
  Instruction At(uint32_t offset) const { return Instruction(&words_[offset]); }
  uint32_t OffsetOf(Instruction inst) const {
    return static_cast<uint32_t>(inst.words().data() - words_.data());
  }
  WordSpan Between(uint32_t begin, uint32_t end) const {
    return words().subspan(begin, end - begin);
  }
  WordSpan section(Section which) const { return Between(starts_[which], starts_[which + 1]); }
  uint32_t start(Section which) const { return starts_[which]; }
  uint32_t code_offset() const { return starts_[kSectionCount]; }
  // No instruction before this offset declares a type or a value.
  uint32_t first_global() const { return first_global_; }
  std::span<const FunctionOutline> functions() const { return functions_; }
  std::span<const BasicBlock> BlocksOf(const FunctionOutline& function) const {
    return std::span(blocks_).subspan(function.first_block, function.block_count);
  }

  // Defined ids are numbered from 1 without gaps, so that tables do not grow with the id bound.
  uint32_t SlotOf(uint32_t id) const { return id < slots_.size() ? slots_[id] : 0; }
  size_t slot_count() const { return definitions_.size(); }
  const Definition& InSlot(uint32_t slot) const { return definitions_[slot]; }
  const Definition& operator[](uint32_t id) const { return InSlot(SlotOf(id)); }
  // The opcode that defines `id`, or OpNop.
  uint32_t OpcodeOf(uint32_t id) const;
  // The definition that `inst` makes, or an empty one. For an unknown opcode it is a guess.
  const Definition& DefinedBy(Instruction inst) const;
  bool HasResult(Instruction inst) const { return DefinedBy(inst).offset != 0; }

  // Gives `context` the words, with an excerpt for each function and for what lies between them.
  // No instruction can be looked at afterwards.
  void MoveInto(SpirvContext& context);

 private:
  void ReadHeader(std::string_view bytes);
  void ReadSections();
  void ReadFunctions();
  uint32_t ReadFunction(uint32_t begin);
  bool IsNonSemantic(Instruction inst) const;
  bool Outline(Instruction inst, uint32_t previous, FunctionOutline& function);
  void GuessResult(Definition place);

  // Checks the size of the instruction at `place`, and defines its result there.
  bool Admit(const OpcodeInfo* info, Definition place);
  void FailSize(Instruction inst, uint32_t least);
  // Checks an id that is past `slots_`, or that is not free.
  bool MakeRoomFor(Instruction inst, uint32_t id);
  void Define(uint32_t id, Definition definition);
  // A wrong size or result id explains more than what seems out of place, so this first admits all
  // instructions from `rest` on. Returns false.
  bool FailLayout(uint32_t offset, uint32_t rest, std::string_view message);
  // `format` takes the name of its opcode.
  bool FailLayout(Instruction inst, fmt::format_string<std::string> format);

  const Source& source_;
  absl::Status status_;
  Words words_;
  bool byte_swapped_ = false;
  SectionStarts starts_ = {};
  uint32_t first_global_ = 0;
  std::vector<uint32_t> slots_;
  std::vector<Definition> definitions_;
  std::vector<Definition> unknown_;  // The offsets of the opcodes that the grammar lacks.
  std::vector<FunctionOutline> functions_;
  std::vector<BasicBlock> blocks_;
};

constexpr bool IsLine(uint32_t opcode) { return opcode == SpvOpLine || opcode == SpvOpNoLine; }

}  // namespace loopguard::spirv
