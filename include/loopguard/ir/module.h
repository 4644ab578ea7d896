// A shader in structured SSA form. docs/ir.md describes the IR; this is its storage.
//
// Adding to a module may move its tables. Hold ids: a reference or span lasts until the next
// change.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "loopguard/ir/attributes.h"
#include "loopguard/ir/id.h"
#include "loopguard/ir/op.h"
#include "loopguard/ir/side_tables.h"
#include "loopguard/ir/type.h"

namespace loopguard {

using Values = std::span<const ValueId>;

// Whose rules give the operations their meaning.
enum class Dialect : uint8_t {
  // Division and shifts are total, and variables start at zero. `exit_if` leaves the innermost
  // control instruction, and `exit_loop` crosses no `switch`.
  kWgsl,
  // Division by zero, over-wide shifts, a signed remainder of negative operands, a clamp with
  // crossed bounds and variables without an initializer give any value, and read-only storage may
  // alias writable storage. A jump may cross any `if`, and a loop's jumps any `switch` too.
  kSpirv,
};

enum InstFlags : uint8_t {
  // SPIR-V decorations that weaken what an instruction computes, or what a variable holds.
  kNoSignedWrap = 1 << 0,
  kNoUnsignedWrap = 1 << 1,
  kRelaxedPrecision = 1 << 2,
  kWeakened = kNoSignedWrap | kNoUnsignedWrap | kRelaxedPrecision,
  // What the author of a WGSL function left for pipeline creation to evaluate, as in `size / 2`, or
  // to check, as in `x / size`. These do not change what the instruction computes.
  kOverrideExpression = 1 << 3,
  kCheckedEarly = 1 << 4,
  // A carried instruction that makes no undefined value: if its operands, and the memory that they
  // point to, are the same at each use, then so is what it gives and what it writes.
  kDefined = 1 << 5,
};

// One instruction or other value. Read its operands through the module.
struct Inst {
  static constexpr uint32_t kInlineOperands = 2;

  Op op = Op::kNone;
  uint8_t inline_count = 0;  // The number of operands, or more than kInlineOperands if pooled.
  uint8_t flags = 0;
  TypeId type = {};  // kVoid if it yields nothing, as for a control instruction.
  BlockId block = {};
  InstId prev = {};
  InstId next = {};
  uint32_t aux = 0;  // See ops.inc.
  // The operands; or their offset and count in the pool; or a scalar constant's bits; or a
  // parameter's or result's index.
  std::array<ValueId, kInlineOperands> slots = {};
};
static_assert(sizeof(Inst) == 32 && std::is_trivially_copyable_v<Inst>);

// A run of values in the module's pool.
struct PoolList {
  uint32_t offset = 0;
  uint32_t count = 0;
};

// Every block but the root ends in a terminator, even one that IR text leaves out.
struct Block {
  InstId first = {};
  InstId last = {};
  InstId parent = {};        // None for the root block and a function's body.
  FunctionId function = {};  // None for the root block.
  PoolList list = {};        // Its parameters, or a case's selectors.
};

struct Function {
  std::string name;
  TypeId return_type = kVoid;
  BlockId body = {};  // Its parameters are the function's.
  Stage stage = Stage::kNone;
  bool must_use = false;
  bool exported = false;  // It may have callers that we do not see.
  // Constants or values of the root block. A compute entry point has all three sizes.
  std::array<ValueId, 3> workgroup_size = {};
  ValueId subgroup_size = {};
  Attributes return_attributes = {};
  std::vector<DiagnosticFilter> filters = {};
  uint32_t spirv_id = 0;
  uint32_t revision = 0;  // Grows with each change to the function's instructions.
  // Attributes that we do not know, such as `@mesh(out)`. They name the stage if it is kOther.
  std::vector<UnknownName> unknown_attributes = {};
};

// The `enable`, `requires` and `diagnostic` directives.
struct Directives {
  std::vector<std::string> enables;
  std::vector<std::string> requirements;
  std::vector<DiagnosticFilter> filters;
};

// A diagnostic filter on one block, or else on a whole control instruction. A filtered compound
// statement is the true block of an `if true` whose false block is `unreachable`.
struct ScopedFilter {
  InstId control = {};
  BlockId block = {};
  DiagnosticFilter filter = {};
};

// The lanes that a swizzle picks, as its `aux` holds them.
struct Lanes {
  uint32_t operator[](uint32_t at) const { return (packed >> (2 * at)) & 3; }
  void Set(uint32_t at, uint32_t lane) { packed = (packed & ~(3U << (2 * at))) | lane << (2 * at); }
  uint32_t packed = 0;
};

// What a SPIR-V module holds besides the IR. Only its reader and writer look inside.
struct SpirvContext;

class Module {
 public:
  explicit Module(Dialect dialect = Dialect::kWgsl) : Module(dialect, 0) {}
  // The same and then Reserve, with half the allocations.
  Module(Dialect dialect, size_t insts);

  Dialect dialect() const { return dialect_; }
  void set_dialect(Dialect dialect) { dialect_ = dialect; }
  Types& types() { return types_; }
  const Types& types() const { return types_; }
  Directives& directives() { return directives_; }
  const Directives& directives() const { return directives_; }
  std::vector<ScopedFilter>& scoped_filters() { return scoped_filters_; }
  const std::vector<ScopedFilter>& scoped_filters() const { return scoped_filters_; }
  const SpirvContext* spirv() const { return spirv_.get(); }
  void set_spirv(std::shared_ptr<const SpirvContext> context) { spirv_ = std::move(context); }

  // --- Records. Each bound is one more than the largest id, and so the size of an IdMap.

  const Inst& operator[](InstId inst) const { return insts_[inst]; }
  const Block& operator[](BlockId block) const { return blocks_[block]; }
  const Function& operator[](FunctionId function) const { return functions_[function]; }
  Function& edit(FunctionId function) { return functions_[function]; }
  uint32_t inst_bound() const { return insts_.size(); }
  uint32_t block_bound() const { return blocks_.size(); }
  uint32_t function_bound() const { return functions_.size(); }
  IdRange<FunctionId> functions() const { return {1, functions_.size()}; }
  // Module-scope variables, overrides and override expressions. It has no terminator.
  static constexpr BlockId root() { return BlockId(1); }

  Op op(InstId inst) const { return insts_[inst].op; }
  TypeId type_of(ValueId value) const { return insts_[value].type; }
  const Type& type_info(ValueId value) const { return types_[type_of(value)]; }
  Values operands(InstId inst) const {
    const Inst& record = insts_[inst];
    if (record.inline_count <= Inst::kInlineOperands) {
      return {record.slots.data(), record.inline_count};
    }
    return View({record.slots[0].index, record.slots[1].index});
  }

  IdRange<BlockId> blocks(InstId control) const {
    const Control& record = controls_[insts_[control].aux];
    return {record.first_block.index, record.first_block.index + record.block_count};
  }
  Values results(InstId control) const { return View(controls_[insts_[control].aux].results); }
  // A switch's blocks have selectors, of which `default` is the id none. Others have parameters.
  Values params(BlockId block) const {
    return IsCase(block) ? Values() : View(blocks_[block].list);
  }
  Values selectors(BlockId block) const { return View(blocks_[block].list); }
  // Which of its block's parameters, or of its control instruction's results, this is.
  uint32_t index_of(ValueId value) const { return insts_[value].slots[0].index; }
  // The block in which a value is defined; none for a constant or `undef`.
  BlockId DefiningBlock(ValueId value) const {
    const Inst& record = insts_[value];
    return record.op == Op::kResult ? insts_[InstId(record.aux)].block : record.block;
  }
  // Of an operation that is kNamed.
  const UnknownName& unknown_name(InstId inst) const {
    return types_[UnknownNameId(insts_[inst].aux)];
  }
  // The control instruction whose block holds `inst`, or none.
  InstId Parent(InstId inst) const { return blocks_[insts_[inst].block].parent; }

  // --- Constants. They are interned, so equal constants have equal ids.

  bool IsConstant(ValueId value) const { return op(value) == Op::kConstant; }
  // A bool or an integer, from the low bits of `bits`.
  ValueId Int(TypeId type, uint64_t bits);
  // A float. The caller has rounded `value` to the type.
  ValueId Float(TypeId type, double value);
  ValueId Bool(bool value) { return Int(kBool, value ? 1 : 0); }
  ValueId I32(int32_t value) { return Int(kI32, static_cast<uint32_t>(value)); }
  ValueId U32(uint32_t value) { return Int(kU32, value); }
  ValueId F32(float value) { return Float(kF32, value); }
  // Takes one constant per part, or one for all parts. Equal parts are stored once.
  ValueId Composite(TypeId type, Values parts);
  ValueId Splat(TypeId type, ValueId part) { return Composite(type, {&part, 1}); }
  // The zero of a constructible type, at a cost that does not depend on its element counts.
  ValueId Zero(TypeId type);
  ValueId Undef(TypeId type);

  // A bool's or integer's bits, zero-extended.
  uint64_t bits(ValueId constant) const { return std::bit_cast<uint64_t>(insts_[constant].slots); }
  // An integer's value: sign-extended if its type is signed.
  int64_t int_value(ValueId constant) const;
  double float_value(ValueId constant) const { return std::bit_cast<double>(bits(constant)); }
  ValueId part(ValueId composite, uint32_t index) const {
    const Values parts = operands(composite);
    return parts[parts.size() == 1 ? 0 : index];
  }

  // --- Making and changing code. Builder is the pleasant way to do most of this.

  FunctionId AddFunction(std::string_view name, TypeId return_type);
  // Makes an instruction that is in no block yet.
  InstId NewInst(Op op, TypeId type, Values operands, uint32_t aux = 0);
  // NewInst and then Insert at the end of `block`, in one step.
  InstId AppendInst(BlockId block, Op op, TypeId type, Values operands, uint32_t aux = 0);
  // Makes a control instruction with that many empty blocks, for use in `function`.
  InstId NewControl(Op op, Values operands, uint32_t block_count, FunctionId function);
  ValueId AddParam(BlockId block, TypeId type);
  ValueId AddResult(InstId control, TypeId type);
  // Replace a list with some of its own members, or with those taken from another such list.
  void SetParams(BlockId block, Values params);
  void SetResults(InstId control, Values results);
  void SetSelectors(BlockId block, Values selectors);

  // Puts an instruction that is in no block before `before`, or at the end if that is none.
  void Insert(BlockId block, InstId before, InstId inst);
  // Takes an instruction, with any blocks it owns, out of its block. It may be inserted again.
  void Remove(InstId inst);
  void SetOperand(InstId inst, uint32_t index, ValueId value);
  void SetOperands(InstId inst, Values operands);
  void AddOperand(InstId inst, ValueId value);
  void SetType(ValueId value, TypeId type) { Change(value).type = type; }
  void SetFlags(InstId inst, uint8_t flags) { Change(inst).flags = flags; }
  // Turns an instruction into another in place, so that its users stay. Neither is a control.
  void Replace(InstId inst, Op op, Values operands, uint32_t aux = 0);

  // Grows whenever a loop is inserted, removed or moved. An analysis checks it on each query.
  uint32_t loop_revision() const { return loop_revision_; }

  // --- Side tables.

  // A value's name, or empty. Names need not be unique: writers make them so.
  std::string_view name(ValueId value) const { return names_.Get(value); }
  void SetName(ValueId value, std::string_view name) { names_.Set(value, name); }
  // Calls `visit(value, name)` for each value that has a name, in the order of their ids.
  template <typename Visit>
  void ForEachName(const Visit& visit) const {
    names_.ForEach(visit);
  }
  // Of a variable, an override or a parameter.
  const Attributes& attributes(ValueId value) const { return attributes_[insts_[value].aux]; }
  void SetAttributes(ValueId value, const Attributes& attributes);

  SourcePosition position(InstId inst) const { return positions_.Get(inst); }
  // Every instruction made from now on has this position.
  void SetPosition(SourcePosition position) { positions_.SetFrom(InstId(inst_bound()), position); }

  // Stores the words of a carried SPIR-V instruction, and returns the `aux` that names them.
  uint32_t AddWords(std::span<const uint32_t> words);
  std::span<const uint32_t> words(uint32_t aux) const {
    return {words_.data() + aux + 1, words_[aux]};
  }
  // A number of the front end's own, such as a SPIR-V id or a node of its IR; 0 by default.
  // A pass that copies an instruction copies this too.
  uint32_t origin(InstId inst) const { return origins_.Get(inst); }
  void SetOrigin(InstId inst, uint32_t origin) {
    if (!origins_.contains(inst)) GrowOrigins(inst);
    origins_[inst] = origin;
  }

  // Makes room for about this many records: instructions, constants, parameters and results.
  void Reserve(size_t insts);
  // Gives back the memory that only adding to the module needs: the tables' spare room, and the
  // indexes that intern constants and types, which the next new one makes again.
  void ShrinkToFit();
  // The heap memory that the module holds, side tables included, but not its SpirvContext, which
  // copies share.
  size_t bytes() const;

 private:
  friend struct ModuleInternals;  // The validator checks the tables before it trusts them.

  struct Control {
    BlockId first_block = {};
    uint32_t block_count = 0;
    PoolList results = {};
  };

  Values View(PoolList list) const { return {pool_.data() + list.offset, list.count}; }
  bool IsCase(BlockId block) const { return op(blocks_[block].parent) == Op::kSwitch; }
  PoolList Pool(Values values);
  PoolList Append(PoolList list, ValueId value);
  void StoreOperands(Inst& record, Values operands);
  void Touch(BlockId block) { ++functions_[blocks_[block].function].revision; }
  Inst& Change(InstId inst) {
    Touch(DefiningBlock(inst));
    return insts_[inst];
  }
  ValueId InternLeaf(Op op, TypeId type, uint64_t bits);
  void IndexConstants();
  void GrowOrigins(InstId inst);

  Dialect dialect_;
  uint32_t loop_revision_ = 0;
  Types types_;
  IdMap<InstId, Inst> insts_;
  IdMap<BlockId, Block> blocks_;
  IdMap<FunctionId, Function> functions_;
  std::vector<Control> controls_;
  std::vector<ValueId> pool_;
  InternTable<ValueId> constants_;  // Empty after ShrinkToFit, until it is needed.
  IdMap<TypeId, ValueId> zeros_;
  NameTable names_;
  std::vector<Attributes> attributes_;
  PositionTable positions_;
  std::vector<uint32_t> words_;
  IdMap<InstId, uint32_t> origins_;
  Directives directives_;
  std::vector<ScopedFilter> scoped_filters_;
  std::shared_ptr<const SpirvContext> spirv_;
};

[[gnu::always_inline]] inline void Module::StoreOperands(Inst& record, Values operands) {
  if (operands.size() <= Inst::kInlineOperands) {
    record.inline_count = static_cast<uint8_t>(operands.size());
    record.slots = {operands.empty() ? ValueId() : operands[0],
                    operands.size() == 2 ? operands[1] : ValueId()};
  } else {
    const PoolList list = Pool(operands);
    record.inline_count = Inst::kInlineOperands + 1;
    record.slots = {ValueId(list.offset), ValueId(list.count)};
  }
}

// Inline, since a front end spends much of its time here and mostly knows the number of operands.
[[gnu::always_inline]] inline InstId Module::AppendInst(BlockId block, Op op, TypeId type,
                                                        Values operands, uint32_t aux) {
  Block& owner = blocks_[block];
  Inst record = {.op = op, .type = type, .block = block, .prev = owner.last, .aux = aux};
  StoreOperands(record, operands);
  const InstId inst(insts_.size());
  (owner.last ? insts_[owner.last].next : owner.first) = inst;
  owner.last = inst;
  ++functions_[owner.function].revision;
  insts_.Add(record);
  return inst;
}

}  // namespace loopguard
