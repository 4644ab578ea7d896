// What each function and loop may write, through callees and pointers, and so which write a read of
// a variable sees. A variable's writes are sorted when it is first read, and each question is a
// binary search.
#pragma once

#include <cstdint>
#include <span>

#include "loopguard/analysis.h"
#include "src/analysis/premises/budget.h"
#include "src/analysis/structure/outline.h"
#include "src/analysis/structure/place.h"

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
    kPhi,     // The entry or the back edge of the loop whose body is `block`.
    kCaller,  // It is as it was on entry to the function whose body is `block`.
    kLost,    // The search ran out of budget.
  };

  Kind kind = Kind::kLost;
  InstId write = {};
  BlockId block = {};
};

class Effects {
 public:
  Effects(const Outline& outline, const Guarantees& guarantees, Arena& arena, Budget& budget);

  Storage StorageOf(ValueId pointer) const;
  // Whether we see every call of the function.
  bool KnowsCallers(FunctionId function) const;
  // Whether anything at all writes a private variable.
  bool IsEverWritten(ValueId private_variable) const;
  // Whether a call of the function may write a variable that its caller can read.
  bool WritesVariables(FunctionId function) const {
    return (summaries_[function].written_privates | summaries_[function].written_params) != 0;
  }
  uint8_t behaviors(FunctionId function) const { return summaries_[function].behaviors; }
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
  struct Write {
    Position position;
    InstId inst;
  };
  // Roots that may be the same memory, or share a bit, have the same group.
  using GroupId = Id<struct GroupTag>;
  struct Group {
    // Its writes, but for the stores into a local variable, which the outline has.
    LinkId latest = {};
    uint32_t count = 0;
    const Write* sorted = nullptr;  // All its writes, once they are asked for.
  };

  uint32_t CountPrivateBits() const;
  std::span<const FunctionId> CalleesFirst();
  void Summarize(std::span<const FunctionId> callees_first);
  void UntrackStrayParams(std::span<const FunctionId> callees_first);
  void NoteStores(ValueId root);
  void NoteWrite(ValueId root, InstId inst);
  void NotePrivateWrites(uint64_t bits, InstId inst);
  void Index(GroupId group, InstId inst);
  GroupId GroupOf(ValueId root) const;
  GroupId GroupOfBit(uint32_t bit) const { return GroupId(outline_.root_bound() + bit); }
  uint32_t BitOf(ValueId variable) const { return roots_[outline_.RootOf(variable)].private_bit; }
  bool IsUntracked(ValueId root) const;
  bool MayBeWrittenUnseen(ValueId root, BlockId block) const;
  bool MayWrite(InstId write, const Place& place) const;
  std::span<const Write> WritesTo(ValueId root) const;
  const Write* LastWrite(std::span<const Write> writes, const Place& place, Position after,
                         Position before, bool& lost) const;

  const Outline& outline_;
  const Module& module_;
  Arena& arena_;
  Budget& budget_;
  const Guarantees& guarantees_;
  uint64_t all_privates_ = 0;
  uint64_t ever_written_ = 0;
  Table<RootId, Root> roots_;
  Table<FunctionId, Summary> summaries_;
  Table<LoopId, uint8_t> loop_behaviors_;
  Table<LinkId, Link> links_;
  mutable Table<GroupId, Group> groups_;
};

}  // namespace loopguard::analysis
