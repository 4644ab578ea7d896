#pragma once

// For the few functions that run once per token or node, where a call costs as much as the work.
// Without optimisation, inlining would only make the frames of a recursion larger.
#ifdef __OPTIMIZE__
#define LOOPGUARD_INLINE [[gnu::always_inline]] inline
#else
#define LOOPGUARD_INLINE inline
#endif

// Follows a lambda's parameters, where only GNU's own syntax applies an attribute to the call.
#ifdef __GNUC__
#define LOOPGUARD_INLINE_LAMBDA __attribute__((always_inline))
#else
#define LOOPGUARD_INLINE_LAMBDA
#endif

// Stands where control cannot arrive, and spares a hot switch its range check.
#ifdef _MSC_VER
#define LOOPGUARD_UNREACHABLE() __assume(false)
#else
#define LOOPGUARD_UNREACHABLE() __builtin_unreachable()
#endif
