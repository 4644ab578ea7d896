// A program while it is being generated. Each draft_*.cc implements one group of methods.
//
// Calls that draw or emit are never arguments of one call, so a seed means the same program under
// every compiler. Braced lists are evaluated in order.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "loopguard/ir/builder.h"
#include "src/spirv/carried.h"
#include "test/reference/generator.h"
#include "test/reference/random.h"

namespace loopguard::reference {

class Draft {
 public:
  Draft(Module& module, uint64_t seed, const Flavor& flavor);
  void WriteProgram();

 private:
  using Action = std::function<void()>;
  using Maker = std::function<ValueId()>;

  // Holds a scalar or a vector: in memory, or else in a parameter of the innermost loop.
  struct Slot {
    TypeId type = {};
    ValueId root = {};
    std::vector<ValueId> path = {};
    ValueId lane = {};
    uint32_t param = 0;  // If there is no root.
  };
  // An array or a vector of the main type, to index at run time.
  struct Table {
    ValueId root = {};
    std::vector<ValueId> path = {};
    uint32_t count = 0;
    bool is_vector = false;
    bool writable = true;
  };
  struct Scope {
    std::vector<ValueId> values;
    std::vector<Slot> slots;  // Integers that any statement may read or write.
    std::vector<Table> tables;
    std::vector<ValueId> buffers;  // Pointers to runtime-sized arrays, or structs that end in one.
  };
  // Where a jump may go from here.
  struct Jumps {
    std::optional<LoopView> loop;
    std::vector<ValueId> params;  // The loop's parameters, as they are now.
    bool uses_params = false;
    bool may_exit = false;
    bool may_return = true;
    Action step = {};
  };
  // The part of a loop that decides whether it ends.
  struct Recipe {
    Maker stay;
    Action step;
  };

  // --- Values.
  ValueId Number(TypeId type, uint64_t bits) { return module_.Int(type, bits); }
  ValueId Edge(TypeId type);
  ValueId Real(TypeId type);
  ValueId Apply(Op op, std::vector<ValueId> operands);
  ValueId AtRunTime(ValueId value);
  ValueId As(TypeId type, ValueId value);
  TypeId OtherType(TypeId type);
  ValueId Leaf(TypeId type);
  ValueId Int(TypeId type, uint32_t depth = 2);
  ValueId Compound(TypeId type, uint32_t depth);
  ValueId ThroughComposite(TypeId type, uint32_t depth);
  ValueId ShiftCount(TypeId type);
  ValueId Comparison(Op op, ValueId lhs, ValueId rhs);
  Op AnyComparison();
  ValueId Condition();
  ValueId Junction(bool both, ValueId first, const Maker& second);
  ValueId Index(const Table& table);
  Slot ElementOf(const Table& table, ValueId index);
  ValueId Load(const Slot& slot);
  void Store(const Slot& slot, ValueId value);

  // --- Statements.
  void DeclareGlobals();
  void WriteHelper();
  void WriteMain();
  void Scoped(const Action& action);
  void Statements(uint32_t most);
  void Statement();
  Slot NewVariable(TypeId type, ValueId start);
  Slot AddSlots(ValueId root);
  void Trace(ValueId value);
  void Assign();
  ValueId Call(FunctionId helper);
  void Fork(ValueId condition, const Action& then, const Action& otherwise);
  void Switch(const Action& in_one_case);
  void Return();
  void Leave();
  void Jump();

  // --- Loops.
  void Loop(bool only_returns = false);
  void Body(const LoopView& loop, const Recipe& recipe, bool only_returns);
  void ExitUnless(const Maker& stay);
  Maker Disguise(const Maker& stay);
  Slot NewCounter(TypeId type, ValueId start);
  Maker Operand(TypeId type, const Maker& make);
  Maker Stride(TypeId type);
  Maker Test(const Slot& counter, Op usual, const Maker& bound);
  Action Update(const Slot& counter, Op op, const Maker& amount);
  Recipe AnyRecipe();
  Recipe Counting(TypeId type);
  Recipe Geometric(TypeId type);
  Recipe Closing(TypeId type);
  Recipe Bisecting(TypeId type);
  Recipe Merging(TypeId type);
  Recipe Remainders(TypeId type);
  Recipe Odometer(TypeId type);
  Recipe Borrowing();
  Recipe Floating();
  Recipe Lanewise(TypeId type);
  Recipe Wild(TypeId type);

  // --- Loops that end by a relation between values.
  ValueId Near(TypeId type, uint64_t usual);
  ValueId Halved(ValueId value);
  void InnerLoop(const Maker& stay, const Action& body);
  Recipe Related(TypeId type);
  Recipe Halving(TypeId type);
  Recipe Mipmapping(TypeId type);
  Recipe Trailing(TypeId type);
  Recipe Scanning(TypeId type);
  Recipe Circling(TypeId type);
  Recipe Nesting(TypeId type);
  Recipe Iterating();
  Recipe Bounded(TypeId type);
  Recipe Optional(TypeId type);
  Recipe Relaxed();
  void DeclareIterator();

  // --- Extras.
  void DeclareExtras();
  bool HasExtraValues() const;
  ValueId ExtraValue();
  ValueId RuntimeArray(ValueId pointer);
  ValueId Length();
  ValueId Carry(spirv::Carried& carried, Op op, TypeId type);
  ValueId Doubtful();
  ValueId DoubtfulVariable();
  ValueId Unset();
  ValueId Unmodelled();
  ValueId Shuffled();
  bool Stops(uint32_t chance);
  void Kill();
  void Interrupt();
  Recipe Trapping(TypeId type);
  void Trap();

  Module& module_;
  Builder b_;
  Random random_;
  Flavor flavor_;
  bool spirv_;
  TypeId type_;    // The type of most integers.
  TypeId record_;  // A struct of an array, a scalar and a vector.
  ValueId output_;
  ValueId uniform_;
  ValueId override_;
  std::vector<FunctionId> helpers_;
  // Functions that are small enough for the analysis to see through.
  FunctionId length_;  // Of its argument.
  FunctionId peek_;    // Returns what its argument points to.
  FunctionId poke_;    // Stores its second argument through its first.
  // Moves what its first argument points to towards its second, and gives 0 if it could not.
  FunctionId iterator_;
  Scope scope_;
  Jumps jumps_;
  uint32_t depth_ = 0;
  uint32_t loops_left_ = 0;
};

}  // namespace loopguard::reference
