// The operations of the IR and what is known about each. The table itself is ops.inc.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace loopguard {

enum class Op : uint16_t {
  kNone,
#define OP(name, spelling, signature, scalars, traits) k##name,
#include "loopguard/ir/ops.inc"
#undef OP
};

// Sets of scalar types, for an operation's signature.
enum Scalars : uint8_t {
  kBools = 1 << 0,
  kSignedConcrete = 1 << 1,
  kUnsigned = 1 << 2,
  kAbstractInts = 1 << 3,
  kF32s = 1 << 4,
  kOtherFloats = 1 << 5,
  kAbstractFloats = 1 << 6,
  kSigned = kSignedConcrete | kAbstractInts,
  kConcreteInts = kSignedConcrete | kUnsigned,
  kInts = kConcreteInts | kAbstractInts,
  kFloats = kF32s | kOtherFloats | kAbstractFloats,
  kNumeric = kInts | kFloats,
  kConcreteNumeric = kConcreteInts | kF32s | kOtherFloats,
  kAny = kNumeric | kBools,
};

enum Traits : uint16_t {
  kNoTraits = 0,
  kPure = 1 << 0,        // No effect, and the result depends on the operands alone.
  kReads = 1 << 1,       // Reads memory.
  kWrites = 1 << 2,      // Writes memory or has another effect, so it stays even if unused.
  kConvergent = 1 << 3,  // Depends on which other invocations run it.
  kCommutative = 1 << 4,
  kConst = 1 << 5,    // With constant or override operands, WGSL evaluates it early.
  kBuiltin = 1 << 6,  // WGSL calls it by its spelling.
  kMustUse = 1 << 7,
  kControl = 1 << 8,
  kTerminator = 1 << 9,
  kJump = 1 << 10,      // A terminator that targets a control instruction.
  kDetached = 1 << 11,  // A value that stands in no block's list.
  kForeign = 1 << 12,
  kNamed = 1 << 13,  // An operation that we do not know, which has a name of its own.
  kQuery = kBuiltin | kMustUse | kPure,
  kFunction = kQuery | kConst,
  kCollective = kBuiltin | kMustUse | kConvergent,
  kAtomic = kBuiltin | kReads | kWrites,
  kBarrier = kAtomic | kConvergent,
};

struct OpInfo {
  std::string_view spelling;
  std::string_view signature;
  uint8_t scalars;
  uint16_t traits;
};

inline constexpr OpInfo kOpInfo[] = {
    {"", "*", kAny, kNoTraits},
#define OP(name, spelling, signature, scalars, traits) {spelling, signature, scalars, traits},
#include "loopguard/ir/ops.inc"
#undef OP
};
inline constexpr uint32_t kOpCount = sizeof(kOpInfo) / sizeof(OpInfo);

constexpr const OpInfo& InfoOf(Op op) { return kOpInfo[static_cast<uint16_t>(op)]; }
constexpr std::string_view Spelling(Op op) { return InfoOf(op).spelling; }
// Whether `op` has any of `traits`.
constexpr bool Has(Op op, uint32_t traits) { return (InfoOf(op).traits & traits) != 0; }
constexpr bool IsComparison(Op op) { return op >= Op::kEqual && op <= Op::kGreaterEqual; }

// The first of the unknown operations that may do all that the builtin function `op` does.
constexpr Op UnknownLike(Op op) {
  if (Has(op, kConvergent)) return Op::kUnknownConvergent;
  if (Has(op, kWrites)) return Op::kUnknownWrite;
  if (Has(op, kReads)) return Op::kUnknownRead;
  return Has(op, kPure) ? Op::kUnknownPure : Op::kUnknown;
}

// The operation with this spelling, if there is one.
std::optional<Op> FindOp(std::string_view spelling);

}  // namespace loopguard
