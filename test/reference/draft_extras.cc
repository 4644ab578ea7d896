// What generator.h calls extras. A program without any draws no random number here.
#include <array>
#include <utility>

#include "src/reader/spirv/defined.h"
#include "test/reference/draft.h"

namespace loopguard::reference {

using spirv::Carried;

void Draft::DeclareExtras() {
  Types& types = module_.types();
  if (flavor_.extras.lengths) {
    const TypeId unsized = types.Array(type_, 0);
    const TypeId headed = types.AddStruct({"Headed", {{"head", type_}, {"tail", unsized}}});
    uint32_t binding = 4;
    for (const auto& [name, type] :
         {std::pair{"left", unsized}, {"right", unsized}, {"headed", headed}}) {
      scope_.buffers.push_back(b_.Global(name, AddressSpace::kStorage, type, Access::kReadWrite,
                                         {.group = 0, .binding = binding++}));
    }
    length_ = b_.StartFunction("length_of", kU32);
    b_.Return(b_.Apply(Op::kArrayLength, {b_.Param("buffer", module_.type_of(scope_.buffers[0]))}));
  }
  if (flavor_.extras.shuffles) module_.directives().enables.emplace_back("subgroups");
  if (flavor_.extras.undefined) {
    const TypeId pointer = types.Pointer(AddressSpace::kFunction, type_);
    peek_ = b_.StartFunction("peek", type_);
    b_.Return(b_.Load(b_.Param("from", pointer)));
    poke_ = b_.StartFunction("poke", kVoid);
    const ValueId to = b_.Param("to", pointer);
    b_.Store(to, b_.Param("value", type_));
    b_.Return();
  }
  if (random_.Percent(15)) DeclareIterator();
}

// --- Values.

bool Draft::HasExtraValues() const {
  const Extras& has = flavor_.extras;
  return has.lengths || has.undefined || has.unset || has.unmodelled || has.shuffles;
}

// An integer of any type.
ValueId Draft::ExtraValue() {
  const Extras& has = flavor_.extras;
  constexpr std::array kSources = {&Draft::Length, &Draft::Doubtful, &Draft::Unset,
                                   &Draft::Unmodelled, &Draft::Shuffled};
  const auto source = kSources[random_.Weighted(
      {has.lengths, has.undefined, has.unset, has.unmodelled, has.shuffles})];
  const ValueId first = (this->*source)();
  if (random_.Percent(65)) return first;
  // Two values, or two uses of one, must not be taken for the same unless they are.
  const ValueId second = random_.Percent(50) ? first : (this->*source)();
  const TypeId type = module_.type_of(first);
  const ValueId other = As(type, second);
  if (random_.Percent(50)) return Apply(random_.Of({Op::kSub, Op::kXor}), {first, other});
  const ValueId limit = Number(type, 2 + random_.Below(3));
  return b_.Select(limit, other, b_.Less(first, limit));
}

ValueId Draft::RuntimeArray(ValueId pointer) {
  const bool is_struct =
      module_.types()[module_.type_info(pointer).element].kind == TypeKind::kStruct;
  const ValueId array = is_struct ? b_.Part(pointer, {b_.U32(1)}) : pointer;
  return random_.Percent(10) ? b_.Let("", array) : array;
}

ValueId Draft::Length() {
  const ValueId array = RuntimeArray(random_.Of(scope_.buffers));
  switch (random_.Weighted({6, 3, 1})) {
    case 0: return b_.Call(length_, {array});
    case 1: return b_.Apply(Op::kArrayLength, {array});
    default: return b_.Load(b_.Part(array, {b_.U32(random_.Below(3))}));
  }
}

// The SPIR-V reader's own lists say whether it is `@defined`, which puts them to the test too.
ValueId Draft::Carry(Carried& carried, Op op, TypeId type) {
  const spirv::CarriedView inst(module_, carried.Emit(b_, op, type));
  if (spirv::KeepsMemoryDefined(inst.opcode()) ||
      spirv::KeepsValuesDefined(inst.opcode(), inst.arguments())) {
    module_.SetFlags(inst.id(), kDefined);
  }
  return inst.id();
}

// A value that came by one of the routes of an undefined one, and mostly is one.
ValueId Draft::Doubtful() {
  const TypeId pair = VectorOf(type_, 2);
  const auto source = [&] { return random_.Percent(80) ? module_.Undef(type_) : Edge(type_); };
  const auto global = [&](uint32_t opcode, TypeId type) {
    ValueId value;
    b_.In(Module::root(), [&] { value = Carried(opcode).Emit(b_, Op::kSpirvPure, type); });
    if (random_.Percent(20)) module_.SetFlags(value, kDefined);
    return value;
  };
  switch (random_.Weighted({3, 1, 3, 1, 2, 1, 2, 2, 3})) {
    case 0: {
      const ValueId whole =
          global(random_.Of<uint32_t>(
                     {SpvOpConstantComposite, SpvOpConstantComposite, SpvOpSpecConstantComposite}),
                 pair);
      return b_.Part(whole, {b_.U32(random_.Below(2))});
    }
    case 1: return global(SpvOpSpecConstantOp, type_);
    case 2: {
      const ValueId from = module_.Splat(pair, Edge(type_));
      Carried shuffle(SpvOpVectorShuffle);
      shuffle.Value(from).Value(from).Word(random_.Percent(80) ? UINT32_MAX : 2).Word(1);
      const ValueId whole = Carry(shuffle, Op::kSpirvPure, pair);
      return b_.Part(whole, {b_.U32(random_.Weighted({5, 1}))});
    }
    case 3: return Carry(Carried(SpvOpBitReverse).Value(source()), Op::kSpirvPure, type_);
    case 4: {
      const Slot shared = ElementOf(scope_.tables[0], b_.U32(random_.Below(2)));
      Store(shared, source());
      return Load(shared);
    }
    case 5: return b_.Part(b_.Construct(pair, {source(), Edge(type_)}), {b_.U32(0)});
    case 6: return b_.Call(peek_, {DoubtfulVariable()});
    case 7:
      return Carry(
          Carried(SpvOpLoad).Value(DoubtfulVariable()).Word(SpvMemoryAccessNontemporalMask),
          Op::kSpirvEffect, type_);
    default: return b_.Load(DoubtfulVariable());
  }
}

ValueId Draft::DoubtfulVariable() {
  const uint32_t route = random_.Weighted({3, 5, 1, 1});
  if (route == 0) return b_.Var("", type_);
  const ValueId variable = b_.Var("", Edge(type_));
  if (route == 1) {
    const ValueId from = DoubtfulVariable();
    Carry(Carried(SpvOpCopyMemory).Value(variable).Value(from), Op::kSpirvEffect, kVoid);
  }
  if (route == 2) b_.Call(poke_, {variable, Doubtful()});
  return variable;
}

// Zero in WGSL, but what the last trip stored if a driver does not zero the variable again.
ValueId Draft::Unset() {
  const bool is_part = random_.Percent(25);
  const ValueId variable = b_.Var("", is_part ? record_ : type_);
  const Slot slot = {type_, variable, is_part ? std::vector{b_.U32(1)} : std::vector<ValueId>()};
  const ValueId value = Load(slot);
  Store(slot, Edge(type_));
  return value;
}

ValueId Draft::Unmodelled() {
  const ValueId value = AtRunTime(Leaf(type_));
  switch (random_.Weighted({3, 1, 1})) {
    case 0: return Apply(Op::kReverseBits, {value});
    case 1: {
      const ValueId offset = b_.U32(random_.Below(4));
      return Apply(Op::kInsertBits, {value, Edge(type_), offset, b_.U32(random_.Below(5))});
    }
    default: {
      const ValueId pair = b_.Construct(VectorOf(type_, 2), {value, Edge(type_)});
      return Apply(Op::kDot, {pair, pair});
    }
  }
}

ValueId Draft::Shuffled() {
  const ValueId lane = b_.LoadLane(uniform_, b_.U32(random_.Below(4)));
  return b_.Apply(Op::kSubgroupShuffle, {AtRunTime(Leaf(kU32)), As(kU32, lane)});
}

// --- Ways out that are no exits.

void Draft::Kill() {
  spirv_ ? Carried(SpvOpKill).Emit(b_, Op::kTerminate, kVoid) : b_.Emit(Op::kTerminate, kVoid);
}

// Perhaps ends the block with a kill or an `unreachable`.
bool Draft::Stops(uint32_t chance) {
  const Extras& has = flavor_.extras;
  if (!has.stops() || !random_.Percent(chance)) return false;
  if (random_.Weighted({has.kills, has.unreachables}) == 0) {
    Kill();
  } else {
    b_.Unreachable();
  }
  return true;
}

void Draft::Interrupt() {
  const Action interrupt = [&] {
    if (!Stops(flavor_.extras.discards ? 50 : 100)) b_.Emit(Op::kDiscard, kVoid);
  };
  random_.Percent(85) ? Fork(Condition(), interrupt, [] {}) : Switch(interrupt);
}

// --- Facts of the back edge.

// A loop whose start, step or bound is an input, and whose trips get past their step only if that
// input has one value. A run with another value may still leave at the loop's own test.
Draft::Recipe Draft::Trapping(TypeId type) {
  const ValueId any = As(type, b_.LoadLane(uniform_, b_.U32(random_.Below(4))));
  const ValueId input = Apply(Op::kAnd, {any, Number(type, random_.Of({1, 3, 7}))});
  const ValueId only = Number(type, 1 + random_.Weighted({3, 1, 1}));
  const TypeId counted = random_.Percent(50) ? kF32 : type;
  const uint32_t role = random_.Weighted({1, 1, 4});
  const auto part = [&](uint32_t which, uint32_t usual) {
    if (which == role) return As(counted, input);
    return counted == kF32 ? module_.Float(kF32, usual) : Number(type, usual);
  };
  const Slot counter = NewCounter(counted, part(0, 0));
  const Action step = Update(counter, Op::kAdd, [amount = part(1, 1)] { return amount; });
  const ValueId bound = part(2, 2 + random_.Below(4));
  const Op op = random_.Of({Op::kLess, Op::kLess, Op::kLessEqual, Op::kNotEqual});
  return {[=, this] { return Comparison(op, Load(counter), bound); },
          [=, this] {
            Fork(Comparison(Op::kNotEqual, input, only), [&] { Trap(); }, [] {});
            step();
          }};
}

// Code that control does not come out of, unless a guard or a driver lets it.
void Draft::Trap() {
  const uint32_t kind = random_.Weighted({6, 2, flavor_.extras.kills, 1});
  if (kind < 2) {
    const LoopView loop = b_.Loop();
    b_.In(loop.initializer(), [&] { b_.NextIteration(loop); });
    b_.In(loop.body(), [&] {
      if (kind == 1) b_.If(b_.Let("", b_.Bool(false)), [&] { b_.Exit(loop); });
      b_.Continue(loop);
    });
    b_.In(loop.continuing(), [&] { b_.NextIteration(loop); });
  }
  if (kind == 2) return Kill();
  if (kind == 3 || random_.Percent(70)) b_.Unreachable();
}

}  // namespace loopguard::reference
