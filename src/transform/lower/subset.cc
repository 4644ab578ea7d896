#include "src/transform/lower/subset.h"

#include <algorithm>
#include <string_view>

#include "src/spirv/carried.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

// The loads and stores that the passes after move-continuing add for each operation of a step.
constexpr size_t kLaterGrowth = 16;

bool IsContinueInSwitch(const Module& module, InstId inst) {
  if (module.op(inst) != Op::kContinue) return false;
  InstId control = module.Parent(inst);
  while (module.op(control) == Op::kIf) control = module.Parent(control);
  return module.op(control) == Op::kSwitch;
}

// These two name what puts an instruction outside the subset, or give nothing.
std::string_view ControlOutsideSubset(const Module& module, InstId inst) {
  const Op op = module.op(inst);
  if (op == Op::kTerminate) return "a kill";
  if (IsContinueInSwitch(module, inst)) return "a 'continue' in a 'switch'";
  if (op == Op::kLoop && !HasPlainStep(module, {module, inst}, kMaxStep * kLaterGrowth))
    return "this continuing block";
  if (!Has(op, kJump) || op == Op::kBreakIf || module.operands(inst).empty()) return {};
  const bool passes_pointer = module.type_info(module.operands(inst)[0]).kind == TypeKind::kPointer;
  return passes_pointer ? "a pointer that is chosen at run time" : "a phi";
}

std::string_view DataOutsideSubset(const Module& module, InstId inst, SpirvConsumer consumer) {
  const bool is_msl = consumer == SpirvConsumer::kMsl;
  for (const ValueId value : module.operands(inst)) {
    if (module.op(value) == Op::kUndef &&
        module.types().layout(module.type_of(value)).constructible)
      return "an undefined value";
    if (IsConstantExpression(module, value)) return "a constant expression";
    if (is_msl && HoldsBools(module, value)) return "a bool in this array, struct or variable";
  }
  if (!is_msl) return RunTimePart(module, inst) ? "a store to a lane at a run-time index" : "";
  if (MovesNativeArray(module, inst)) return "a copy of a whole array";
  return StoresPadding(module, inst) ? "a store of three lanes at once" : "";
}

}  // namespace

bool IsCarriedAs(const Module& module, InstId inst, uint32_t opcode) {
  return Has(module.op(inst), kForeign) && CarriedView(module, inst).opcode() == opcode;
}

uint32_t GlslNumberOf(const Module& module, InstId inst) {
  if (!IsCarriedAs(module, inst, SpvOpExtInst)) return GLSLstd450Bad;
  const WordSpan arguments = CarriedView(module, inst).arguments();
  const uint32_t number = arguments.size() > 1 ? arguments[1] : uint32_t{GLSLstd450Bad};
  // The reader takes only this set for pure. The two that write are in no other set that it knows.
  const bool writes = module.op(inst) == Op::kSpirvEffect &&
                      (number == GLSLstd450Modf || number == GLSLstd450Frexp);
  const bool is_glsl =
      (module.op(inst) == Op::kSpirvPure || writes) && module.type_of(inst) != kVoid;
  return is_glsl ? number : uint32_t{GLSLstd450Bad};
}

bool HasPlainStep(const Module& module, const LoopView& loop, size_t most) {
  const auto is_plain = [&](ValueId value) {
    return IsScalarOrVector(module.type_of(value)) ||
           module.type_info(value).kind == TypeKind::kPointer;
  };
  size_t size = 0;
  for (const InstId inst : InstsOf(module, loop.continuing())) {
    const Op op = module.op(inst);
    const Values operands = module.operands(inst);
    const bool is_simple = op == Op::kNextIteration || op == Op::kVar ||
                           MemoryView::Fits(module, inst) || (Has(op, kPure) && !Has(op, kForeign));
    // SPIRV-Cross may skip this block in one of its rounds, and then fails to find a store's
    // pointer.
    const bool stores_to_part =
        op == Op::kStoreLane || (op == Op::kStore && module.op(operands[0]) == Op::kAccess);
    if (!is_simple || stores_to_part || (module.type_of(inst) != kVoid && !is_plain(inst)) ||
        !std::all_of(operands.begin(), operands.end(), is_plain)) {
      return false;
    }
    size += 1 + operands.size();
  }
  return size <= most;
}

bool IsConstantExpression(const Module& module, ValueId value) {
  return module[value].block == Module::root() && !VarView::Fits(module, value) &&
         !module.operands(value).empty();
}

bool HoldsBools(const Module& module, ValueId value) {
  const Type& type = module.type_info(value);
  const bool is_pointer = type.kind == TypeKind::kPointer;
  const TypeId held = is_pointer ? type.element : module.type_of(value);
  if (!IsScalarOrVector(held)) return module.types().layout(held).has_bool;
  return ScalarOf(held) == kBool && is_pointer && type.space == AddressSpace::kWorkgroup;
}

bool MovesNativeArray(const Module& module, InstId inst) {
  if (module.op(inst) != Op::kLoad && module.op(inst) != Op::kStore) return false;
  const Type& pointer = module.type_info(MemoryView(module, inst).pointer());
  return (pointer.space == AddressSpace::kWorkgroup || pointer.space == AddressSpace::kOut) &&
         module.types()[pointer.element].kind == TypeKind::kArray;
}

bool StoresPadding(const Module& module, InstId inst) {
  if (module.op(inst) != Op::kStore) return false;
  const Type& pointer = module.type_info(MemoryView(module, inst).pointer());
  const Type& held = module.types()[pointer.element];
  const TypeId column = held.kind == TypeKind::kMatrix ? held.element : pointer.element;
  return pointer.space == AddressSpace::kStorage && IsVector(column) && LanesOf(column) == 3;
}

ValueId RunTimePart(const Module& module, InstId inst) {
  if (module.op(inst) != Op::kStore && module.op(inst) != Op::kStoreLane) return {};
  const MemoryView store(module, inst);
  if (module.type_info(store.pointer()).space == AddressSpace::kStorage) return {};
  if (store.lane() && !module.IsConstant(store.lane())) return store.lane();
  if (module.op(store.pointer()) != Op::kAccess) return {};
  const AccessView access(module, store.pointer());
  const ValueId last = access.indices().back();
  const bool is_column = module.types()[WholeOf(module, access)].kind == TypeKind::kMatrix;
  return is_column && !module.IsConstant(last) ? last : ValueId();
}

TypeId WholeOf(const Module& module, const AccessView& access) {
  TypeId type = module.type_info(access.base()).element;
  for (const ValueId index : access.indices().first(access.indices().size() - 1)) {
    const bool is_member = module.types()[type].kind == TypeKind::kStruct;
    type = module.types().Part(type, is_member ? static_cast<uint32_t>(module.bits(index)) : 0);
  }
  return type;
}

absl::Status CheckSubset(Module& module, Lowering& lowering) {
  std::string_view found;
  for (const FunctionId function : module.functions()) {
    ForEachInst(module, module[function].body, [&](InstId inst) {
      if (found.empty()) found = ControlOutsideSubset(module, inst);
      if (found.empty()) found = DataOutsideSubset(module, inst, lowering.consumer);
    });
  }
  return found.empty() ? absl::OkStatus() : Refuse(found, lowering.consumer);
}

}  // namespace loopguard::spirv
