// What each function and loop may write, through callees and pointers, and so which write a read of
// a variable sees. All writes are indexed once by position, and each question is a binary search.
#pragma once

#include <cstdint>
#include <vector>

#include "loopguard/analysis.h"
#include "src/analysis/outline.h"
#include "src/analysis/place.h"

namespace loopguard::analysis {

enum class Storage : uint8_t {
  kTracked,   // Only this invocation writes it, and we see every write.
  kReadOnly,  // Nothing writes it while the shader runs.
  kShared,    // Each read may give a new value.
};

// Where the content of a place comes from.
struct Definition {
  enum class Kind : uint8_t {
    kWrite,   // `write`: a `var`, a store or a call.
    kJoin,    // The edges of the join in `block`.
    kHeader,  // The entry or the back edge of the loop whose body is `block`.
    kCaller,  // It is as it was on entry to the function whose body is `block`.
    kLost,    // The search ran out of budget.
  };

  Kind kind = Kind::kLost;
  InstId write = {};
  BlockId block = {};
};

class Effects {
 public:
  Effects(const Outline& outline, const AnalysisOptions& options);

  Storage StorageOf(ValueId pointer) const;
  // Whether we see every call of the function.
  bool KnowsCallers(FunctionId function) const;
  // Whether anything at all writes a private variable.
  bool IsEverWritten(ValueId private_variable) const;
  // Counting nested loops and callees.
  uint8_t behaviors(LoopId loop) const { return loop_behaviors_[loop]; }

  // What a read of a tracked place sees, just before `position` in `block`.
  Definition Reaching(const Place& place, BlockId block, Position position) const;

 private:
  // Private variables, and a function's parameters, share the bits of one word.
  struct Summary {
    uint64_t written_privates = 0;
    uint64_t written_params = 0;
    uint8_t behaviors = 0;
  };
  struct Root {
    uint8_t private_bit = 0;
    bool untracked = false;
  };
  // Roots that may be the same memory, or share a bit, have the same group.
  struct Write {
    uint64_t group_and_position;
    InstId inst;
  };

  std::vector<FunctionId> CalleesFirst() const;
  void Summarize(const std::vector<FunctionId>& callees_first);
  void UntrackStrayParams(const std::vector<FunctionId>& callees_first);
  void NoteWrite(ValueId root, InstId inst);
  void NotePrivateWrites(uint64_t bits, InstId inst);
  void Index(uint32_t group, InstId inst);
  uint32_t GroupOf(ValueId root) const;
  bool IsUntracked(ValueId root) const;
  bool MayWrite(InstId write, const Place& place) const;
  const Write* LastWrite(const Place& place, Position after, Position before, bool& lost) const;

  const Outline& outline_;
  const Module& module_;
  bool open_module_;
  uint64_t all_privates_ = 0;
  uint64_t ever_written_ = 0;
  IdMap<ValueId, Root> roots_;
  IdMap<FunctionId, Summary> summaries_;
  IdMap<LoopId, uint8_t> loop_behaviors_;
  std::vector<Write> writes_;
};

}  // namespace loopguard::analysis
