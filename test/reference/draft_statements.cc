#include <string>
#include <utility>

#include "test/reference/draft.h"

namespace loopguard::reference {
namespace {

constexpr uint32_t kMaxDepth = 5;

}  // namespace

Draft::Draft(Module& module, uint64_t seed, const Flavor& flavor)
    : module_(module),
      b_(module),
      random_(seed),
      flavor_(flavor),
      spirv_(flavor.dialect == Dialect::kSpirv),
      type_(IntType(flavor.bits, random_.Percent(42))) {}

void Draft::WriteProgram() {
  DeclareGlobals();
  DeclareExtras();
  for (uint32_t count = random_.Weighted({5, 3, 2}); count > 0; --count)
    Scoped([&] { WriteHelper(); });
  WriteMain();
}

void Draft::DeclareGlobals() {
  Types& types = module_.types();
  const TypeId pair = types.Array(type_, 2);
  record_ =
      types.AddStruct({"Record", {{"slots", pair}, {"at", type_}, {"lanes", VectorOf(type_, 2)}}});
  uint32_t binding = 0;
  const auto buffer = [&](std::string_view name, AddressSpace space, TypeId type, Access access) {
    return b_.Global(name, space, type, access, {.group = 0, .binding = binding++});
  };
  output_ = buffer("o", AddressSpace::kStorage, types.Array(kU32, 2), Access::kReadWrite);
  uniform_ = buffer("p", AddressSpace::kUniform, VectorOf(type_, 4), Access::kRead);
  scope_.tables = {
      {buffer("data", AddressSpace::kStorage, pair, Access::kReadWrite), {}, 2},
      {buffer("table", AddressSpace::kStorage, pair, Access::kRead), {}, 2, false, false},
      {uniform_, {}, 4, true, false}};
  override_ =
      b_.Override("k", type_, flavor_.portable || random_.Percent(50) ? Edge(type_) : ValueId());
  const ValueId cursor = b_.Global("cursor", AddressSpace::kPrivate, type_);
  if (random_.Percent(70)) module_.AddOperand(cursor, Edge(type_));
  AddSlots(cursor);
}

void Draft::WriteHelper() {
  const FunctionId helper = b_.StartFunction("helper" + std::to_string(helpers_.size()), type_);
  scope_.values.push_back(b_.Param("a", type_));
  if (random_.Percent(50)) scope_.values.push_back(b_.Param("b", type_));
  // Only SPIR-V lets two names reach the same memory.
  for (uint32_t count = random_.Weighted({4, 4, spirv_ ? 3U : 0U}); count > 0; --count) {
    const bool global = spirv_ && random_.Percent(30);
    const TypeId pointee = global || random_.Percent(75) ? type_ : record_;
    const AddressSpace space = global ? AddressSpace::kPrivate : AddressSpace::kFunction;
    AddSlots(b_.Param("q" + std::to_string(count), module_.types().Pointer(space, pointee)));
  }
  for (uint32_t count = length_ ? random_.Below(3) : 0; count > 0; --count) {
    const TypeId type = module_.type_of(random_.Of(scope_.buffers));
    scope_.buffers.push_back(b_.Param("buffer" + std::to_string(count), type));
  }
  loops_left_ = random_.Weighted({3, 4, 1});
  if (random_.Percent(50)) Assign();
  Statements(2);
  while (loops_left_ > 1) Loop();
  if (loops_left_ > 0) Loop(/*only_returns=*/random_.Percent(20));
  if (!b_.terminated() && !Stops(8)) Return();
  helpers_.push_back(helper);
}

void Draft::WriteMain() {
  const FunctionId main = b_.StartFunction("main", kVoid);
  const uint32_t size = flavor_.portable ? 1 : random_.Of({1, 4, 64, 128, 255, 256});
  const bool computes = !flavor_.extras.discards && !flavor_.extras.kills;
  module_.edit(main).stage = computes ? Stage::kCompute : Stage::kFragment;
  if (computes) module_.edit(main).workgroup_size = {b_.U32(size), b_.U32(1), b_.U32(1)};
  if (computes && !spirv_ && random_.Percent(12)) {
    scope_.values.push_back(
        b_.Param("lane", kU32, {.builtin = BuiltinValue::kLocalInvocationIndex}));
    const BuiltinValue builtin =
        random_.Of({BuiltinValue::kLocalInvocationId, BuiltinValue::kGlobalInvocationId,
                    BuiltinValue::kNumWorkgroups});
    const ValueId id = b_.Param("id", VectorOf(kU32, 3), {.builtin = builtin});
    scope_.values.push_back(b_.Part(id, {b_.U32(random_.Weighted({3, 1}))}));
  }
  loops_left_ = 1 + random_.Weighted({3, 4, 3, 1});
  for (const FunctionId helper : helpers_) {
    if (random_.Percent(70)) scope_.values.push_back(Call(helper));
  }
  while (loops_left_ > 0) {
    Statements(3);
    if (loops_left_ > 0) Loop();
  }
  for (uint32_t count = 0; count < 2; ++count) Trace(Leaf(type_));
  Trace(Load(scope_.slots.back()));
  Return();
}

void Draft::Scoped(const Action& action) {
  const size_t values = scope_.values.size();
  const size_t slots = scope_.slots.size();
  const size_t tables = scope_.tables.size();
  const size_t buffers = scope_.buffers.size();
  ++depth_;
  action();
  --depth_;
  scope_.values.resize(values);
  scope_.slots.resize(slots);
  scope_.tables.resize(tables);
  scope_.buffers.resize(buffers);
}

void Draft::Statements(uint32_t most) {
  for (uint32_t count = random_.Below(most + 1); count > 0; --count) Statement();
}

void Draft::Statement() {
  const uint32_t nest = depth_ < kMaxDepth ? 1 : 0;
  const uint32_t jumps = jumps_.loop || jumps_.may_return ? 14 : 0;
  const bool interrupts = flavor_.extras.discards || flavor_.extras.stops();
  const auto block = [&] {
    Statements(2);
    if (random_.Percent(15)) Jump();
  };
  switch (
      random_.Weighted({14, 12, 7, 10, jumps, 9 * nest, 3 * nest, loops_left_ > 0 ? 22 * nest : 0,
                        helpers_.empty() ? 0U : 8U, interrupts ? 25U : 0U})) {
    case 0: return Trace(Leaf(type_));
    case 1: return scope_.values.push_back(b_.Let("", Int(type_)));
    case 2: NewVariable(type_, Int(type_)); return;
    case 3: return Assign();
    case 4: return Fork(Condition(), [&] { Jump(); }, [] {});
    case 5: return Fork(Condition(), block, block);
    case 6: return Switch(block);
    case 7:
      return jumps_.may_return && random_.Percent(8)
                 ? Fork(
                       Condition(), [&] { Loop(/*only_returns=*/true); }, [] {})
                 : Loop();
    case 8: return scope_.values.push_back(Call(random_.Of(helpers_)));
    default: return Interrupt();
  }
}

// Puts the scalars of a variable in scope, and returns one of them.
Draft::Slot Draft::AddSlots(ValueId root) {
  const TypeId stored = module_.type_info(root).element;
  std::vector<Slot> slots;
  const auto add_table = [&](const Table& table) {
    scope_.tables.push_back(table);
    for (uint32_t at = 0; at < table.count; ++at) slots.push_back(ElementOf(table, b_.U32(at)));
  };
  if (stored == record_) {
    add_table({root, {b_.U32(0)}, 2});
    slots.push_back({type_, root, {b_.U32(1)}});
    add_table({root, {b_.U32(2)}, 2, true});
  } else if (IsScalar(stored)) {
    slots.push_back({stored, root});
  } else {
    add_table({root, {}, 2, IsVector(stored)});
  }
  std::swap(slots[random_.Below(slots.size())], slots.back());
  scope_.slots.insert(scope_.slots.end(), slots.begin(), slots.end());
  return slots.back();
}

Draft::Slot Draft::NewVariable(TypeId type, ValueId start) {
  if (module_.types()[type].kind != TypeKind::kInt) return {type, b_.Var("", start)};
  if (type != type_ || random_.Percent(72)) {
    return AddSlots(random_.Percent(95) ? b_.Var("", start) : b_.Var("", type));
  }
  const TypeId whole =
      random_.Of({record_, record_, VectorOf(type_, 2), module_.types().Array(type_, 2)});
  Slot slot = AddSlots(random_.Percent(75) ? b_.Var("", b_.Zero(whole)) : b_.Var("", whole));
  if (random_.Percent(92)) Store(slot, start);
  return slot;
}

void Draft::Trace(ValueId value) {
  const ValueId word = As(kU32, value);
  const ValueId hash = b_.Part(output_, {b_.U32(0)});
  const ValueId old = b_.Load(hash);
  b_.Store(hash, b_.Add(b_.Mul(old, b_.U32(31)), word));
}

void Draft::Assign() {
  const Table table =
      scope_.tables.rbegin()[random_.Below(1 + random_.Below(scope_.tables.size()))];
  const Slot slot = table.writable && random_.Percent(40) ? ElementOf(table, Index(table))
                                                          : random_.Of(scope_.slots);
  const TypeId whole = module_.type_info(slot.root).element;
  switch (random_.Weighted({5, 4, 1})) {
    case 0: return Store(slot, Int(slot.type, 1));
    case 1: {
      const Op op = random_.Of({Op::kAdd, Op::kAdd, Op::kSub, Op::kAnd, Op::kOr});
      return Store(slot, Apply(op, {Load(slot), Number(slot.type, 1 + random_.Below(3))}));
    }
    default: b_.Store(slot.root, b_.Zero(whole));
  }
}

ValueId Draft::Call(FunctionId helper) {
  const Values declared = module_.params(module_[helper].body);
  std::vector<ValueId> arguments(declared.begin(), declared.end());
  for (ValueId& argument : arguments) {
    const TypeId type = module_.type_of(argument);
    if (IsScalar(type)) {
      Scoped([&] { argument = random_.Percent(50) ? Edge(type) : Int(type, 1); });
      continue;
    }
    argument = {};
    for (const ValueId buffer : scope_.buffers) {
      if (module_.type_of(buffer) == type && (!argument || random_.Percent(50))) argument = buffer;
    }
    for (const Slot& slot : scope_.slots) {
      if (module_.type_of(slot.root) == type && (!argument || random_.Percent(70)))
        argument = slot.root;
    }
    if (type == module_.types().Pointer(AddressSpace::kFunction, type_) && random_.Percent(20)) {
      // An element, which may be out of range.
      const Table slots = {AddSlots(b_.Var("", b_.Zero(record_))).root, {b_.U32(0)}, 2};
      argument = b_.Part(slots.root, ElementOf(slots, Index(slots)).path);
    }
    if (!argument) argument = b_.Var("", b_.Zero(module_.types()[type].element));
  }
  return b_.Call(helper, arguments);
}

// An `if` whose arms may change the loop's parameters.
void Draft::Fork(ValueId condition, const Action& then, const Action& otherwise) {
  const bool negate = random_.Percent(20);
  const IfView branch = b_.If(negate ? Apply(Op::kNot, {condition}) : condition);
  const std::vector<ValueId> before = jumps_.params;
  std::vector<std::pair<BlockId, std::vector<ValueId>>> open;
  for (const BlockId block : branch.blocks()) {
    jumps_.params = before;
    b_.In(block, [&] {
      Scoped((block == branch.true_block()) != negate ? then : otherwise);
      if (!b_.terminated()) open.emplace_back(block, jumps_.params);
    });
  }
  jumps_.params = before;
  bool changed = false;
  for (const auto& [block, params] : open) changed = changed || params != before;
  for (const auto& arm : open)
    b_.In(arm.first, [&] { b_.Exit(branch, changed ? arm.second : ValueList()); });
  if (!changed) return;
  for (ValueId& value : jumps_.params)
    value = module_.AddResult(branch.id(), module_.type_of(value));
}

void Draft::Switch(const Action& in_one_case) {
  const TypeId type = flavor_.bits == 32 || spirv_ ? type_ : kU32;
  const uint32_t count = 2 + random_.Below(2);
  const SwitchView choice = b_.Switch(Leaf(type), count);
  const uint64_t first = module_.bits(Edge(type));
  const uint32_t chosen = random_.Below(count);
  const uint32_t otherwise = random_.Below(count);
  const bool may_exit = std::exchange(jumps_.may_exit, jumps_.may_exit && spirv_);
  const std::vector<ValueId> params = jumps_.params;
  const bool yields = random_.Percent(30);
  for (uint32_t at = 0; at < count; ++at) {
    std::vector<ValueId> selectors = {at == otherwise ? ValueId() : Number(type, first + at)};
    if (random_.Percent(25)) selectors.push_back(Number(type, first + count + at));
    module_.SetSelectors(choice.blocks()[at], selectors);
    b_.In(choice.blocks()[at], [&] {
      Scoped([&] {
        at == chosen ? in_one_case() : Statements(1);
        if (!b_.terminated()) yields ? b_.Exit(choice, {Leaf(type_)}) : b_.Exit(choice);
      });
    });
    jumps_.params = params;
  }
  jumps_.may_exit = may_exit;
  if (yields) scope_.values.push_back(module_.AddResult(choice.id(), type_));
}

void Draft::Return() {
  const TypeId type = module_[module_[b_.block()].function].return_type;
  type == kVoid ? b_.Return() : b_.Return(Int(type, 1));
}

// Leaves the innermost loop if anything can.
void Draft::Leave() {
  if (Stops(15)) return;
  if (jumps_.may_exit && (!jumps_.may_return || random_.Percent(85))) {
    b_.Exit(*jumps_.loop, jumps_.params);
  } else if (jumps_.may_return && spirv_ && random_.Percent(20)) {
    Kill();
  } else if (jumps_.may_return) {
    Return();
  }
}

void Draft::Jump() {
  if (!jumps_.loop || random_.Percent(50)) return Leave();
  if (const Action step = jumps_.step; step && random_.Percent(75)) step();
  b_.Continue(*jumps_.loop, jumps_.params);
}

}  // namespace loopguard::reference
