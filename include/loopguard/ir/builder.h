// Makes IR in the order in which it reads:
//
//   Builder b(module);
//   b.StartFunction("count", kVoid);
//   const ValueId n = b.Param("n", kU32);
//   const ValueId i = b.Var("i", b.U32(0));
//   b.While([&] { return b.Less(b.Load(i), n); },
//           [&](LoopView) { b.Store(i, b.Add(b.Load(i), b.U32(1))); });
//   b.Return();
//
// C++ leaves the order of a call's arguments open, so let at most one of them emit or intern
// anything whose order matters. Operands that no overload takes give an instruction that the
// validator refuses.
#pragma once

#include <initializer_list>
#include <string_view>

#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"

namespace loopguard {

// Operands, written in braces or taken from any array of values. It does not own them.
class ValueList {
 public:
  ValueList() = default;
  ValueList(const std::initializer_list<ValueId>& values)
      : values_(values.begin(), values.size()) {}
  template <typename Array>
    requires std::is_constructible_v<Values, const Array&>
  ValueList(const Array& values) : values_(values) {}  // NOLINT(google-explicit-constructor)
  Values span() const { return values_; }

 private:
  Values values_;
};

class Builder {
 public:
  // Starts at the end of the root block.
  explicit Builder(Module& module) : module_(&module) {}
  Module& module() const { return *module_; }

  // --- Where instructions go.

  void AtEnd(BlockId block) { place_ = {block, {}}; }
  void AtStart(BlockId block) { place_ = {block, module()[block].first}; }
  void Before(InstId inst) { place_ = {module()[inst].block, inst}; }
  void After(InstId inst) { place_ = {module()[inst].block, module()[inst].next}; }
  BlockId block() const { return place_.block; }
  bool terminated() const { return Has(module().op(module()[block()].last), kTerminator); }

  // Runs `build` at the end of `block`, and comes back.
  template <typename Build>
  void In(BlockId block, const Build& build) {
    const Place saved = place_;
    AtEnd(block);
    build();
    place_ = saved;
  }

  // Inserts an instruction that is in no block, such as one that was removed.
  InstId Insert(InstId inst) {
    module().Insert(place_.block, place_.before, inst);
    return inst;
  }
  // Any instruction but a control instruction, with its type given.
  InstId Emit(Op op, TypeId type, ValueList operands = {}, uint32_t aux = 0) {
    return Insert(module().NewInst(op, type, operands.span(), aux));
  }
  // An operator or builtin function, with its type inferred.
  ValueId Apply(Op op, ValueList operands = {});
  // An operation that we do not know. `effects` is one of the `unknown` rows of ops.inc.
  InstId Unknown(const UnknownName& name, TypeId type, ValueList operands = {},
                 Op effects = Op::kUnknown) {
    LOOPGUARD_CHECK(Has(effects, kNamed));
    return Emit(effects, type, operands, module().types().InternName(name).index);
  }
  // The builtin function of this name, if one of its overloads has these types. Otherwise an
  // unknown operation, with the effects of that function or, if we have none, with `effects`.
  InstId Builtin(const UnknownName& name, TypeId type, ValueList operands = {},
                 Op effects = Op::kUnknown);
  ValueId Named(std::string_view name, ValueId value) {
    module().SetName(value, name);
    return value;
  }

  // --- Declarations.

  // Adds a function, and moves to its body.
  FunctionId StartFunction(std::string_view name, TypeId return_type);
  // Adds a parameter to the current function.
  ValueId Param(std::string_view name, TypeId type, const Attributes& attributes = {});
  // A module-scope variable, wherever the builder stands.
  ValueId Global(std::string_view name, AddressSpace space, TypeId type,
                 Access access = Access::kReadWrite, const Attributes& attributes = {});
  ValueId Override(std::string_view name, TypeId type, ValueId initializer = {});
  // A function variable.
  ValueId Var(std::string_view name, TypeId type);
  ValueId Var(std::string_view name, ValueId initializer);
  ValueId Let(std::string_view name, ValueId value);

  // --- Values.

  ValueId Bool(bool value) { return module().Bool(value); }
  ValueId I32(int32_t value) { return module().I32(value); }
  ValueId U32(uint32_t value) { return module().U32(value); }
  ValueId F32(float value) { return module().F32(value); }
  ValueId Zero(TypeId type) { return module().Zero(type); }

  ValueId Add(ValueId a, ValueId b) { return Apply(Op::kAdd, {a, b}); }
  ValueId Sub(ValueId a, ValueId b) { return Apply(Op::kSub, {a, b}); }
  ValueId Mul(ValueId a, ValueId b) { return Apply(Op::kMul, {a, b}); }
  ValueId Div(ValueId a, ValueId b) { return Apply(Op::kDiv, {a, b}); }
  ValueId Mod(ValueId a, ValueId b) { return Apply(Op::kMod, {a, b}); }
  ValueId And(ValueId a, ValueId b) { return Apply(Op::kAnd, {a, b}); }
  ValueId Or(ValueId a, ValueId b) { return Apply(Op::kOr, {a, b}); }
  ValueId Xor(ValueId a, ValueId b) { return Apply(Op::kXor, {a, b}); }
  ValueId ShiftLeft(ValueId a, ValueId b) { return Apply(Op::kShiftLeft, {a, b}); }
  ValueId ShiftRight(ValueId a, ValueId b) { return Apply(Op::kShiftRight, {a, b}); }
  ValueId Equal(ValueId a, ValueId b) { return Apply(Op::kEqual, {a, b}); }
  ValueId NotEqual(ValueId a, ValueId b) { return Apply(Op::kNotEqual, {a, b}); }
  ValueId Less(ValueId a, ValueId b) { return Apply(Op::kLess, {a, b}); }
  ValueId LessEqual(ValueId a, ValueId b) { return Apply(Op::kLessEqual, {a, b}); }
  ValueId Greater(ValueId a, ValueId b) { return Apply(Op::kGreater, {a, b}); }
  ValueId GreaterEqual(ValueId a, ValueId b) { return Apply(Op::kGreaterEqual, {a, b}); }
  ValueId Not(ValueId a) { return Apply(Op::kNot, {a}); }
  ValueId Select(ValueId if_false, ValueId if_true, ValueId condition) {
    return Apply(Op::kSelect, {if_false, if_true, condition});
  }
  ValueId Construct(TypeId type, ValueList parts) { return Emit(Op::kConstruct, type, parts); }
  ValueId Convert(TypeId type, ValueId value) { return Emit(Op::kConvert, type, {value}); }
  ValueId Bitcast(TypeId type, ValueId value) { return Emit(Op::kBitcast, type, {value}); }
  ValueId Swizzle(ValueId vector, std::initializer_list<uint32_t> lanes);
  // A part of a composite, or a pointer to a part of a pointee.
  ValueId Part(ValueId base, ValueList indices);
  ValueId Call(FunctionId callee, ValueList arguments = {}) {
    return Emit(Op::kCall, module()[callee].return_type, arguments, callee.index);
  }

  // --- Memory and effects.

  ValueId Load(ValueId pointer) { return Emit(Op::kLoad, Pointee(pointer), {pointer}); }
  InstId Store(ValueId pointer, ValueId value) { return Emit(Op::kStore, kVoid, {pointer, value}); }
  ValueId LoadLane(ValueId pointer, ValueId lane) {
    return Emit(Op::kLoadLane, module().types()[Pointee(pointer)].element, {pointer, lane});
  }
  InstId StoreLane(ValueId pointer, ValueId lane, ValueId value) {
    return Emit(Op::kStoreLane, kVoid, {pointer, lane, value});
  }
  InstId ForwardProgress() { return Emit(Op::kForwardProgress, kVoid); }

  // --- Control instructions with empty blocks, which the caller fills and terminates.

  IfView If(ValueId condition) { return {module(), Control(Op::kIf, {condition}, 2)}; }
  LoopView Loop() { return {module(), Control(Op::kLoop, {}, 3)}; }
  // Give each case its selectors with Module::SetSelectors.
  SwitchView Switch(ValueId selector, uint32_t cases) {
    return {module(), Control(Op::kSwitch, {selector}, cases)};
  }

  // --- Whole statements. A block that its callback leaves open gets the obvious terminator.

  template <typename Then, typename Else>
  IfView If(ValueId condition, const Then& then, const Else& otherwise) {
    const IfView branch = If(condition);
    Fill(branch.true_block(), Op::kExitIf, then);
    Fill(branch.false_block(), Op::kExitIf, otherwise);
    return branch;
  }
  template <typename Then>
  IfView If(ValueId condition, const Then& then) {
    return If(condition, then, [] {});
  }

  // `condition` returns a bool, and `body` takes the loop, to `Exit` or `Continue` it.
  template <typename Init, typename Condition, typename Step, typename Body>
  LoopView For(const Init& init, const Condition& condition, const Step& step, const Body& body) {
    const LoopView loop = Loop();
    Fill(loop.initializer(), Op::kNextIteration, init);
    Fill(loop.body(), Op::kContinue, [&] {
      If(condition(), [] {}, [&] { Exit(loop); });
      body(loop);
    });
    Fill(loop.continuing(), Op::kNextIteration, step);
    return loop;
  }
  template <typename Condition, typename Body>
  LoopView While(const Condition& condition, const Body& body) {
    return For([] {}, condition, [] {}, body);
  }

  // --- Terminators.

  // `exit_if`, `exit_switch` or `exit_loop`, as fits `control`.
  InstId Exit(const ControlView& control, ValueList results = {});
  InstId Continue(const LoopView& loop, ValueList arguments = {}) {
    return Emit(Op::kContinue, kVoid, arguments, loop.id().index);
  }
  InstId NextIteration(const LoopView& loop, ValueList arguments = {}) {
    return Emit(Op::kNextIteration, kVoid, arguments, loop.id().index);
  }
  InstId BreakIf(const LoopView& loop, ValueId condition, ValueList next = {},
                 ValueList results = {});
  InstId Return() { return Emit(Op::kReturn, kVoid); }
  InstId Return(ValueId value) { return Emit(Op::kReturn, kVoid, {value}); }
  InstId Unreachable() { return Emit(Op::kUnreachable, kVoid); }

 private:
  struct Place {
    BlockId block;
    InstId before;
  };

  TypeId Pointee(ValueId pointer) const { return module().type_info(pointer).element; }
  InstId Control(Op op, ValueList operands, uint32_t blocks) {
    return Insert(module().NewControl(op, operands.span(), blocks, module()[block()].function));
  }
  template <typename Build>
  void Fill(BlockId block, Op jump, const Build& build) {
    In(block, [&] {
      build();
      AtEnd(block);
      if (!terminated()) Emit(jump, kVoid, {}, module()[block].parent.index);
    });
  }

  Module* module_;
  Place place_ = {Module::root(), {}};
};

}  // namespace loopguard
