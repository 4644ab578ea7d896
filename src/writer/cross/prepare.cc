#include "src/writer/cross/prepare.h"

#include <fmt/format.h>

#include "loopguard/ir/validator.h"
#include "loopguard/passes.h"
#include "src/spirv/carried.h"
#include "src/spirv/context.h"
#include "src/support/status_macros.h"
#include "src/transform/open_ends.h"

#include "src/writer/spirv/lower/passes.h"
#include "src/writer/spirv/lower/rewriter.h"
#include "src/writer/spirv/writer.h"

namespace loopguard::cross {
namespace {

using spirv::Rewriter;
using spirv::ValueVector;

// The type in which `op` wraps. Narrow operands are promoted to int, which only the product of two
// u16 can overflow.
TypeId WrappingType(const Type& info, TypeId type, Op op) {
  if (info.bits >= 32) return ShapedLike(IntType(info.bits, /*is_signed=*/false), type);
  return ScalarOf(type) == kU16 && op == Op::kMul ? ShapedLike(kI16, type) : type;
}

void Wrap(Rewriter& b, InstId inst) {
  const Op op = b.op(inst);
  const TypeId type = b.type_of(inst);
  const bool may_overflow = op == Op::kAdd || op == Op::kSub || op == Op::kMul ||
                            op == Op::kShiftLeft || op == Op::kNegate || op == Op::kAbs;
  // SPIRV-Cross computes in the type of the operands, so a cast that SPIR-V implies has to be
  // there.
  if (op == Op::kBitcast && b.module().origin(inst) == spirv::kImpliedCast) {
    b.module().SetOrigin(inst, 0);
    b.module().SetFlags(inst, 0);  // Has the function written again.
  }
  if (!may_overflow || !b.IsInt(type)) return;
  const TypeId wrapping = WrappingType(b.info(type), type, op);
  if (wrapping == type) return;

  const ValueVector operands = b.operands(inst);
  const ValueId first = b.As(wrapping, operands[0]);
  ValueId result;
  if (operands.size() == 2) {
    result = b.Emit(op, wrapping,
                    {first, op == Op::kShiftLeft ? operands[1] : b.As(wrapping, operands[1])});
  } else {
    result = b.Sub(b.Zero(wrapping), first);
    // Of a number and its negation, the magnitude is the smaller when both are read as unsigned.
    if (op == Op::kAbs) result = b.Min(first, result);
  }
  b.module().Replace(inst, Op::kBitcast, {&result, 1});
  b.module().SetFlags(inst, 0);
}

// HLSL stores by exchanging, and SPIRV-Cross does not always declare the variable for the old
// value.
void ExchangeForAtomicStores(Module& module) {
  Rewriter b(module);
  b.Rewrite([&](InstId inst) {
    if (!Has(b.op(inst), kForeign)) return ValueId();
    const spirv::CarriedView store(module, inst);
    const ValueVector operands = b.operands(inst);
    if (store.opcode() != SpvOpAtomicStore || operands.size() != 4) return ValueId();
    return b.Effect(SpvOpAtomicExchange, b.type_of(operands.back()),
                    {operands.begin(), operands.end()});
  });
}

// SPIRV-Cross prints a kill as a discard that goes on running, and OpUnreachable as nothing. In a
// function that is written from its IR, what then runs is the block's own way out.
void RewriteOpenEnds(Module& module) {
  for (const FunctionId function : module.functions()) {
    if (HasOpenEnd(module, module[function].body)) ++module.edit(function).revision;
  }
}

class ContinueHoister : public Visitor {
 public:
  explicit ContinueHoister(Module& module) : b_(module), module_(module) {}

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    if (op == Op::kLoop || op == Op::kSwitch) open_.push_back({.control = inst});
    if (op == Op::kContinue) HoistIfInSwitch(inst);
  }

  void LeaveControl(InstId control) {
    if (module_.op(control) == Op::kIf) return;
    const Breakable left = std::move(open_.back());
    open_.pop_back();
    if (!left.flag) return;
    InstId jump;
    b_.After(control);
    b_.If(b_.Load(left.flag), [&] {
      ValueVector arguments;
      for (const ValueId var : left.arguments) arguments.push_back(b_.Load(var));
      jump = b_.Continue(LoopView(module_, left.loop), arguments);
    });
    HoistIfInSwitch(jump);
  }

 private:
  // A loop or switch that the walk is in. The rest is for a switch with a `continue`.
  struct Breakable {
    InstId control;
    InstId loop = {};
    ValueId flag = {};
    ValueVector arguments = {};  // A variable for each argument of `continue`.
  };

  void HoistIfInSwitch(InstId jump) {
    Breakable& inner = open_.back();
    if (module_.op(inner.control) != Op::kSwitch) return;
    const ValueVector arguments = b_.operands(jump);
    if (!inner.flag) {
      b_.Before(inner.control);
      inner.loop = JumpView(module_, jump).target();
      inner.flag = b_.Var("continued", b_.Bool(false));
      for (const ValueId value : arguments)
        inner.arguments.push_back(b_.Temporary(b_.type_of(value)));
    }
    b_.Before(jump);
    for (size_t at = 0; at < arguments.size(); ++at) b_.Store(inner.arguments[at], arguments[at]);
    b_.Store(inner.flag, b_.Bool(true));
    ValueVector unused;
    for (size_t at = 0; at < module_.results(inner.control).size(); ++at) {
      unused.push_back(b_.Zero(b_.type_of(module_.results(inner.control)[at])));
    }
    module_.Replace(jump, Op::kExitSwitch, unused, inner.control.index);
  }

  Rewriter b_;
  Module& module_;
  std::vector<Breakable> open_;
};

}  // namespace

void MakeArithmeticWrap(Module& module) {
  Rewriter b(module);
  b.Rewrite([&](InstId inst) {
    Wrap(b, inst);
    return ValueId();
  });
}

void HoistContinuesFromSwitches(Module& module) {
  ContinueHoister hoister(module);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, hoister);
}

absl::StatusOr<std::vector<uint32_t>> PrepareSpirv(Module& module, const LowerOptions& options) {
  const bool for_hlsl = options.consumer == SpirvConsumer::kHlsl;
  std::vector<InstId> short_loops;
  if (for_hlsl && module.dialect() == Dialect::kWgsl) short_loops = FindShortLoops(module);
  if (for_hlsl) BreakAliasing(module);
  // Where SPIR-V gives any value for a division by zero, C++ lets a compiler assume there is none.
  LOOPGUARD_RETURN_IF_ERROR(module.spirv() == nullptr ? LowerToSpirv(module, options)
                                                      : spirv::DefineIntegers(module, options));
  AskForUnrolling(module, short_loops);
  if (for_hlsl) ExchangeForAtomicStores(module);
  MakeArithmeticWrap(module);
  HoistContinuesFromSwitches(module);
  PinReads(module);
  RewriteOpenEnds(module);
  if (const absl::Status valid = Validate(module); !valid.ok()) {
    return absl::InternalError(
        fmt::format("preparing for SPIRV-Cross broke the IR: {}", MessageOf(valid)));
  }
  LOOPGUARD_ASSIGN_OR_RETURN(spirv::Words words, WriteSpirv(module));
  if (module.spirv()->byte_swapped) {
    for (uint32_t& word : words) word = spirv::SwapBytes(word);
  }
  return words;
}

}  // namespace loopguard::cross
