// How the IR carries a SPIR-V instruction that it has no operation for: as `spirv.pure`,
// `spirv.effect`, `spirv.unknown` or `terminate_invocation`. The words that its `aux` names are
//
//   the opcode, with the flags below
//   the arguments: all that follows the result id, with ids of the module's declarations in place
//   for each IR operand, the index of the argument that its id replaces
//
// The result type is the IR instruction's type.
#pragma once

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "loopguard/ir/builder.h"
#include "src/spirv/words.h"

namespace loopguard::spirv {

enum CarriedFlags : uint32_t {
  // It has a result type and id although it yields nothing, as an OpExtInst may.
  kVoidResult = 1 << 16,
  // We cannot tell its ids from its literals. Its operands are the values that it may name, and
  // they must have their old ids when it is written.
  kVerbatim = 1 << 17,
  // Debug information. Its arguments may name a variable that is not an operand, so that no proof
  // or pass is held back. It is left out once that variable is gone.
  kDebug = 1 << 18,
};

// Makes a carried instruction:
//
//   Carried(SpvOpImageFetch).Value(image).Value(at).Emit(b, Op::kSpirvEffect, texel_type);
class Carried {
 public:
  explicit Carried(uint32_t opcode, uint32_t flags = 0) : words_{opcode | flags} {}

  // A literal, or the id of a declaration.
  Carried& Word(uint32_t word) {
    words_.push_back(word);
    return *this;
  }
  Carried& Value(ValueId value, uint32_t old_id = 0) {
    places_.push_back(static_cast<uint32_t>(words_.size() - 1));
    operands_.push_back(value);
    return Word(old_id);
  }

  // The last call on this object.
  InstId Emit(Builder& builder, Op op, TypeId type) {
    words_.insert(words_.end(), places_.begin(), places_.end());
    const uint32_t aux = builder.module().AddWords({words_.data(), words_.size()});
    return builder.Emit(op, type, Values(operands_.data(), operands_.size()), aux);
  }

 private:
  absl::InlinedVector<uint32_t, 16> words_;
  absl::InlinedVector<uint32_t, 8> places_;
  absl::InlinedVector<ValueId, 8> operands_;
};

struct CarriedView : InstView {
  static bool Fits(const Module& module, InstId id) {
    return Has(module.op(id), kForeign) || module.op(id) == Op::kTerminate;
  }
  CarriedView(const Module& module, InstId id) : InstView(module, id) { Expect<CarriedView>(); }
  using InstView::operands;

  uint32_t opcode() const { return words()[0] & SpvOpCodeMask; }
  bool Is(CarriedFlags flag) const { return (words()[0] & flag) != 0; }
  bool has_result() const { return module().type_of(id()) != kVoid || Is(kVoidResult); }
  WordSpan arguments() const { return words().subspan(1, words().size() - 1 - operands().size()); }
  WordSpan places() const { return words().last(operands().size()); }

 private:
  WordSpan words() const { return module().words(aux()); }
};

}  // namespace loopguard::spirv
