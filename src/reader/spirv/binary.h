// A binary cut into instructions, sections, functions and blocks, with each id's definition. This
// is the only code that sees words whose framing has not been checked.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "loopguard/source.h"
#include "src/spirv/context.h"

namespace loopguard::spirv {

// Places are offsets in words from the start of the file, so 0 names no instruction.
struct BasicBlock {
  uint32_t label = 0;
  uint32_t merge = 0;  // Its OpLoopMerge or OpSelectionMerge.
  uint32_t terminator = 0;
};

struct FunctionOutline {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::vector<BasicBlock> blocks = {};  // None if the function is imported.
  Words local_ids = {};
};

struct Definition {
  uint32_t offset = 0;
  uint32_t owner = 0;  // 1 + the index of the function in which it stands, or 0.
  uint32_t index = 0;  // Of a label among its function's blocks, or of a function.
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
  bool byte_swapped() const { return byte_swapped_; }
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
  const std::vector<FunctionOutline>& functions() const { return functions_; }

  // Defined ids are numbered from 1 without gaps, so that tables do not grow with the id bound.
  uint32_t SlotOf(uint32_t id) const { return id < slots_.size() ? slots_[id] : 0; }
  size_t slot_count() const { return definitions_.size(); }
  const Definition& operator[](uint32_t id) const { return definitions_[SlotOf(id)]; }
  // The opcode that defines `id`, or OpNop.
  uint32_t OpcodeOf(uint32_t id) const;
  // The id that `inst` defines, or 0. For an unknown opcode it is a guess.
  uint32_t ResultOf(Instruction inst) const;

 private:
  void ReadHeader(std::string_view bytes);
  void DefineIds();
  void GuessResult(Instruction inst, bool in_code);
  void Define(Instruction inst, uint32_t id, Definition definition);
  void FindSections();
  void FindFunctions();
  uint32_t OutlineFunction(uint32_t begin);
  void OutlineInstruction(Instruction inst, uint32_t previous, FunctionOutline& function);

  const Source& source_;
  absl::Status status_;
  Words words_;
  bool byte_swapped_ = false;
  std::array<uint32_t, kSectionCount + 1> starts_ = {};
  std::vector<uint32_t> slots_;
  std::vector<Definition> definitions_;
  std::vector<FunctionOutline> functions_;
};

constexpr bool IsLine(uint32_t opcode) { return opcode == SpvOpLine || opcode == SpvOpNoLine; }

}  // namespace loopguard::spirv
