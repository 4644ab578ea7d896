#pragma once

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// Members, indices, swizzles, pointers, loads and stores. Each function changes its operand in
// place. A chain such as `a[i].b[j]` is held back until its end, and becomes one `access`.
class Accessor {
 public:
  explicit Accessor(Context& c) : c_(c) {}

  bool Member(Operand& base, Name name);
  bool Index(Operand& base, Operand& index);
  bool AddressOf(Operand& reference);
  bool Dereference(Operand& pointer);

  // Ends a chain. Of the operands with one under way, this is the latest.
  void Flush(Operand& operand) {
    if (operand.pending != 0) EmitAccess(operand);
  }

  // Ends a chain, and loads a reference. Anything else but a value is an error.
  bool ToValue(Operand& operand);

  // `reference` is flushed and writable, and `value` has its type.
  bool Store(const Operand& reference, ValueId value);
  // Calls the atomic function `op` on a reference to an atomic, with `value` if there is one.
  bool Atomically(Op op, Operand reference, std::optional<Operand> value, Operand& result);

 private:
  void EmitAccess(Operand& operand);
  void EndChain(Operand& operand);
  bool OpenBase(Operand& base);
  void Step(Operand& base, ValueId index, TypeId part);
  bool StructMember(Operand& base, Name name);
  bool Swizzle(Operand& base, Name name);
  void SelectLane(Operand& reference, const Operand& index);

  Context& c_;
  // The base and the indices of each chain under way, innermost last.
  absl::InlinedVector<ValueId, 32> pending_;
};

}  // namespace loopguard::wgsl
