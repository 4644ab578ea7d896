// SPIR-V's undefined values, which may differ at each use, as may all that is computed from them.
// Such a cell has two readings, and each step works on both. So `undefined & 3` stays below 4, and
// yet may fail a test that it has just met. A branch takes the reading that the adversary likes.
#include <algorithm>
#include <bit>

#include "test/reference/interpreter.h"

namespace loopguard::reference {

void Interpreter::SetReadings(uint32_t cell, uint64_t first, uint64_t second) {
  cells_[cell] = first;
  doubts_[cell] = first ^ second;
}

void Interpreter::Undefine(uint32_t cell, Adversary& adversary) {
  const Scalar type = code_.cell_types[cell];
  const uint64_t first = adversary.Any(type, 0);
  const uint64_t second = adversary.Any(type, 0);
  SetReadings(cell, first, second != first ? second : (first + 1) & type.mask());
}

// Makes either reading the one that ordinary steps see.
void Interpreter::Settle(uint32_t cell, Adversary& adversary) {
  if (doubts_[cell] == 0) return;
  if (!first_stop_) steered_by_undefined_ = true;
  const uint64_t second = SecondReading(cell);
  if ((adversary.Pick(2, 0) == 1) == (second > cells_[cell])) cells_[cell] = second;
}

void Interpreter::LoadBothReadings(const Step& step, Adversary& adversary) {
  Load(step, adversary);
  const auto first = std::bit_cast<Pointer>(cells_[step.in[0]]);
  const auto second = std::bit_cast<Pointer>(SecondReading(step.in[0]));
  const Region& region = code_.regions[first.region];
  // What is read from there is any value, but just one, unless this invocation stored a doubt.
  const bool open = region.shared || first.stray != 0 || second.stray != 0;
  for (uint32_t at = 0; at < step.in[1]; ++at) {
    const uint32_t out = step.out + at;
    const bool unset = region.undefined && cells_[first.cell + at] == kUnset;
    if (unset || (open && doubts_[first.cell + at] != 0)) {
      Undefine(out, adversary);
    } else {
      const uint64_t other = SecondReading(second.cell + at) & code_.cell_types[out].mask();
      SetReadings(out, cells_[out], open ? cells_[out] : other);
    }
  }
}

bool Interpreter::RunOnBothReadings(const Step& step, Adversary& adversary) {
  const auto& in = step.in;
  if (step.code < Code::kCopy) {
    if (std::all_of(in.begin(), in.end(), [&](uint32_t cell) { return doubts_[cell] == 0; })) {
      doubts_[step.out] = 0;
      return false;
    }
    // Each operand is a use of its own, so `x - x` need not be zero.
    Operands first = {cells_[in[0]], cells_[in[1]], cells_[in[2]], cells_[in[3]]};
    Operands second = {};
    for (size_t at = 0; at < in.size(); ++at) second[at] = SecondReading(in[at]);
    if (adversary.Pick(2, 0) == 1) std::swap(first[0], second[0]);
    const uint64_t result = Evaluate(step.operation, first, adversary);
    SetReadings(step.out, result, Evaluate(step.operation, second, adversary));
    return true;
  }
  switch (step.code) {
    case Code::kCopy:
    case Code::kCopyMany: std::copy_n(&doubts_[in[0]], in[1], &doubts_[step.out]); return false;
    case Code::kChoose: doubts_[step.out] = 0; return false;
    case Code::kZero: std::fill_n(doubts_.data() + step.out, in[1], 0); return false;
    case Code::kUndefine: Undefine(step.out, adversary); return true;
    case Code::kIndex:
      if (!first_stop_) steered_by_undefined_ |= doubts_[in[1]] != 0;
      SetReadings(step.out, Indexed(step, cells_[in[0]], cells_[in[1]]),
                  Indexed(step, SecondReading(in[0]), SecondReading(in[1])));
      return true;
    case Code::kLoad: LoadBothReadings(step, adversary); return true;
    case Code::kStore: {
      Settle(step.out, adversary);
      const uint32_t first = Store(step, adversary);
      for (uint32_t at = 0; at < in[1]; ++at) {
        doubts_[first + at] = doubts_[in[0] + at] & code_.cell_types[first + at].mask();
      }
      return true;
    }
    case Code::kObserve:
      if (doubts_[in[0]] != 0) observer_(ValueId(step.out), SecondReading(in[0]));
      return false;
    case Code::kSettle:
    case Code::kJumpUnless: Settle(in[0], adversary); return false;
    default: return false;
  }
}

}  // namespace loopguard::reference
