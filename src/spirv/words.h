// SPIR-V's binary form: instructions as runs of 32-bit words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "spirv/unified1/spirv.h"

namespace loopguard::spirv {

using Words = std::vector<uint32_t>;
using WordSpan = std::span<const uint32_t>;

inline constexpr uint32_t kHeaderWords = 5;
inline constexpr uint32_t kMaxInstructionWords = 0xffff;
inline constexpr uint32_t kMaxConstructDepth = 1023;  // SPIR-V's own limit.
// The specification's universal limit.
inline constexpr uint32_t kMaxIdBound = 0x3fffff;

constexpr uint32_t Version(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

constexpr uint32_t SwapBytes(uint32_t word) {
  return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

// A view of one instruction. Word 0 holds its opcode and its size.
class Instruction {
 public:
  explicit Instruction(const uint32_t* first) : first_(first) {}

  uint32_t opcode() const { return *first_ & SpvOpCodeMask; }
  uint32_t size() const { return *first_ >> SpvWordCountShift; }
  // A word past the end reads as 0, which is no id.
  uint32_t operator[](size_t at) const { return at < size() ? first_[at] : 0; }
  WordSpan words() const { return {first_, size()}; }
  WordSpan From(size_t at) const { return at < size() ? words().subspan(at) : WordSpan(); }
  Instruction next() const { return Instruction(first_ + size()); }

  // It is its own iterator.
  Instruction operator*() const { return *this; }
  void operator++() { *this = next(); }
  bool operator!=(const uint32_t* end) const { return first_ != end && size() != 0; }

 private:
  const uint32_t* first_;
};

// For a range-based `for` over words that hold whole instructions. It stops at one of size 0.
class Instructions {
 public:
  explicit Instructions(WordSpan words) : words_(words) {}
  Instruction begin() const { return Instruction(words_.data()); }
  const uint32_t* end() const { return words_.data() + words_.size(); }

 private:
  WordSpan words_;
};

// Appends an instruction with the operands `head` and then `tail`. One of more than
// kMaxInstructionWords gets the size 0, which the writer looks for and refuses.
void Append(Words& out, uint32_t opcode, std::initializer_list<uint32_t> head = {},
            WordSpan tail = {});

// A literal string, with its terminator and padding.
Words EncodeString(std::string_view text);
// A view of the literal string at the start of `words`.
std::string_view DecodeString(WordSpan words);

}  // namespace loopguard::spirv
