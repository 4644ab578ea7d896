// The middle layer of the bytecode compiler: variables, and the steps of each instruction that is
// not control flow.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "test/reference/cell_allocator.h"

namespace loopguard::reference {

class InstructionCompiler : protected CellAllocator {
 protected:
  InstructionCompiler(const Module& module, const BytecodeOptions& options)
      : CellAllocator(module, options), cell_(module.inst_bound()), direct_(module.inst_bound()) {}

  // --- Cells.

  uint32_t Define(ValueId value) { return cell_[value] = Allocate(module_.type_of(value)).first; }
  Cells AllocateAll(Values values) {
    const uint32_t first = NextCell();
    for (const ValueId value : values) Define(value);
    return {first, NextCell() - first};
  }

  // The first cell of an operand.
  uint32_t Use(ValueId value) {
    if (module_.op(value) == Op::kUndef) {
      const Cells cells = Allocate(module_.type_of(value));
      for (uint32_t at = 0; at < cells.count; ++at) Emit(Code::kUndefine, cells.first + at);
      code_.has_undefined |= module_.dialect() == Dialect::kSpirv;
      return cells.first;
    }
    if (cell_[value] == 0 && module_.IsConstant(value)) {
      cell_[value] = Allocate(module_.type_of(value), value).first;
    }
    return cell_[value];
  }

  uint32_t AddRegion(const Region& region) {
    code_.regions.push_back(region);
    const auto index = static_cast<uint32_t>(code_.regions.size() - 1);
    return Constant(std::bit_cast<uint64_t>(Pointer{.cell = region.cells.first, .region = index}));
  }

  bool IsShared(ValueId var) const {
    const Type& pointer = module_.type_info(var);
    if (pointer.space == AddressSpace::kStorage) {
      return pointer.access != Access::kRead ||
             (module_.dialect() == Dialect::kSpirv && !options_.read_only_is_fixed);
    }
    return pointer.space == AddressSpace::kWorkgroup || pointer.space == AddressSpace::kOther;
  }
  bool IsOwn(ValueId var) const { return VarView(module_, var).space() <= AddressSpace::kPrivate; }
  bool StartsUndefined(ValueId var) const {
    return module_.dialect() == Dialect::kSpirv && IsOwn(var) &&
           !VarView(module_, var).initializer();
  }

  void AllocateVariables() {
    std::vector<ValueId> variables;
    ForEachInst(module_, [&](InstId inst) {
      if (module_.op(inst) == Op::kVar) variables.push_back(inst);
    });
    code_.storage = IdMap<ValueId, Cells>(module_.inst_bound());
    const auto allocate = [&](bool own, bool shared) {
      for (const ValueId var : variables) {
        if (IsOwn(var) != own || IsShared(var) != shared) continue;
        code_.storage[var] = Allocate(VarView(module_, var).stored_type());
      }
      return NextCell();
    };
    code_.own_end = allocate(true, false);
    code_.shared_end = allocate(false, true);
    allocate(false, false);
    for (const ValueId var : variables) {
      const Region region = {code_.storage[var], IsShared(var), StartsUndefined(var),
                             options_.runtime_array_length,
                             TailStride(VarView(module_, var).stored_type())};
      code_.region_of.Set(var, code_.regions.size());
      code_.has_undefined |= region.undefined;
      cell_[var] = AddRegion(region);
      if (!region.shared && !region.undefined) direct_[var] = region.cells.first;
    }
  }

  // --- Steps.

  uint32_t Here() const { return code_.steps.size(); }
  Step& Emit(Code code, uint32_t out = 0, std::array<uint32_t, 4> in = {}) {
    return code_.steps.emplace_back(Step{.code = code, .out = out, .in = in});
  }
  void Copy(uint32_t to, uint32_t from, uint32_t count) {
    Emit(count == 1 ? Code::kCopy : Code::kCopyMany, to, {from, count});
  }

  // Assigns all of `to` at once, since the arguments may be among them.
  void Assign(Values arguments, Values to) {
    if (to.empty()) return;
    const uint32_t first = NextCell();
    for (const ValueId argument : arguments) Allocate(module_.type_of(argument));
    uint32_t next = first;
    for (const ValueId argument : arguments) {
      Copy(next, Use(argument), SizeOf(argument));
      next += SizeOf(argument);
    }
    Copy(cell_[to[0]], first, next - first);
  }

  // --- Memory.

  // A pointer's cell, and the pointee's first cell if that is fixed and needs no choices.
  struct Address {
    uint32_t pointer = 0;
    uint32_t direct = 0;
  };

  Address AddressOf(ValueId pointer) { return {Use(pointer), direct_[pointer]}; }

  Address Index(Address base, TypeId type, Values indices) {
    for (const ValueId index : indices) {
      const uint32_t count = PartCount(type);
      const bool is_unsized =
          types_[type].kind == TypeKind::kArray && types_.layout(type).runtime_sized;
      const bool fixed = !is_unsized && module_.IsConstant(index) && module_.bits(index) < count;
      const uint32_t at = fixed ? module_.bits(index) : 0;
      const auto offset = static_cast<uint32_t>(Offset(type, at));
      type = PartType(type, at);
      if (fixed && base.direct != 0) {
        auto pointer = std::bit_cast<Pointer>(code_.initial_cells[base.pointer]);
        pointer.cell += offset;
        base = {Constant(std::bit_cast<uint64_t>(pointer)), pointer.cell};
        continue;
      }
      const uint32_t next = Constant(0);
      if (fixed) {
        Emit(Code::kIndex, next, {base.pointer, Constant(offset), offset + 1, 1});
      } else {
        Emit(Code::kIndex, next, {base.pointer, Use(index), is_unsized ? 0 : count, sizes_[type]});
      }
      base = {next, 0};
    }
    return base;
  }

  // What a load or a store reaches, atomic or not.
  Address Target(InstId inst) {
    const std::optional<MemoryView> access = As<MemoryView>(module_, inst);
    if (!access) return AddressOf(module_.operands(inst)[0]);
    const Address whole = AddressOf(access->pointer());
    const ValueId lane = access->lane();
    return lane ? Index(whole, module_.type_info(access->pointer()).element, {&lane, 1}) : whole;
  }
  void Load(uint32_t to, Address from, uint32_t count) {
    if (from.direct != 0) return Copy(to, from.direct, count);
    Emit(Code::kLoad, to, {from.pointer, count});
  }
  void Store(Address to, uint32_t from, uint32_t count) {
    if (to.direct != 0) return Copy(to.direct, from, count);
    Emit(Code::kStore, to.pointer, {from, count});
  }

  // Dawn on Vulkan zeroes a variable on entry to its function, and not where it is declared. The
  // difference shows in a loop, where it keeps what the last trip stored.
  void ZeroVariablesOf(FunctionId function) {
    if (module_.dialect() != Dialect::kWgsl) return;
    ForEachInst(module_, module_[function].body, [&](InstId inst) {
      if (module_.op(inst) != Op::kVar || VarView(module_, inst).initializer()) return;
      Emit(Code::kZero, code_.storage[inst].first, {0, code_.storage[inst].count});
    });
  }

  void Declare(const VarView& var) {
    const Cells cells = code_.storage[var.id()];
    if (var.initializer()) return Copy(cells.first, Use(var.initializer()), cells.count);
    if (!IsOwn(var.id())) return;
    if (module_.dialect() == Dialect::kWgsl) {
      Emit(Code::kZeroAgain, cells.first, {0, cells.count});
      return;
    }
    const uint32_t unset = Constant(kUnset);
    for (uint32_t at = 0; at < cells.count; ++at) Copy(cells.first + at, unset, 1);
  }

  void AccessPart(const AccessView& access) {
    const Type& base = module_.type_info(access.base());
    if (base.kind == TypeKind::kPointer) {
      const Address part = Index(AddressOf(access.base()), base.element, access.indices());
      cell_[access.id()] = part.pointer;
      direct_[access.id()] = part.direct;
      return;
    }
    const Cells whole = {Use(access.base()), SizeOf(access.base())};
    const Address part =
        Index({AddRegion({whole}), whole.first}, module_.type_of(access.base()), access.indices());
    Load(Define(access.id()), part, SizeOf(access.id()));
  }

  // `combine` makes the new value from the old one and the operand.
  void Atomic(InstId inst, Op combine) {
    const Values operands = module_.operands(inst);
    const Address at = AddressOf(operands[0]);
    const uint32_t old = Define(inst);
    const uint32_t updated = Allocate(module_.type_of(operands[1])).first;
    Load(old, at, 1);
    if (combine == Op::kSelect) {
      Apply(Op::kEqual, old + 1, {old, Use(operands[1])});
      Apply(combine, updated, {old, Use(operands[2]), old + 1});
    } else {
      Apply(combine, updated, {old, Use(operands[1])});
    }
    Store(at, updated, 1);
  }

  // --- Values.

  void Apply(Op op, uint32_t out, std::array<uint32_t, 4> in, uint8_t flags = 0) {
    const Scalar type = code_.cell_types[in[0]];
    if (!CanEvaluate(op, type)) unknown_ = op;
    if (!options_.honor_flags) flags = 0;
    if (!options_.signed_wrap && type.is_signed && op != Op::kShiftLeft) flags |= kNoSignedWrap;
    Code code = Code::kEvaluate;
    if (flags == 0 && !type.is_float) {
      if (op == Op::kGreater) {
        std::swap(in[0], in[1]);
        op = Op::kLess;
      }
      if (op == Op::kLess) code = Code::kLess;
      if (op == Op::kEqual) code = Code::kEqual;
      if (op == Op::kAdd) code = Code::kAdd;
      if (op == Op::kSub) code = Code::kSub;
      if (op == Op::kAnd) code = Code::kAnd;
      if (op == Op::kOr) code = Code::kOr;
    }
    Emit(code, out, in).operation = {op, type, code_.cell_types[out], module_.dialect(), flags};
  }

  void LaneByLane(InstId inst) {
    const Op op = module_.op(inst);
    const Values operands = module_.operands(inst);
    std::array<uint32_t, 4> in = {};
    for (size_t at = 0; at < operands.size(); ++at) {
      const bool by_matrix = op == Op::kMul && !IsScalarOrVector(module_.type_of(operands[at]));
      const bool is_pointer = module_.type_info(operands[at]).kind == TypeKind::kPointer;
      if (at == in.size() || by_matrix || is_pointer) return Refuse(inst);
      in[at] = Use(operands[at]);
    }
    if (operands.empty() || SizeOf(inst) == 0) return Refuse(inst);
    const uint32_t out = Define(inst);
    for (uint32_t lane = 0; lane < SizeOf(inst); ++lane) {
      Apply(op, out + lane, in, module_[inst].flags);
      for (size_t at = 0; at < operands.size(); ++at) in[at] += SizeOf(operands[at]) > 1 ? 1 : 0;
    }
  }

  void Reduce(InstId inst, Op op, uint32_t lanes, uint32_t count) {
    const uint32_t out = Define(inst);
    Copy(out, lanes, 1);
    for (uint32_t at = 1; at < count; ++at) Apply(op, out, {out, lanes + at});
  }

  void Dot(const BinaryView& dot) {
    const uint32_t lhs = Use(dot.lhs());
    const uint32_t rhs = Use(dot.rhs());
    const Cells products = Allocate(module_.type_of(dot.lhs()));
    for (uint32_t at = 0; at < products.count; ++at) {
      Apply(Op::kMul, products.first + at, {lhs + at, rhs + at});
    }
    Reduce(dot.id(), Op::kAdd, products.first, products.count);
  }

  // Repeating the operands fills a splat too.
  void Construct(InstId inst) {
    const Values parts = module_.operands(inst);
    const uint32_t out = Define(inst);
    for (uint32_t filled = 0, at = 0; !parts.empty() && filled < SizeOf(inst); ++at) {
      const ValueId part = parts[at % parts.size()];
      Copy(out + filled, Use(part), SizeOf(part));
      filled += SizeOf(part);
    }
  }

  void Swizzle(const SwizzleView& swizzle) {
    const uint32_t from = Use(swizzle.vector());
    const uint32_t out = Define(swizzle.id());
    for (uint32_t at = 0; at < SizeOf(swizzle.id()); ++at)
      Copy(out + at, from + swizzle.lanes()[at], 1);
  }

  void Call(const CallView& call) {
    Assign(call.arguments(), module_.params(module_[call.callee()].body));
    Emit(Code::kCall, call.callee().index);
    Copy(Define(call.id()), code_.functions[call.callee()].result.first, SizeOf(call.id()));
  }

  // The module is refused, but the instruction's users still need cells.
  void Refuse(InstId inst) {
    unknown_ = module_.op(inst);
    Define(inst);
  }

  void Plain(InstId inst) {
    const Values operands = module_.operands(inst);
    switch (module_.op(inst)) {
      case Op::kPhony:
      case Op::kForwardProgress:
      case Op::kStorageBarrier:
      case Op::kTextureBarrier:
      case Op::kWorkgroupBarrier: return;
      case Op::kDiscard: Emit(Code::kDiscard); return;
      case Op::kVar: return Declare({module_, inst});
      case Op::kOverride:
        if (operands.empty() || module_.IsConstant(operands[0])) {
          code_.storage[inst] =
              Allocate(module_.type_of(inst), VarView(module_, inst).initializer());
          cell_[inst] = code_.storage[inst].first;
          return;
        }
        [[fallthrough]];
      case Op::kLet:
        cell_[inst] = Use(operands[0]);
        direct_[inst] = direct_[operands[0]];
        return;
      case Op::kBitcast: {
        if (SizeOf(inst) != SizeOf(operands[0])) return Refuse(inst);
        const uint32_t from = Use(operands[0]);
        return Copy(Define(inst), from, SizeOf(inst));
      }
      case Op::kAccess: return AccessPart({module_, inst});
      case Op::kLoad:
      case Op::kLoadLane:
      case Op::kAtomicLoad:
      case Op::kWorkgroupUniformLoad: {
        const Address from = Target(inst);
        return Load(Define(inst), from, SizeOf(inst));
      }
      case Op::kStore:
      case Op::kStoreLane:
      case Op::kAtomicStore: {
        const Address to = Target(inst);
        return Store(to, Use(operands.back()), SizeOf(operands.back()));
      }
      case Op::kAtomicAdd: return Atomic(inst, Op::kAdd);
      case Op::kAtomicSub: return Atomic(inst, Op::kSub);
      case Op::kAtomicMin: return Atomic(inst, Op::kMin);
      case Op::kAtomicMax: return Atomic(inst, Op::kMax);
      case Op::kAtomicAnd: return Atomic(inst, Op::kAnd);
      case Op::kAtomicOr: return Atomic(inst, Op::kOr);
      case Op::kAtomicXor: return Atomic(inst, Op::kXor);
      case Op::kAtomicCompareExchangeWeak: return Atomic(inst, Op::kSelect);
      case Op::kArrayLength: Emit(Code::kLength, Define(inst), {cell_[operands[0]]}); return;
      case Op::kCall: return Call({module_, inst});
      case Op::kConstruct: return Construct(inst);
      case Op::kSwizzle: return Swizzle({module_, inst});
      case Op::kAll: return Reduce(inst, Op::kAnd, Use(operands[0]), SizeOf(operands[0]));
      case Op::kAny: return Reduce(inst, Op::kOr, Use(operands[0]), SizeOf(operands[0]));
      case Op::kDot: return Dot({module_, inst});
      default: return LaneByLane(inst);
    }
  }

  IdMap<ValueId, uint32_t> cell_;    // 0 until it has any.
  IdMap<ValueId, uint32_t> direct_;  // Address::direct, for pointers.
  uint32_t zero_ = 0;
  Op unknown_ = Op::kNone;
};

}  // namespace loopguard::reference
