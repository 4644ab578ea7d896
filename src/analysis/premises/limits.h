// Every limit of the analysis. Past one, less is known and a verdict may be `unknown`; none can
// make a verdict wrong.
#pragma once

#include <cstddef>
#include <cstdint>

namespace loopguard::analysis {

// --- Work. It is counted and never timed, so a verdict is the same on every machine.

// One unit takes about 20 ns, and leaves about 10 bytes behind.
using Work = int64_t;

inline constexpr Work kLook = 1;    // At a fact, a term or a block that is already there.
inline constexpr Work kRecord = 6;  // Making a term, a fact or a node, or locating a write.
inline constexpr Work kStep = 16;   // Of reasoning.

// What a module may spend, whatever its size, and what each of its positions adds. The latter alone
// pays for recognising our own guard, so no other loop can prevent that.
inline constexpr Work kWorkPerModule = 8'000'000;
inline constexpr Work kWorkPerPosition = 20;
// These bound the memory. See DecideLoops for rounds.
inline constexpr Work kMaxWorkPerLoop = 1'000'000;
inline constexpr Work kWorkPerRound = 1'000'000;
inline constexpr Work kWorkToHoldLoop = 100;  // Until the end of its round.

// --- Structure.

inline constexpr uint32_t kMaxDefaultTests =
    8;  // Selectors that a default case is told apart from.
inline constexpr size_t kMaxPointerSteps =
    48;  // With their indices. A longer pointer counts as stray.
inline constexpr uint32_t kMaxUnrelatedWrites = 128;  // Between a read and the write that it sees.
inline constexpr uint32_t kMaxLevels = 1024;          // Of nesting, between the two.
// Entries in the lists of writes to private variables, beyond one for each record of the module.
inline constexpr size_t kSparePrivateWrites = 1 << 18;

// --- Terms.

inline constexpr uint32_t kMaxLiftDepth = 16;  // Of recursion. Deeper requests wait in a list.
inline constexpr uint32_t kMaxEdges = 64;      // Of one join.
inline constexpr size_t kMaxInflows = 64;      // Call sites, or returns, of one function.
inline constexpr int kMaxInlinedDepth = 4;     // Operations of a callee that a call is replaced by.
inline constexpr size_t kMaxTermsSearched = 1024;  // For an undefined value.
inline constexpr int kMaxTermsFollowed = 64;  // For a tag's values, or for what one way can bring.
inline constexpr int kMaxSubstitutionDepth = 4;  // Operations above a term that is replaced.
inline constexpr size_t kMaxPassages =
    4;  // Arguments or members that a call's result is held against.
inline constexpr size_t kMaxSources = 128;  // Terms that one operand may be a copy of.

// --- Facts.

inline constexpr uint32_t kFuel = 2000;        // Steps of one question.
inline constexpr uint32_t kMaxStepDepth = 48;  // Steps within steps.
inline constexpr uint32_t kMaxContexts = 32;   // Enclosing tests that a question sees.
inline constexpr uint32_t kMaxFacts = 96;      // Drawn from one test.
inline constexpr size_t kMaxNestedInductions = 3;
inline constexpr int kMaxGapDepth = 3;  // Operations above the `q - p` in `p + (q - p) / 2`.

// --- One loop.

inline constexpr size_t kNearTests =
    kMaxContexts / 2;  // A context sees at least these latest ones.
inline constexpr size_t kMaxComparisons = 24;
inline constexpr size_t kMaxExits = 8;  // Searched for counters.
inline constexpr size_t kMaxCounters = 8;
inline constexpr size_t kMaxSurveyed = 128;  // Terms searched for counters.
inline constexpr size_t kMaxCoarsePaths = 8;
inline constexpr size_t kMaxFinePaths = 32;
inline constexpr size_t kMaxSplits = 4 * kMaxFinePaths;    // For one counter.
inline constexpr size_t kMaxExamined = 4 * kMaxFinePaths;  // Paths tested for being possible.
inline constexpr int kMaxChoiceDepth = 3;  // Operations above a choice that paths are split by.
inline constexpr size_t kMaxNodes = 256;   // Of an expression on entry.
inline constexpr int kMaxExpressionDepth = 24;

// --- Rules.

inline constexpr size_t kMaxPaired = 3;  // Counters that are tried as the two ends of a search.
inline constexpr uint32_t kMaxPiecesPerBit = 8;  // Tried, of a counter's range.
inline constexpr int kMaxScalingDepth = 6;       // Operations in a step that is examined so.
inline constexpr uint64_t kMaxRunTrips = 200;
inline constexpr int kMaxRunDepth = 5;  // Operations in the test or the step of a loop that is run.

}  // namespace loopguard::analysis
