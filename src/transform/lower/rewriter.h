// What the lowering passes share: a builder that also makes SPIR-V instructions, and the walk that
// replaces instructions one by one.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "spirv/unified1/GLSL.std.450.h"
#include "spirv/unified1/spirv.h"
#include "src/transform/lower/growth.h"

namespace loopguard::spirv {

// The id of the imported GLSL.std.450, which instructions name before the module is declared.
inline constexpr uint32_t kGlslImportId = 1;

// A copy of some operands, which outlives changes to the module.
using ValueVector = absl::InlinedVector<ValueId, 8>;

// An operand of a SPIR-V instruction: a value, or else a literal word.
struct Word {
  Word(ValueId id) : value(id) {}         // NOLINT(google-explicit-constructor)
  Word(uint32_t word) : literal(word) {}  // NOLINT(google-explicit-constructor)
  ValueId value = {};
  uint32_t literal = 0;
};
using WordVector = absl::InlinedVector<Word, 8>;

// A pointer or handle, as the variable or parameter that it comes from and the way from there.
struct AccessPath {
  ValueId root = {};
  ValueVector indices = {};
};

class Rewriter : public Builder {
 public:
  explicit Rewriter(Module& module, Growth* growth = nullptr) : Builder(module), growth_(growth) {}

  // Calls `lower` on each instruction of each function, with the builder standing before it. If it
  // returns a value, that takes the instruction's place and its uses.
  template <typename Lower>
  void Rewrite(const Lower& lower) {
    for (const FunctionId function : module().functions()) Rewrite(function, lower);
  }
  template <typename Lower>
  void Rewrite(FunctionId function, const Lower& lower) {
    ForEachInst(module(), module()[function].body, [&](InstId inst) {
      if (exhausted()) return;
      UpdateOperands(inst);
      Before(inst);
      if (const ValueId value = lower(inst)) {
        Substitute(inst, value);
        module().Remove(inst);
      }
    });
  }
  // The uses of `old` that Rewrite meets from now on become uses of `value`.
  void Substitute(ValueId old, ValueId value);

  // --- Questions.

  Types& types() const { return module().types(); }
  Op op(InstId inst) const { return module().op(inst); }
  TypeId type_of(ValueId value) const { return module().type_of(value); }
  Type info(TypeId type) const { return types()[type]; }
  ValueVector operands(InstId inst) const;
  bool IsFloat(TypeId type) const;  // A scalar or vector of floats.
  bool IsInt(TypeId type) const;
  AccessPath PathOf(ValueId pointer) const;
  // The lanes of a scalar or vector constant. Empty for any other value.
  ValueVector ConstantLanes(ValueId value) const;

  // --- Values.

  // A scalar constant, or a vector with it in each lane.
  ValueId Number(TypeId type, double number);
  ValueId VectorConstant(TypeId type, const ValueVector& lanes);
  // A scalar as a vector of as many lanes as `shape`. Vectors stay as they are.
  ValueId Spread(ValueId value, TypeId shape);
  // The same bits as another type.
  ValueId As(TypeId type, ValueId value);
  ValueId AsUnsigned(ValueId value) { return As(ShapedLike(kU32, type_of(value)), value); }
  ValueId Min(ValueId a, ValueId b) { return Emit(Op::kMin, type_of(a), {a, b}); }
  ValueId Max(ValueId a, ValueId b) { return Emit(Op::kMax, type_of(a), {a, b}); }
  ValueId Extract(ValueId composite, uint32_t index);
  // Moves what `inst` computes to a new instruction before it. The caller makes `inst` into a use
  // of that, so its users need not be found.
  InstId MoveOut(InstId inst, TypeId type);
  // The lowest and the highest float of the type `from` that converts to the integer type `to`.
  std::pair<ValueId, ValueId> ConvertibleRange(TypeId from, TypeId to);
  ValueId Follow(const AccessPath& path);
  // A function variable that holds no value yet.
  ValueId Temporary(TypeId type) { return Var("", type); }

  // for (var i = first; i < end; i += step) body(i)
  template <typename Body>
  InstId Count(ValueId first, ValueId end, uint32_t step, const Body& body) {
    ValueId counter;
    return For([&] { counter = Var("i", first); }, [&] { return Less(Load(counter), end); },
               [&] { Increase(counter, step); }, [&](LoopView) { body(Load(counter)); })
        .id();
  }

  // --- SPIR-V that the IR only carries.

  ValueId Pure(SpvOp opcode, TypeId type, const WordVector& words);
  ValueId Effect(SpvOp opcode, TypeId type, const WordVector& words);
  ValueId Glsl(GLSLstd450 number, TypeId type, ValueList arguments);
  // For a module that is declared, in which GLSL.std.450 may have any id.
  void set_glsl_import(uint32_t id) { glsl_import_ = id; }

  // A barrier of the workgroup, which orders accesses to `memory`.
  ValueId Barrier(SpvMemorySemanticsMask memory);

  // --- The budget, if there is one: see Growth.

  bool exhausted() const { return growth_ != nullptr && growth_->exhausted(); }
  void Charge(size_t bytes) const {
    if (growth_ != nullptr) growth_->Charge(bytes);
  }

 private:
  ValueId Carry(Op op, SpvOp opcode, TypeId type, const WordVector& words);
  void UpdateOperands(InstId inst);
  void Increase(ValueId counter, uint32_t step);

  IdMap<ValueId, ValueId> substitutes_;
  Growth* growth_;
  uint32_t glsl_import_ = kGlslImportId;
};

// The entry points and all that they call, in the module's order.
std::vector<FunctionId> LiveFunctions(const Module& module);

}  // namespace loopguard::spirv
