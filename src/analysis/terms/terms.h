// The scalars of a program as one graph of symbolic values, in which variables, lanes, members,
// block parameters and casts between signs have all disappeared. Equal terms have equal values.
//
// A term stands for the latest value that its definition has produced. The default TermId is false,
// and means that there is no such term.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "absl/functional/function_ref.h"
#include "src/analysis/premises/budget.h"
#include "src/analysis/ranges/range.h"
#include "src/analysis/structure/outline.h"
#include "src/support/memo.h"

namespace loopguard::analysis {

using TermId = Id<struct TermTag>;

struct Term {
  enum class Kind : uint8_t {
    kConstant,  // `bits`; a float's are those of a double.
    // `op` on `operands`: one that Evaluate takes, or `select`. The only comparisons are `eq`,
    // `lt`.
    kOperation,
    // The same, except in the cases that `hazards` lists, where it is any value: SPIR-V's `a / b`.
    // With `let` it is its operand, at relaxed precision.
    kPartial,
    // An operation on or to floats. It is one instruction's, since another may round otherwise.
    kFloat,
    kMerge,  // One of its inputs, by the edge on which the join in `block` was reached.
    // What `value` holds at `offset` at the top of each trip of the loop whose body is `block`: the
    // `i` of `for (var i = 0; ...; i++)`. The lifter has its entry, 0, and its next term, `i + 1`.
    kPhi,
    kValue,      // The scalar at `offset` of `value`, which we do not look into.
    kMemory,     // What the read-only variable `value` holds at `offset`.
    kLength,     // The `arrayLength` of the buffer or the pointer parameter `value`.
    kInitial,    // What `value` holds at `offset` on entry to the function whose body is `block`.
    kClobbered,  // What `write` leaves in `value` at `offset`. With no `write`, we lost track of
                 // it.
    kUndefined,  // Any value, and perhaps a new one at each use.
  };

  bool operator==(const Term&) const = default;
  uint64_t Hash(uint64_t seed) const {
    const auto pair = [](uint32_t high, uint32_t low) { return (uint64_t{high} << 32) | low; };
    const uint64_t shape = pair(position + width, static_cast<uint32_t>(op) + operands[2].index);
    return HashIn(seed + shape, bits + pair(value.index, offset)) + pair(a().index, b().index);
  }
  bool Is(Op operation) const { return kind == Kind::kOperation && op == operation; }
  TermId a() const { return operands[0]; }
  TermId b() const { return operands[1]; }

  Kind kind = Kind::kConstant;
  bool is_signed = false;  // How `op` reads its operands. Of a phi: its variable's sign.
  uint8_t width = 0;       // 1 for a bool.
  bool is_float = false;
  Op op = Op::kNone;
  uint8_t hazards = 0;
  // The term is the same on all trips of a loop whose body begins after this.
  Position position = 0;
  std::array<TermId, 3> operands = {};
  ValueId value = {};
  uint32_t offset = 0;
  BlockId block = {};
  InstId write = {};
  uint64_t bits = 0;
};

struct MergeInput {
  TermId term;
  TestId tests;
  bool by_guard;         // The exit that hardening gives a loop that is not finite.
  bool is_dead = false;  // The default of a switch that has a case for each value of its selector.
};

class Terms {
 public:
  Terms(Arena& arena, Budget& budget)
      : budget_(budget),
        terms_(arena, 1, 128),
        interned_(arena, 128),
        arena_(arena),
        inputs_(arena) {}

  // The reference lasts, since terms never change.
  const Term& operator[](TermId term) const { return terms_[term]; }

  TermId Intern(const Term& term) {
    return interned_.Intern(term, [&] { return Add(term); });
  }
  TermId Constant(uint32_t width, uint64_t bits);
  TermId Bool(bool value) { return Constant(1, value ? 1 : 0); }
  // These fold constants and drop identities, and otherwise keep the shape that they are given.
  TermId Make(Op op, TermId a, TermId b = {}, bool is_signed = false);
  TermId Not(TermId a) { return Make(Op::kNot, a); }
  TermId Less(TermId a, TermId b, bool is_signed) { return Make(Op::kLess, a, b, is_signed); }
  TermId Negate(TermId a) { return Make(Op::kSub, Constant(terms_[a].width, 0), a); }
  TermId Complement(TermId a) { return Make(Op::kXor, a, Constant(terms_[a].width, UINT64_MAX)); }
  TermId Convert(uint32_t width, TermId a, bool is_signed);
  TermId Select(TermId if_false, TermId if_true, TermId condition);
  // `merge` has all but its inputs.
  TermId Merge(Term merge, std::span<const MergeInput> inputs);
  // The same operation on other operands.
  TermId Remake(const Term& operation, const std::array<TermId, 3>& operands);
  // `id`, with what `replace` gives in place of each term for which it gives any. None if something
  // other than an operation or a constant is left over.
  TermId Substitute(TermId id, absl::FunctionRef<TermId(TermId)> replace,
                    int depth = kMaxSubstitutionDepth);
  // What a kPartial term is where it is defined.
  TermId WhereDefined(const Term& partial);

  std::span<const MergeInput> inputs(TermId merge) const { return inputs_.Get(merge); }
  // Of an integer or a bool.
  std::optional<uint64_t> constant(TermId term) const {
    const Term& t = terms_[term];
    return t.kind == Term::Kind::kConstant && !t.is_float ? std::optional(t.bits) : std::nullopt;
  }
  Operation OperationOf(const Term& term) const {
    return {term.op, term.is_signed, term.width, terms_[term.a()].width};
  }

  // `x`, if `term` is `x + addend`.
  TermId WithoutAddend(TermId term, int64_t addend) const;

  // Whether `term` is `0 - of` or `~of + 1`.
  bool Negates(TermId term, TermId of) const;

 private:
  TermId Add(const Term& term) {
    budget_.Spend(2 * kRecord);
    return terms_.Add(term);
  }
  TermId Finish(Term term);
  TermId Identity(Op op, TermId a, uint64_t b);

  Budget& budget_;
  Table<TermId, Term> terms_;
  Memo<Term, TermId> interned_;
  Arena& arena_;
  SparseTable<TermId, std::span<const MergeInput>> inputs_;
  std::array<TermId, 8> recent_constants_ = {};
};

}  // namespace loopguard::analysis
