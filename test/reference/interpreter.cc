#include "test/reference/interpreter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace loopguard::reference {
namespace {

// A cycle of trips is also a cycle of every fourth trip, and looking less often is cheaper.
constexpr uint64_t kTripsPerLook = 4;
constexpr uint64_t kCallsPerTrip = 64;

}  // namespace

Interpreter::Interpreter(Bytecode code)
    : code_(std::move(code)), cells_(code_.initial_cells), loops_(code_.loops.size()) {
  for (uint32_t at = 0; at < code_.loops.size(); ++at) number_.Set(code_.loops[at].inst, at);
}

std::span<uint64_t> Interpreter::storage(ValueId global) {
  const std::span<uint64_t> all = View(code_.storage[global]);
  if (all.empty() || code_.region_of.Get(global) == 0) return all;
  const Region& region = code_.regions[code_.region_of[global]];
  return all.first(all.size() - (size_t{max_length() - region.length} * region.stride));
}

void Interpreter::SetLength(ValueId buffer, uint32_t length) {
  LOOPGUARD_CHECK(length >= 1 && length <= max_length());
  code_.regions[code_.region_of[buffer]].length = length;
}

Ending Interpreter::Run(FunctionId function, Adversary& adversary, uint64_t budget) {
  for (LoopState& loop : loops_) {
    loop.record = {};
    loop.active = false;
  }
  callers_.clear();
  discarded_ = false;
  steered_by_undefined_ = false;
  first_stop_ = {};
  std::fill_n(cells_.begin(), code_.own_end, 0);
  doubts_.assign(code_.has_undefined && adversary.hostile() ? cells_.size() : 0, 0);
  Execute(0, adversary, 0);
  return Execute(code_.functions[function].entry, adversary, budget);
}

uint64_t Interpreter::Indexed(const Step& step, uint64_t base, uint64_t index) const {
  auto pointer = std::bit_cast<Pointer>(base);
  const uint32_t count = step.in[2] != 0 ? step.in[2] : code_.regions[pointer.region].length;
  const bool stray = index >= count || code_.cell_types[step.in[1]].Number(index) < 0;
  pointer.stray |= stray ? 1 : 0;
  pointer.cell += (stray ? count - 1 : index) * step.in[3];
  return std::bit_cast<uint64_t>(pointer);
}

void Interpreter::Load(const Step& step, Adversary& adversary) {
  const auto from = std::bit_cast<Pointer>(cells_[step.in[0]]);
  const Region& region = code_.regions[from.region];
  const bool open = from.stray != 0 || (region.shared && adversary.hostile());
  for (uint32_t at = 0; at < step.in[1]; ++at) {
    const uint64_t held = cells_[from.cell + at];
    const bool unset = region.undefined && held == kUnset;
    const Scalar type = code_.cell_types[step.out + at];
    cells_[step.out + at] = open || unset ? adversary.Any(type, unset ? 0 : held) : held;
  }
}

uint32_t Interpreter::Store(const Step& step, Adversary& adversary) {
  const auto to = std::bit_cast<Pointer>(cells_[step.out]);
  const uint32_t count = step.in[1];
  uint32_t first = to.cell;
  if (to.stray != 0) {
    const Cells root = code_.regions[to.region].cells;
    first = root.first + adversary.Pick(root.count - count + 1, first - root.first);
  }
  for (uint32_t at = 0; at < count; ++at) {
    cells_[first + at] = cells_[step.in[0] + at] & code_.cell_types[first + at].mask();
  }
  return first;
}

// The invocation may end here, or at any later step. Such a run is the start of the one that goes
// on, so it is enough to note which loops it would have left.
void Interpreter::Discard() {
  discarded_ = true;
  for (LoopState& loop : loops_) {
    loop.record.ended_though_predicted_not_to |= loop.active && Prediction(loop) == false;
  }
}

// Brent's method. The state is the variables and the body's parameters, since all other values are
// either fixed while the loop runs or made anew in each trip. Shared memory is no part of it when
// each load of it is chosen.
bool Interpreter::Repeats(uint32_t number, bool hostile) {
  LoopState& loop = loops_[number];
  const Cells variables = {0, hostile ? code_.own_end : code_.shared_end};
  const Cells params = code_.loops[number].params;
  const auto doubts = [&](Cells cells) {
    return doubts_.empty() ? std::span<uint64_t>()
                           : std::span(doubts_).subspan(cells.first, cells.count);
  };
  const std::span<uint64_t> state[] = {View(params), View(variables), doubts(params),
                                       doubts(variables)};
  const uint64_t* before = loop.snapshot.data();
  const auto is_as_before = [&](std::span<uint64_t> part) {
    return std::equal(part.begin(), part.end(), std::exchange(before, before + part.size()));
  };
  if (loop.trips > kTripsPerLook && std::ranges::all_of(state, is_as_before)) return true;
  if (std::has_single_bit(loop.trips)) {
    loop.snapshot.clear();
    for (const auto part : state)
      loop.snapshot.insert(loop.snapshot.end(), part.begin(), part.end());
  }
  return false;
}

std::optional<bool> Interpreter::Prediction(const LoopState& loop) const {
  return loop.prediction == 0 ? std::nullopt : std::optional(cells_[loop.prediction] != 0);
}

void Interpreter::Finish(LoopState& loop) {
  if (!loop.active) return;
  loop.record.fewest_trips = std::min(loop.record.fewest_trips, loop.trips);
  loop.record.ended_though_predicted_not_to |= Prediction(loop) == false;
  loop.active = false;
}

Ending Interpreter::Execute(uint32_t entry, Adversary& adversary, uint64_t budget) {
  uint64_t* const cell = cells_.data();
  const Step* const steps = code_.steps.data();
  const bool has_doubts = !doubts_.empty();
  uint64_t calls_left = kCallsPerTrip * (budget + 1);
  for (const Step* next = steps + entry;;) {
    const Step& step = *next++;
    if (has_doubts && RunOnBothReadings(step, adversary)) continue;
    const auto in = [&](size_t at) { return cell[step.in[at]]; };
    const Scalar& type = step.operation.type;
    switch (step.code) {
      case Code::kEvaluate:
        cell[step.out] = Evaluate(step.operation, {in(0), in(1), in(2), in(3)}, adversary);
        break;
      case Code::kAdd: cell[step.out] = (in(0) + in(1)) & type.mask(); break;
      case Code::kSub: cell[step.out] = (in(0) - in(1)) & type.mask(); break;
      case Code::kAnd: cell[step.out] = in(0) & in(1); break;
      case Code::kOr: cell[step.out] = in(0) | in(1); break;
      case Code::kEqual: cell[step.out] = in(0) == in(1); break;
      case Code::kLess:
        cell[step.out] = (in(0) ^ type.sign_bit()) < (in(1) ^ type.sign_bit());
        break;
      case Code::kCopy: cell[step.out] = in(0); break;
      case Code::kCopyMany: std::copy_n(cell + step.in[0], step.in[1], cell + step.out); break;
      case Code::kChoose:
      case Code::kUndefine: cell[step.out] = adversary.Any(code_.cell_types[step.out], 0); break;
      case Code::kZeroAgain:
        if (adversary.hostile() && adversary.Pick(2, 0) == 1) break;
        [[fallthrough]];
      case Code::kZero: std::fill_n(cell + step.out, step.in[1], 0); break;
      case Code::kIndex: cell[step.out] = Indexed(step, in(0), in(1)); break;
      case Code::kLength:
        cell[step.out] = code_.regions[std::bit_cast<Pointer>(in(0)).region].length;
        break;
      case Code::kLoad: Load(step, adversary); break;
      case Code::kStore: Store(step, adversary); break;
      case Code::kObserve: observer_(ValueId(step.out), in(0)); break;
      case Code::kSettle: break;
      case Code::kDiscard: Discard(); break;
      case Code::kStop: {
        if (!first_stop_) first_stop_ = InstId(step.out);
        if (const uint32_t way = adversary.hostile() ? adversary.Pick(3, 0) : 0; way != 0) {
          next += way - 1;
          break;
        }
        for (LoopState& loop : loops_) Finish(loop);
        return step.in[0] != 0 ? Ending::kTerminated : Ending::kUnreachable;
      }
      case Code::kJump: next = steps + step.out; break;
      case Code::kJumpUnless:
        if (in(0) == 0) next = steps + step.out;
        break;
      case Code::kJumpIfEqual:
        if (in(0) == in(1)) next = steps + step.out;
        break;
      case Code::kCall:
        if (calls_left-- == 0) return Ending::kOutOfTrips;
        callers_.push_back(next);
        next = steps + step.out;
        break;
      case Code::kReturn:
        if (callers_.empty()) return Ending::kReturned;
        next = callers_.back();
        callers_.pop_back();
        break;
      case Code::kEnterLoop: {
        LoopState& loop = loops_[step.out];
        ++loop.record.entries;
        loop.trips = 0;
        // A prediction is put to the test only if the loop is left to run.
        loop.patience = loop.guarded ? adversary.Patience(loop.prediction != 0) : UINT64_MAX;
        break;
      }
      case Code::kTopOfBody: {
        LoopState& loop = loops_[step.out];
        loop.active = true;  // Not before: an initializer may end the invocation.
        const bool repeats = loop.trips != 0 && loop.trips % kTripsPerLook == 0 &&
                             Repeats(step.out, adversary.hostile());
        if (repeats) {
          loop.record.repeated = true;
          loop.record.repeated_though_predicted_to_end |= Prediction(loop) == true;
          if (!loop.guarded || !adversary.hostile()) return Ending::kRepeats;
        }
        if (repeats || loop.trips >= loop.patience) {
          loop.active = false;
          next = steps + code_.loops[step.out].guard_exit;
        }
        break;
      }
      case Code::kTrip: {
        LoopState& loop = loops_[step.out];
        loop.record.most_trips = std::max(loop.record.most_trips, ++loop.trips);
        if (budget-- == 0) return Ending::kOutOfTrips;
        break;
      }
      case Code::kLeaveLoop: Finish(loops_[step.out]); break;
      case Code::kAbandonLoop: loops_[step.out].active = false; break;
    }
  }
}

}  // namespace loopguard::reference
