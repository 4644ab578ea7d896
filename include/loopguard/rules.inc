// The rules that prove a loop finite, in the order in which they are tried. docs/proofs.md has an
// example of each, beside the nearest loop that hangs.
//
// LOOPGUARD_RULE(Name, number, name, reason, sentence)
//   Name      gives Rule::kName, and the function ProveName that src/analysis/rules/ has to define.
//   number    is the value of Rule::kName, and never changes.
//   name      is for dumps and fixtures.
//   reason    says why such a loop ends.
//   sentence  is for the shader's author. {counter} and {second} stand for the proof's first two
//             counters, {moves} for "rises" or "falls", and {each_moves} for "i rises or j falls".
//             {trip} is "trip", or "trip but the first".

LOOPGUARD_RULE(
    Float, 5, "float",
    "each step is too large for rounding to undo, and only so many floats lie before the bound",
    "{counter} {moves} by more than rounding can undo")
LOOPGUARD_RULE(Monotone, 1, "monotone",
               "each trip moves a counter, or its distance from a bound, one way without wrapping, "
               "and moves none before it back",
               "{each_moves} on every {trip}, without wrapping")
LOOPGUARD_RULE(Borrow, 6, "borrow",
               "two words fall by one as a single number, and no trip goes on from zero",
               "{counter} and {second} count down to zero as one number")
LOOPGUARD_RULE(
    Stride, 2, "stride",
    "a fixed step comes to every number with the start's low bits, and one of them fails the test",
    "{counter} steps to a value that fails the test")
LOOPGUARD_RULE(Orbit, 3, "orbit",
               "shifting, dividing or doubling uses up a counter's bits, and a value on the way "
               "fails the test",
               "{counter} is shifted or scaled to a value that fails the test")
LOOPGUARD_RULE(NeverRepeats, 0, "never-repeats",
               "the tests on the way to the back edge cannot all be met",
               "it never starts a second full trip")
LOOPGUARD_RULE(Witness, 4, "witness",
               "a counter must come to a value with which no trip can finish",
               "{counter} comes to a value that leaves the loop")
LOOPGUARD_RULE(Ring, 7, "ring",
               "a counter comes to every slot of a ring, and one of them fails the test",
               "{counter} walks round a ring to the slot that leaves the loop")
