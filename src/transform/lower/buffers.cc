// Buffers. SPIR-V gives a type one layout or none, so an array or struct in a buffer has another
// type there than the same value has elsewhere. These passes see to it that none moves whole, which
// also leaves the padding of a storage buffer untouched, as WGSL requires.
#include <string>
#include <utility>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
namespace {

bool IsAggregate(const Type& type) {
  return type.kind == TypeKind::kArray || type.kind == TypeKind::kStruct;
}

// Recursion follows the nesting of a type, which CheckFeatures has bounded.
class CopySplitter {
 public:
  explicit CopySplitter(Rewriter& b) : b_(b) {}

  ValueId Read(ValueId pointer) {
    const TypeId type = Pointee(pointer);
    if (!IsAggregate(b_.info(type)) || b_.exhausted()) return b_.Load(pointer);
    if (NeedsLoop(type)) {
      const ValueId copy = b_.Temporary(type);
      b_.Count(b_.U32(0), Length(type), 1, [&](ValueId index) {
        const ValueId element = Read(b_.Part(pointer, {index}));
        b_.Store(b_.Part(copy, {index}), element);
      });
      return b_.Load(copy);
    }
    std::vector<ValueId> parts(b_.info(type).count);
    for (uint32_t at = 0; at < parts.size(); ++at) parts[at] = Read(b_.Part(pointer, {b_.U32(at)}));
    return b_.Construct(type, parts);
  }

  // Returns the last instruction that it makes.
  InstId Write(ValueId pointer, ValueId value) {
    const TypeId type = Pointee(pointer);
    if (!IsAggregate(b_.info(type)) || b_.exhausted()) return b_.Store(pointer, value);
    if (NeedsLoop(type)) {
      return b_.Count(b_.U32(0), Length(type), 1, [&](ValueId index) {
        const ValueId element = ElementOf(value, index);
        Write(b_.Part(pointer, {index}), element);
      });
    }
    InstId last;
    for (uint32_t at = 0; at < b_.info(type).count; ++at) {
      const ValueId part = b_.Extract(value, at);
      last = Write(b_.Part(pointer, {b_.U32(at)}), part);
    }
    return last;
  }

 private:
  static constexpr uint32_t kMaxUnrolledElements = 4;

  TypeId Pointee(ValueId pointer) const { return b_.module().type_info(pointer).element; }

  bool NeedsLoop(TypeId type) const {
    const Type array = b_.info(type);
    return array.kind == TypeKind::kArray &&
           (array.sized_by || array.count > kMaxUnrolledElements ||
            IsAggregate(b_.info(array.element)));
  }

  // An expression of specialisation constants is named by its id: it is not to be an operand.
  ValueId Length(TypeId type) {
    const Type array = b_.info(type);
    if (!array.sized_by) return b_.U32(array.count);
    const uint32_t id = b_.module().origin(array.sized_by);
    return b_.AsUnsigned(b_.Pure(SpvOpCopyObject, b_.type_of(array.sized_by), {id}));
  }

  ValueId ElementOf(ValueId array, ValueId index) {
    const bool all_equal = b_.module().IsConstant(array) && b_.module().operands(array).size() == 1;
    return all_equal ? b_.Extract(array, 0) : b_.Part(array, {index});
  }

  Rewriter& b_;
};

InstId StoreByLanes(Rewriter& b, ValueId pointer, ValueId value) {
  const TypeId type = b.type_of(value);
  InstId last;
  for (uint32_t at = 0; at < b.info(type).count; ++at) {
    const ValueId part = b.Extract(value, at);
    last = IsVector(type) ? b.StoreLane(pointer, b.U32(at), part)
                          : StoreByLanes(b, b.Part(pointer, {b.U32(at)}), part);
  }
  return last;
}

// SPIR-V wants each buffer to be a struct that is marked as a block, and a block in no other
// struct.
class BufferWrapper {
 public:
  BufferWrapper(Module& module, Growth* growth)
      : b_(module, growth), module_(module), wrapped_(module.inst_bound()) {}

  void Run() {
    for (const InstId var : InstsOf(module_, Module::root())) {
      if (module_.op(var) != Op::kVar || b_.exhausted()) continue;
      if (IsBufferSpace(VarView(module_, var).space())) Retype(var);
    }
    b_.Rewrite([&](InstId inst) { return Lower(inst); });
  }

 private:
  static constexpr size_t kBytesPerMember = 128;  // Its record, and then its decorations.

  void Retype(ValueId var) {
    const Type pointer = module_.type_info(var);
    wrapped_[var] = b_.info(pointer.element).kind == TypeKind::kStruct ? 0 : 1;
    Struct block = {.name = std::string(module_.name(var)) + "_block",
                    .members = {{.name = "value", .type = pointer.element}}};
    if (wrapped_[var] == 0) block.members = module_.types().structure(pointer.element).members;
    for (const Member& member : block.members)
      b_.Charge(kBytesPerMember + (2 * member.name.size()));
    const TypeId type = module_.types().AddStruct(std::move(block));
    module_.SetType(var, module_.types().Pointer(pointer.space, type, pointer.access));
  }

  ValueId Lower(InstId inst) {
    if (b_.op(inst) == Op::kArrayLength) return Length(UnaryView(module_, inst).operand());
    // Every instruction that takes a pointer takes it first.
    if (module_.operands(inst).empty() || wrapped_.Get(module_.operands(inst)[0]) == 0) return {};
    ValueVector operands = b_.operands(inst);
    if (b_.op(inst) == Op::kAccess) {
      operands.insert(operands.begin() + 1, b_.U32(0));
    } else {
      operands[0] = b_.Part(operands[0], {b_.U32(0)});
    }
    module_.SetOperands(inst, operands);
    return {};
  }

  // Each function asks once, on entry. HLSL asks with a statement, which would keep the test of a
  // loop out of its `for (...)`.
  ValueId Length(ValueId array) {
    const ValueId var = b_.PathOf(array).root;
    const FunctionId function = module_[b_.block()].function;
    ValueId length = lengths_.Get(var);
    if (length && module_[module_[length].block].function == function) return length;
    b_.AtStart(module_[function].body);
    const uint32_t last_member = b_.info(VarView(module_, var).stored_type()).count - 1;
    length = b_.Pure(SpvOpArrayLength, kU32, {var, last_member});
    lengths_.Set(var, length);
    return length;
  }

  Rewriter b_;
  Module& module_;
  IdMap<ValueId, uint8_t> wrapped_;
  IdMap<ValueId, ValueId> lengths_;
};

}  // namespace

absl::Status SplitBufferCopies(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  CopySplitter splitter(b);
  b.Rewrite([&](InstId inst) {
    if (module.op(inst) != Op::kLoad && module.op(inst) != Op::kStore) return ValueId();
    const MemoryView memory(module, inst);
    const Type pointer = module.type_info(memory.pointer());
    if (!IsBufferSpace(pointer.space) || !IsAggregate(b.info(pointer.element))) return ValueId();
    return memory.op() == Op::kLoad ? splitter.Read(memory.pointer())
                                    : splitter.Write(memory.pointer(), memory.stored());
  });
  return absl::OkStatus();
}

// In MSL an array in workgroup memory or among the outputs has another type than its value has, and
// a store of three lanes writes four.
absl::Status SplitMslCopies(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  CopySplitter splitter(b);
  b.Rewrite([&](InstId inst) {
    const std::optional<MemoryView> memory = As<MemoryView>(module, inst);
    if (StoresPadding(module, inst)) return StoreByLanes(b, memory->pointer(), memory->stored());
    if (!MovesNativeArray(module, inst)) return ValueId();
    const TypeId array = module.type_info(memory->pointer()).element;
    if (b.types().layout(array).runtime_sized) return ValueId();  // Left for check-subset.
    return memory->op() == Op::kLoad ? splitter.Read(memory->pointer())
                                     : splitter.Write(memory->pointer(), memory->stored());
  });
  return SpillIndexedValues(module, lowering);
}

absl::Status WrapBuffers(Module& module, Lowering& lowering) {
  BufferWrapper(module, &lowering.growth).Run();
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
