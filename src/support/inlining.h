#pragma once

// For the few functions that run once per token or node, where a call costs as much as the work.
// Without optimisation, inlining would only make the frames of a recursion larger.
#ifdef __OPTIMIZE__
#define LOOPGUARD_INLINE [[gnu::always_inline]] inline
#else
#define LOOPGUARD_INLINE inline
#endif
