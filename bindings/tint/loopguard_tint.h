// loopguard's verdicts for the loops of a Tint module. Dawn's build compiles this header, and links
// loopguard's analysis. docs/tint.md says where the call goes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/analysis.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/validator.h"
#include "src/tint/lang/core/constant/splat.h"
#include "src/tint/lang/core/ir/builder.h"
#include "src/tint/lang/core/ir/module.h"
#include "src/tint/lang/core/ir/type/array_count.h"
#include "src/tint/lang/core/type/binding_array.h"
#include "src/tint/lang/core/type/depth_multisampled_texture.h"
#include "src/tint/lang/core/type/depth_texture.h"
#include "src/tint/lang/core/type/external_texture.h"
#include "src/tint/lang/core/type/multisampled_texture.h"
#include "src/tint/lang/core/type/sampled_texture.h"
#include "src/tint/lang/core/type/storage_texture.h"
#include "src/tint/utils/rtti/switch.h"

namespace loopguard {
namespace tint_internal {

namespace core = ::tint::core;
namespace ir = ::tint::core::ir;
namespace type = ::tint::core::type;

inline constexpr std::pair<core::BinaryOp, Op> kBinaryOps[] = {
    {core::BinaryOp::kAdd, Op::kAdd},
    {core::BinaryOp::kSubtract, Op::kSub},
    {core::BinaryOp::kMultiply, Op::kMul},
    {core::BinaryOp::kDivide, Op::kDiv},
    {core::BinaryOp::kModulo, Op::kMod},
    {core::BinaryOp::kAnd, Op::kAnd},
    {core::BinaryOp::kOr, Op::kOr},
    {core::BinaryOp::kXor, Op::kXor},
    {core::BinaryOp::kShiftLeft, Op::kShiftLeft},
    {core::BinaryOp::kShiftRight, Op::kShiftRight},
    {core::BinaryOp::kEqual, Op::kEqual},
    {core::BinaryOp::kNotEqual, Op::kNotEqual},
    {core::BinaryOp::kLessThan, Op::kLess},
    {core::BinaryOp::kLessThanEqual, Op::kLessEqual},
    {core::BinaryOp::kGreaterThan, Op::kGreater},
    {core::BinaryOp::kGreaterThanEqual, Op::kGreaterEqual}};
inline constexpr std::pair<core::UnaryOp, Op> kUnaryOps[] = {
    {core::UnaryOp::kNegation, Op::kNegate},
    {core::UnaryOp::kComplement, Op::kComplement},
    {core::UnaryOp::kNot, Op::kNot}};

// kNone if the table lacks it.
template <typename Table, typename TintOp>
Op OurOp(const Table& table, TintOp op) {
  for (const auto& [theirs, ours] : table) {
    if (theirs == op) return ours;
  }
  return Op::kNone;
}

// Both sides spell an enumerant as WGSL does.
template <typename Enum, typename TintEnum>
std::optional<Enum> OurEnum(TintEnum value) {
  return FromSpelling<Enum>(ToString(value));
}

// A Tint module as ours, with the way back. It keeps only what a proof can use, so its structs have
// no layout of their own and its variables no bindings.
struct Translation {
  Module module;
  IdMap<ValueId, ir::Value*> values;
  IdMap<InstId, ir::Loop*> loops;
};

class Translator {
 public:
  explicit Translator(Translation& out) : out_(out), module_(out.module), b_(out.module) {}

  void Run(ir::Module& tint) {
    tint_ = &tint;
    TranslateTree(tint.root_block, Module::root());
    for (ir::Function* function : tint.functions) Declare(function);
    for (ir::Function* function : tint.functions) {
      TranslateTree(function->Block(), module_[functions_[function]].body);
    }
  }

 private:
  // --- Types and values.

  TypeId TypeOf(const type::Type* type) {
    if (const auto found = types_.find(type); found != types_.end()) return found->second;
    TypeId ours = KnownType(type);
    if (!ours) {
      const TypeKind kind = type->IsHandle()          ? TypeKind::kUnknownHandle
                            : type->IsConstructible() ? TypeKind::kUnknownValue
                                                      : TypeKind::kUnknownMemory;
      const auto* array = type->As<type::BindingArray>();
      const TypeId element = array ? TypeOf(array->ElemType()) : TypeId();
      ours = module_.types().Unknown(kind, {type->FriendlyName()}, element);
    }
    return types_[type] = ours;
  }

  TypeId KnownType(const type::Type* type) {
    Types& types = module_.types();
    if (type->IsIntegerScalar()) return IntType(8 * type->Size(), type->IsSignedIntegerScalar());
    return ::tint::Switch(
        type,  //
        [&](const type::Void*) { return kVoid; }, [&](const type::Bool*) { return kBool; },
        [&](const type::F32*) { return kF32; }, [&](const type::F16*) { return kF16; },
        [&](const type::Vector* t) { return VectorOf(TypeOf(t->Type()), t->Width()); },
        [&](const type::Matrix* t) {
          return types.Matrix(TypeOf(t->Type()), t->Columns(), t->Rows());
        },
        [&](const type::Atomic* t) { return types.Atomic(TypeOf(t->Type())); },
        [&](const type::Array* t) {
          return Counted({.kind = TypeKind::kArray, .element = TypeOf(t->ElemType())}, t->Count());
        },
        [&](const type::Buffer* t) { return Counted({.kind = TypeKind::kBuffer}, t->Count()); },
        [&](const type::Struct* t) { return StructType(t); },
        [&](const type::Pointer* t) { return PointerType(t); },
        [&](const type::Sampler* t) {
          return types.Intern(
              {.kind = t->IsComparison() ? TypeKind::kComparisonSampler : TypeKind::kSampler});
        },
        [&](const type::Texture* t) { return TextureType(t); });
  }

  TypeId Counted(Type ours, const type::ArrayCount* count) {
    if (const auto* fixed = count->As<type::ConstantArrayCount>()) ours.count = fixed->value;
    if (const auto* late = count->As<ir::type::ValueArrayCount>()) ours.sized_by = Use(late->value);
    return module_.types().Intern(ours);
  }

  TypeId StructType(const type::Struct* type) {
    Struct ours = {.name = type->Name().Name(), .members = {}};
    for (const type::StructMember* member : type->Members()) {
      ours.members.push_back({.name = member->Name().Name(),
                              .type = TypeOf(member->Type()),
                              .attributes = AttributesOf(member->Attributes())});
    }
    return module_.types().AddStruct(std::move(ours));
  }

  TypeId PointerType(const type::Pointer* type) {
    const TypeId pointee = TypeOf(type->StoreType());
    const auto space = OurEnum<AddressSpace>(type->AddressSpace()).value_or(AddressSpace::kOther);
    if (space >= AddressSpace::kIn) return module_.types().Pointer(AddressSpace::kOther, pointee);
    const Access access = OurEnum<Access>(type->Access()).value_or(Access::kReadWrite);
    return module_.types().Pointer(space, pointee, access);
  }

  TypeId TextureType(const type::Texture* type) {
    const std::optional<TextureDim> dim = OurEnum<TextureDim>(type->Dim());
    if (!dim) return {};
    Type ours = {.kind = TypeKind::kTexture, .dim = *dim, .element = kF32};
    const auto make = [&](TextureKind kind, const type::Type* sampled) {
      ours.texture = kind;
      if (sampled) ours.element = TypeOf(sampled);
      return module_.types().Intern(ours);
    };
    return ::tint::Switch(
        type,  //
        [&](const type::SampledTexture* t) { return make(TextureKind::kSampled, t->Type()); },
        [&](const type::MultisampledTexture* t) {
          return make(TextureKind::kMultisampled, t->Type());
        },
        [&](const type::DepthTexture*) { return make(TextureKind::kDepth, nullptr); },
        [&](const type::DepthMultisampledTexture*) {
          return make(TextureKind::kDepthMultisampled, nullptr);
        },
        [&](const type::ExternalTexture*) { return make(TextureKind::kExternal, nullptr); },
        [&](const type::StorageTexture* t) {
          ours.format = OurEnum<TexelFormat>(t->TexelFormat()).value_or(TexelFormat::kNone);
          ours.access = OurEnum<Access>(t->Access()).value_or(Access::kReadWrite);
          return ours.format == TexelFormat::kNone ? TypeId()
                                                   : make(TextureKind::kStorage, t->Type());
        });
  }

  // A builtin value has a range.
  static Attributes AttributesOf(const core::IOAttributes& attributes) {
    Attributes ours;
    if (attributes.builtin) {
      ours.builtin = OurEnum<BuiltinValue>(*attributes.builtin).value_or(BuiltinValue::kNone);
    }
    return ours;
  }

  ValueId Constant(const core::constant::Value* constant) {
    const TypeId type = TypeOf(constant->Type());
    if (IsUnknown(module_.types()[type].kind)) return module_.Zero(type);  // No proof looks inside.
    if (type == kF32 || type == kF16) {
      return module_.Float(type, constant->ValueAs<core::AFloat>().value);
    }
    if (IsScalar(type)) {
      return module_.Int(type, static_cast<uint64_t>(constant->ValueAs<core::AInt>().value));
    }
    if (const auto found = composites_.find(constant); found != composites_.end()) {
      return found->second;
    }
    std::vector<ValueId> parts(constant->Is<core::constant::Splat>() ? 1 : constant->NumElements());
    for (size_t at = 0; at < parts.size(); ++at) parts[at] = Constant(constant->Index(at));
    return composites_[constant] = module_.Composite(type, parts);
  }

  // None for Tint's `undef`, which has no type.
  ValueId Use(ir::Value* value) {
    if (const auto found = values_.find(value); found != values_.end()) return found->second;
    const auto* constant = ::tint::As<ir::Constant>(value);
    return constant ? Define(value, Constant(constant->Value())) : ValueId();
  }

  ValueId Define(ir::Value* value, ValueId ours) {
    if (const ::tint::Symbol name = tint_->NameOf(value)) module_.SetName(ours, name.NameView());
    out_.values.Set(ours, value);
    return values_[value] = ours;
  }

  // --- Functions and blocks.

  void Declare(ir::Function* function) {
    const FunctionId id =
        b_.StartFunction(tint_->NameOf(function).NameView(), TypeOf(function->ReturnType()));
    functions_[function] = id;
    for (ir::FunctionParam* param : function->Params()) {
      Define(param, b_.Param("", TypeOf(param->Type()), AttributesOf(param->Attributes())));
    }
    if (function->IsEntryPoint()) {
      module_.edit(id).stage = OurEnum<Stage>(function->Stage()).value_or(Stage::kOther);
    }
    if (const auto sizes = function->WorkgroupSize()) {
      module_.edit(id).workgroup_size = {Use((*sizes)[0]), Use((*sizes)[1]), Use((*sizes)[2])};
    }
    if (const auto size = function->SubgroupSize()) module_.edit(id).subgroup_size = Use(*size);
  }

  // In program order, without recursion.
  void TranslateTree(ir::Block* top, BlockId ours) {
    pending_ = {{top->Front(), ours}};
    while (!pending_.empty()) {
      const auto [inst, block] = pending_.back();
      pending_.pop_back();
      b_.AtEnd(block);
      if (inst) {
        pending_.emplace_back(inst->next, block);
        Translate(inst);
      } else if (module_[block].parent && !b_.terminated()) {
        // Tint leaves a block empty if it only hands control on.
        const InstId control = module_[block].parent;
        EmitJump(module_.op(control) == Op::kIf ? Op::kExitIf : Op::kNextIteration, control, {});
      }
    }
  }

  void Open(ir::ControlInstruction* control, InstId ours, std::span<ir::Block* const> blocks) {
    controls_[control] = ours;
    for (ir::InstructionResult* result : control->Results()) {
      Define(result, module_.AddResult(ours, TypeOf(result->Type())));
    }
    for (auto at = static_cast<uint32_t>(blocks.size()); at-- > 0;) {
      const BlockId block = module_.blocks(ours)[at];
      pending_.emplace_back(blocks[at]->Front(), block);
      auto* merge = blocks[at]->As<ir::MultiInBlock>();
      if (!merge) continue;
      for (ir::BlockParam* param : merge->Params()) {
        Define(param, module_.AddParam(block, TypeOf(param->Type())));
      }
    }
  }

  void OpenSwitch(ir::Switch* branch) {
    const auto count = static_cast<uint32_t>(branch->Cases().Length());
    const InstId ours = b_.Switch(Use(branch->Condition()), count).id();
    std::vector<ir::Block*> blocks;
    for (uint32_t at = 0; at < count; ++at) {
      std::vector<ValueId> selectors;
      for (const auto& selector : branch->Cases()[at].selectors) {
        selectors.push_back(Use(selector.val));
      }
      module_.SetSelectors(module_.blocks(ours)[at], selectors);
      blocks.push_back(branch->Cases()[at].block);
    }
    Open(branch, ours, blocks);
  }

  // Proofs take a guard's exit to give zeros, and to return where nothing follows the loop. Tint's
  // counter gives `undef` and goes on. So where that differs, the analysis is shown Tint's exit,
  // which also keeps such a loop from being conditional.
  void OpenLoop(ir::Loop* loop) {
    const LoopView ours = b_.Loop();
    out_.loops.Set(ours.id(), loop);
    ir::Block* const blocks[] = {loop->Initializer(), loop->Body(), loop->Continuing()};
    Open(loop, ours.id(), blocks);
    if (loop->Results().IsEmpty() && !loop->Exits().IsEmpty()) return;
    b_.AtEnd(ours.body());
    const IfView spent = b_.If(b_.Unknown({"counter_is_spent"}, kBool, {}, Op::kUnknownRead));
    b_.AtEnd(spent.true_block());
    EmitJump(Op::kExitLoop, ours.id(), {});
    b_.AtEnd(spent.false_block());
    b_.Exit(spent);
  }

  // --- Instructions.

  // Each value that the target takes and that `operands` lacks is `undef`.
  void EmitJump(Op op, InstId control, std::vector<ValueId> operands) {
    std::vector<TypeId> types;
    const auto take = [&](Values values) {
      for (const ValueId value : values) types.push_back(module_.type_of(value));
    };
    const IdRange<BlockId> blocks = module_.blocks(control);
    if (op == Op::kBreakIf) types.push_back(kBool);
    if (op == Op::kBreakIf || op == Op::kNextIteration) take(module_.params(blocks[1]));
    if (op == Op::kContinue) take(module_.params(blocks[2]));
    if (op != Op::kContinue && op != Op::kNextIteration) take(module_.results(control));
    operands.resize(types.size());
    for (size_t at = 0; at < types.size(); ++at) {
      if (!operands[at]) operands[at] = module_.Undef(types[at]);
    }
    b_.Emit(op, kVoid, operands, control.index);
  }

  void Translate(ir::Instruction* inst) {
    std::vector<ValueId> operands;
    for (ir::Value* operand : inst->Operands()) {
      if (!::tint::Is<ir::Function>(operand)) operands.push_back(Use(operand));
    }
    const auto jump = [&](Op op, ir::ControlInstruction* target) {
      EmitJump(op, controls_[target], operands);
    };
    ::tint::Switch(
        inst,  //
        [&](ir::If* branch) {
          ir::Block* const blocks[] = {branch->True(), branch->False()};
          Open(branch, b_.If(operands[0]).id(), blocks);
        },
        [&](ir::Switch* branch) { OpenSwitch(branch); }, [&](ir::Loop* loop) { OpenLoop(loop); },
        [&](ir::ExitIf* exit) { jump(Op::kExitIf, exit->If()); },
        [&](ir::ExitSwitch* exit) { jump(Op::kExitSwitch, exit->Switch()); },
        [&](ir::ExitLoop* exit) { jump(Op::kExitLoop, exit->Loop()); },
        [&](ir::BreakIf* exit) { jump(Op::kBreakIf, exit->Loop()); },
        [&](ir::Continue* next) { jump(Op::kContinue, next->Loop()); },
        [&](ir::NextIteration* next) { jump(Op::kNextIteration, next->Loop()); },
        [&](ir::Return* exit) {
          if (exit->HasValue() && !operands[0]) {
            operands[0] = module_.Undef(TypeOf(exit->Func()->ReturnType()));
          }
          b_.Emit(Op::kReturn, kVoid, operands);
        },
        [&](::tint::Default) {
          ir::InstructionResult* result = inst->Results().IsEmpty() ? nullptr : inst->Result(0);
          const InstId ours = Operation(inst, result ? TypeOf(result->Type()) : kVoid, operands);
          if (result) Define(result, ours);
        });
  }

  InstId Operation(ir::Instruction* inst, TypeId type, std::vector<ValueId>& operands) {
    const UnknownName name = {inst->FriendlyName()};
    if (inst->Is<ir::CoreBuiltinCall>()) {
      // No builtin function names a variable, or ends the invocation.
      return b_.Builtin(name, type, operands, Op::kUnknownConvergent);
    }
    if (inst->Is<ir::Construct>() && IsUnknown(module_.types()[type].kind)) {
      return b_.Unknown(name, type, operands, Op::kUnknownPure);
    }
    if (inst->IsAnyOf<ir::Var, ir::Override>()) std::erase(operands, ValueId());
    uint32_t aux = 0;
    const Op op = ::tint::Switch(
        inst,  //
        [&](ir::CoreBinary* binary) { return OurOp(kBinaryOps, binary->Op()); },
        [&](ir::CoreUnary* unary) { return OurOp(kUnaryOps, unary->Op()); },
        [&](ir::UserCall* call) {
          aux = functions_[call->Target()].index;
          return Op::kCall;
        },
        [&](ir::Swizzle* swizzle) {
          Lanes lanes;
          for (uint32_t at = 0; at < LanesOf(type); ++at) lanes.Set(at, swizzle->Indices()[at]);
          aux = lanes.packed;
          return Op::kSwizzle;
        },
        [&](::tint::Default) {
          // Our other instructions have the names and the operands of Tint's.
          const Op same = FindOp(name.word).value_or(Op::kNone);
          return inst->IsAnyOf<ir::BuiltinCall, ir::MemberBuiltinCall>() ? Op::kNone : same;
        });
    return op == Op::kNone ? b_.Unknown(name, type, operands) : b_.Emit(op, type, operands, aux);
  }

  Translation& out_;
  Module& module_;
  Builder b_;
  ir::Module* tint_ = nullptr;
  std::unordered_map<const type::Type*, TypeId> types_;
  std::unordered_map<const core::constant::Value*, ValueId> composites_;
  std::unordered_map<const ir::Value*, ValueId> values_;
  std::unordered_map<const ir::Function*, FunctionId> functions_;
  std::unordered_map<const ir::ControlInstruction*, InstId> controls_;
  std::vector<std::pair<ir::Instruction*, BlockId>> pending_;  // The rest of each open block.
};

// Makes an entry expression of Tint's instructions, just before its loop.
class EntryEmitter {
 public:
  EntryEmitter(ir::Module& tint, const Translation& translation, ir::Loop* loop)
      : b_(tint), translation_(translation), loop_(loop) {}

  // Tint has no arithmetic on integers of other widths.
  static bool CanEmit(const EntryExpression& expression) {
    return std::ranges::all_of(expression.nodes, [](const EntryExpression::Node& node) {
      return node.type == kBool || node.type == kI32 || node.type == kU32;
    });
  }

  ir::Value* Emit(const EntryExpression& expression) {
    while (loop_->Initializer()->Front() != loop_->Initializer()->Terminator()) {
      MoveOut(loop_->Initializer()->Front());
    }
    b_.InsertBefore(loop_, [&] {
      for (const EntryExpression::Node& node : expression.nodes) values_.push_back(Emit(node));
    });
    return values_.back();
  }

 private:
  const type::Type* TypeOf(TypeId type) {
    type::Manager& types = b_.ir.Types();
    if (type == kBool) return types.bool_();
    if (type == kI32) return types.i32();
    return types.u32();
  }

  ir::Value* Emit(const EntryExpression::Node& node) {
    if (node.op == Op::kConstant) {
      if (node.type == kBool) return b_.Constant(node.bits != 0);
      if (node.type == kI32) return b_.Constant(core::i32(static_cast<int32_t>(node.bits)));
      return b_.Constant(core::u32(static_cast<uint32_t>(node.bits)));
    }
    if (node.op != Op::kLet && node.op != Op::kLoad) return Compute(node)->Result(0);
    ir::Value* value = translation_.values[node.value];
    value = node.op == Op::kLet ? Hoist(value) : LoadAgain(DefinitionOf(value))->Result(0);
    if (!node.lane) return value;
    return b_.Access(value->Type()->DeepestElement(), value, core::u32(*node.lane))->Result();
  }

  ir::Instruction* Compute(const EntryExpression::Node& node) {
    const type::Type* type = TypeOf(node.type);
    ::tint::Vector<ir::Value*, 3> operands;
    for (const uint32_t operand : node.operands) operands.Push(values_[operand]);
    for (const auto& [theirs, ours] : kBinaryOps) {
      if (ours == node.op) return b_.Binary(theirs, type, operands[0], operands[1]);
    }
    for (const auto& [theirs, ours] : kUnaryOps) {
      if (ours == node.op) return b_.Unary(theirs, operands[0]);
    }
    if (node.op == Op::kConvert) return b_.Convert(type, operands[0]);
    if (node.op == Op::kBitcast) return b_.Bitcast(type, operands[0]);
    const core::BuiltinFn builtin = core::ParseBuiltinFn(Spelling(node.op));
    LOOPGUARD_CHECK(builtin != core::BuiltinFn::kNone);
    return b_.Call(type, builtin, operands);
  }

  ir::Instruction* LoadAgain(ir::Instruction* load) {
    ir::Value* pointer = Hoist(load->Operand(0));
    if (load->Is<ir::Load>()) return b_.Load(pointer);
    return b_.LoadVectorElement(pointer, Hoist(load->Operand(1)));
  }

  static ir::Instruction* DefinitionOf(ir::Value* value) {
    auto* result = ::tint::As<ir::InstructionResult>(value);
    return result ? result->Instruction() : nullptr;
  }

  bool IsInside(ir::Instruction* inst) const {
    while (inst && inst != loop_) inst = inst->Block()->Parent();
    return inst != nullptr;
  }

  void MoveOut(ir::Instruction* inst) {
    inst->Remove();
    inst->InsertBefore(loop_);
  }

  // Moves a value out of the loop, after its operands.
  ir::Value* Hoist(ir::Value* value) {
    std::vector<ir::Instruction*> pending = {DefinitionOf(value)};
    while (!pending.empty()) {
      ir::Instruction* top = pending.back();
      const size_t waiting = pending.size();
      const bool is_inside = IsInside(top);
      for (size_t at = 0; is_inside && at < top->Operands().Length(); ++at) {
        ir::Instruction* operand = DefinitionOf(top->Operand(at));
        if (IsInside(operand)) pending.push_back(operand);
      }
      if (pending.size() > waiting) continue;
      pending.pop_back();
      if (is_inside) MoveOut(top);
    }
    return value;
  }

  ir::Builder b_;
  const Translation& translation_;
  ir::Loop* loop_;
  std::vector<ir::Value*> values_;  // Of the nodes so far.
};

}  // namespace tint_internal

// The loops of a valid module of Tint's core IR. Between analysing it and emitting the last entry
// test, change the module only by adding guards.
class TintLoops {
 public:
  struct Loop {
    ::tint::core::ir::Loop* loop;
    Verdict verdict;  // Its ids are those of module().
  };

  // An error means that our IR cannot hold the module. Then no loop has a proof.
  static absl::StatusOr<TintLoops> Analyze(::tint::core::ir::Module& tint,
                                           const AnalysisOptions& options = {.describe = false}) {
    TintLoops all(tint);
    tint_internal::Translator(all.translation_).Run(tint);
    if (absl::Status status = Validate(all.module()); !status.ok()) return status;
    for (LoopInfo& info : LoopAnalysis(all.module(), options).loops()) {
      const auto* conditional = std::get_if<Conditional>(&info.verdict);
      if (conditional && !tint_internal::EntryEmitter::CanEmit(conditional->test)) {
        info.verdict = Unknown{Obstacle::kNoProgress, info.loop.id()};
      }
      all.loops_.push_back({all.translation_.loops[info.loop.id()], std::move(info.verdict)});
    }
    return all;
  }

  // In program order. The verdicts hold together, so protect each loop that is not Finite.
  const std::vector<Loop>& loops() const { return loops_; }
  const Module& module() const { return translation_.module; }

  // Puts a Conditional loop's test before it, and gives the bool that is true exactly if it ends.
  // The initializer's instructions, and those that the test shares with the loop, move there too.
  ::tint::core::ir::Value* EmitEntryTest(const Loop& loop) {
    const auto* conditional = std::get_if<Conditional>(&loop.verdict);
    LOOPGUARD_CHECK(conditional != nullptr);
    return tint_internal::EntryEmitter(*tint_, translation_, loop.loop).Emit(conditional->test);
  }

  // Skips a Conditional loop when it would not end. It then needs no counter.
  void AddEntryCheck(const Loop& loop) {
    ::tint::core::ir::Builder b(*tint_);
    ::tint::core::ir::If* check = b.If(EmitEntryTest(loop));
    check->InsertBefore(loop.loop);
    loop.loop->Remove();
    check->True()->Append(loop.loop);
    check->True()->Append(b.ExitIf(check));
  }

 private:
  explicit TintLoops(::tint::core::ir::Module& tint) : tint_(&tint) {}

  ::tint::core::ir::Module* tint_;
  tint_internal::Translation translation_;
  std::vector<Loop> loops_;
};

}  // namespace loopguard
