#pragma once

namespace loopguard {

// Runs `call`, and ends the process if memory runs out in it. The library is built without
// exceptions, so a std::bad_alloc that the embedder caught would have skipped every destructor.
// This folder alone is built with them, since `noexcept` otherwise stops nothing.
template <typename Call>
auto EndIfOutOfMemory(const Call& call) noexcept {
  return call();
}

}  // namespace loopguard
