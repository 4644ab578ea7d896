// The operations of the IR that SPIR-V has an instruction for. The reader and the writer use this
// table in opposite directions, so what is lifted is written back as the same opcode.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"
#include "spirv/unified1/GLSL.std.450.h"
#include "src/spirv/words.h"

namespace loopguard::spirv {

// What an opcode takes its first operand to be.
enum class Domain : uint8_t { kBool, kFloat, kSigned, kUnsigned, kInteger };

struct Equivalent {
  Op op;
  Domain domain;
  uint32_t opcode;
  uint32_t glsl = GLSLstd450Bad;  // The instruction of GLSL.std.450, for an OpExtInst.
};

inline constexpr Equivalent kEquivalents[] = {
    {Op::kAdd, Domain::kInteger, SpvOpIAdd},
    {Op::kAdd, Domain::kFloat, SpvOpFAdd},
    {Op::kSub, Domain::kInteger, SpvOpISub},
    {Op::kSub, Domain::kFloat, SpvOpFSub},
    {Op::kMul, Domain::kInteger, SpvOpIMul},
    {Op::kMul, Domain::kFloat, SpvOpFMul},
    {Op::kDiv, Domain::kSigned, SpvOpSDiv},
    {Op::kDiv, Domain::kUnsigned, SpvOpUDiv},
    {Op::kDiv, Domain::kFloat, SpvOpFDiv},
    {Op::kMod, Domain::kSigned, SpvOpSRem},
    {Op::kMod, Domain::kUnsigned, SpvOpUMod},
    {Op::kMod, Domain::kFloat, SpvOpFRem},
    {Op::kNegate, Domain::kSigned, SpvOpSNegate},
    {Op::kNegate, Domain::kFloat, SpvOpFNegate},
    {Op::kAnd, Domain::kInteger, SpvOpBitwiseAnd},
    {Op::kAnd, Domain::kBool, SpvOpLogicalAnd},
    {Op::kOr, Domain::kInteger, SpvOpBitwiseOr},
    {Op::kOr, Domain::kBool, SpvOpLogicalOr},
    {Op::kXor, Domain::kInteger, SpvOpBitwiseXor},
    {Op::kComplement, Domain::kInteger, SpvOpNot},
    {Op::kNot, Domain::kBool, SpvOpLogicalNot},
    {Op::kShiftLeft, Domain::kInteger, SpvOpShiftLeftLogical},
    {Op::kShiftRight, Domain::kSigned, SpvOpShiftRightArithmetic},
    {Op::kShiftRight, Domain::kUnsigned, SpvOpShiftRightLogical},
    {Op::kEqual, Domain::kInteger, SpvOpIEqual},
    {Op::kEqual, Domain::kFloat, SpvOpFOrdEqual},
    {Op::kEqual, Domain::kBool, SpvOpLogicalEqual},
    {Op::kNotEqual, Domain::kInteger, SpvOpINotEqual},
    {Op::kNotEqual, Domain::kFloat, SpvOpFUnordNotEqual},
    {Op::kNotEqual, Domain::kBool, SpvOpLogicalNotEqual},
    {Op::kLess, Domain::kSigned, SpvOpSLessThan},
    {Op::kLess, Domain::kUnsigned, SpvOpULessThan},
    {Op::kLess, Domain::kFloat, SpvOpFOrdLessThan},
    {Op::kLessEqual, Domain::kSigned, SpvOpSLessThanEqual},
    {Op::kLessEqual, Domain::kUnsigned, SpvOpULessThanEqual},
    {Op::kLessEqual, Domain::kFloat, SpvOpFOrdLessThanEqual},
    {Op::kGreater, Domain::kSigned, SpvOpSGreaterThan},
    {Op::kGreater, Domain::kUnsigned, SpvOpUGreaterThan},
    {Op::kGreater, Domain::kFloat, SpvOpFOrdGreaterThan},
    {Op::kGreaterEqual, Domain::kSigned, SpvOpSGreaterThanEqual},
    {Op::kGreaterEqual, Domain::kUnsigned, SpvOpUGreaterThanEqual},
    {Op::kGreaterEqual, Domain::kFloat, SpvOpFOrdGreaterThanEqual},
    {Op::kAll, Domain::kBool, SpvOpAll},
    {Op::kAny, Domain::kBool, SpvOpAny},
    {Op::kAbs, Domain::kSigned, SpvOpExtInst, GLSLstd450SAbs},
    {Op::kAbs, Domain::kFloat, SpvOpExtInst, GLSLstd450FAbs},
    {Op::kMin, Domain::kSigned, SpvOpExtInst, GLSLstd450SMin},
    {Op::kMin, Domain::kUnsigned, SpvOpExtInst, GLSLstd450UMin},
    {Op::kMin, Domain::kFloat, SpvOpExtInst, GLSLstd450FMin},
    {Op::kMax, Domain::kSigned, SpvOpExtInst, GLSLstd450SMax},
    {Op::kMax, Domain::kUnsigned, SpvOpExtInst, GLSLstd450UMax},
    {Op::kMax, Domain::kFloat, SpvOpExtInst, GLSLstd450FMax},
    {Op::kClamp, Domain::kSigned, SpvOpExtInst, GLSLstd450SClamp},
    {Op::kClamp, Domain::kUnsigned, SpvOpExtInst, GLSLstd450UClamp},
    {Op::kClamp, Domain::kFloat, SpvOpExtInst, GLSLstd450FClamp},
};

// Of a scalar or a vector; never kInteger.
inline Domain DomainOf(const Types& types, TypeId type) {
  const Type& scalar = types[ScalarOf(type)];
  if (scalar.kind == TypeKind::kBool) return Domain::kBool;
  if (scalar.kind == TypeKind::kFloat) return Domain::kFloat;
  return scalar.is_signed ? Domain::kSigned : Domain::kUnsigned;
}

constexpr bool IsInteger(Domain domain) { return domain >= Domain::kSigned; }

// The flag that stands for a decoration in the IR, or 0.
constexpr uint8_t FlagOf(uint32_t decoration) {
  switch (decoration) {
    case SpvDecorationNoSignedWrap: return kNoSignedWrap;
    case SpvDecorationNoUnsignedWrap: return kNoUnsignedWrap;
    case SpvDecorationRelaxedPrecision: return kRelaxedPrecision;
    default: return 0;
  }
}

}  // namespace loopguard::spirv
