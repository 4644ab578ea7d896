// Runs one invocation of a shader, and watches its loops.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "test/reference/adversary.h"
#include "test/reference/bytecode.h"

namespace loopguard::reference {

enum class Ending : uint8_t {
  kReturned,
  kTerminated,  // By a kill.
  kUnreachable,
  // A loop came back to a state that it had been in. The adversary can make the same choices
  // again, so this proves that the loop can run forever.
  kRepeats,
  kOutOfTrips,
};

// What one loop did in one run. A trip is an entry to the continuing block.
struct LoopRecord {
  uint64_t entries = 0;
  uint64_t most_trips = 0;             // In one entry, finished or not.
  uint64_t fewest_trips = UINT64_MAX;  // In one entry that finished, with no guard's help.
  bool repeated = false;
  bool repeated_though_predicted_to_end = false;
  bool ended_though_predicted_not_to = false;  // Or came to a `discard`, which may end it.
};

class Interpreter {
 public:
  explicit Interpreter(Bytecode code);

  // A module-scope variable or an override, one scalar a cell, for the caller to
  // fill and read. Runs leave buffers as the shader wrote them.
  std::span<uint64_t> storage(ValueId global);
  // Binds that many elements of the runtime-sized array, if any, that a buffer ends in.
  void SetLength(ValueId buffer, uint32_t length);
  uint32_t max_length() const { return code_.runtime_array_length; }
  std::span<uint64_t> arguments(FunctionId function) {
    return View(code_.functions[function].params);
  }
  std::span<uint64_t> result(FunctionId function) { return View(code_.functions[function].result); }
  Scalar TypeOf(const uint64_t& cell) const { return code_.cell_types[&cell - cells_.data()]; }

  // Lets a hostile adversary leave this loop at the top of its body, with zero results, as the
  // guard that hardening adds would.
  void Guard(InstId loop) { loops_[number_[loop]].guarded = true; }
  // Says that the loop ends exactly when `ends`, a bool made before its first trip, is true.
  void Predict(InstId loop, ValueId ends) {
    loops_[number_[loop]].prediction = code_.first_cell[ends];
  }
  // Needs BytecodeOptions::observe.
  void Observe(std::function<void(ValueId, uint64_t)> observer) { observer_ = std::move(observer); }

  // Runs the root block and then `function`. `budget` limits the trips of all loops together, and
  // in proportion the calls, which bounds the steps.
  Ending Run(FunctionId function, Adversary& adversary, uint64_t budget);

  // From the last run.
  const LoopRecord& record(InstId loop) const { return loops_[number_[loop]].record; }
  bool discarded() const { return discarded_; }
  // The first kill or `unreachable` that it came to, or none.
  InstId first_stop() const { return first_stop_; }
  // Whether, before that, an undefined value decided a branch or was an index.
  bool steered_by_undefined() const { return steered_by_undefined_; }

 private:
  struct LoopState {
    LoopRecord record;
    bool guarded = false;
    bool active = false;
    uint32_t prediction = 0;  // Its cell, or 0.
    uint64_t trips = 0;
    uint64_t patience = 0;
    std::vector<uint64_t> snapshot;
  };

  std::span<uint64_t> View(Cells cells) { return {cells_.data() + cells.first, cells.count}; }
  Ending Execute(uint32_t entry, Adversary& adversary, uint64_t budget);
  uint64_t Indexed(const Step& step, uint64_t base, uint64_t index) const;
  void Load(const Step& step, Adversary& adversary);
  // Returns the first cell that it wrote.
  uint32_t Store(const Step& step, Adversary& adversary);

  void Discard();
  bool Repeats(uint32_t number, bool hostile);
  std::optional<bool> Prediction(const LoopState& loop) const;
  void Finish(LoopState& loop);

  // --- undefined.cc.
  uint64_t SecondReading(uint32_t cell) const { return cells_[cell] ^ doubts_[cell]; }
  void SetReadings(uint32_t cell, uint64_t first, uint64_t second);
  void Undefine(uint32_t cell, Adversary& adversary);
  void Settle(uint32_t cell, Adversary& adversary);
  void LoadBothReadings(const Step& step, Adversary& adversary);
  // Does what the step does to `doubts_`. Returns whether it has done the rest too.
  bool RunOnBothReadings(const Step& step, Adversary& adversary);

  Bytecode code_;
  std::vector<uint64_t> cells_;
  // The bits in which each cell's second reading differs. Empty in a run that follows only one.
  std::vector<uint64_t> doubts_;
  std::vector<LoopState> loops_;
  IdMap<InstId, uint32_t> number_;
  std::vector<const Step*> callers_;
  std::function<void(ValueId, uint64_t)> observer_;
  bool discarded_ = false;
  bool steered_by_undefined_ = false;
  InstId first_stop_;
};

}  // namespace loopguard::reference
