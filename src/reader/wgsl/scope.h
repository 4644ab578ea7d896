#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/reader/wgsl/operand.h"
#include "src/reader/wgsl/token.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {

struct Binding {
  static constexpr uint32_t kNoDecl = UINT32_MAX;

  Operand meaning;
  uint32_t decl = kNoDecl;  // Its index, if it is declared at module scope.
  uint16_t depth = 0;       // Of its scope, if it is declared in a function.
  // Whether a use has to be looked up, recorded or refused, and not just given `meaning`.
  bool needs_care = true;
};

// The current meaning of every symbol. A local declaration overwrites one until its scope ends.
class Scope {
 public:
  explicit Scope(size_t symbols) : bindings_(symbols) {}

  Binding* bindings() { return bindings_.data(); }  // They never move.
  Binding& operator[](Symbol symbol) { return bindings_[symbol]; }

  // The number of local declarations in view.
  uint32_t size() const { return shadowed_.size(); }

  // Opens a scope, and returns what Close needs.
  uint32_t Open() {
    ++depth_;
    return size();
  }

  void Close(uint32_t mark) {
    --depth_;
    for (; size() > mark; shadowed_.pop_back()) {
      bindings_[shadowed_.back().symbol] = shadowed_.back().binding;
    }
  }

  // Returns false if the innermost scope has the name already.
  LOOPGUARD_INLINE bool Declare(Symbol symbol, const Operand& meaning) {
    Binding& binding = bindings_[symbol];
    if (binding.depth == depth_) return false;
    shadowed_.push_back({symbol, binding});
    binding = {.meaning = meaning, .depth = depth_, .needs_care = false};
    return true;
  }

  // Makes it an error to use what was declared since size() was `mark`.
  void SkipFrom(uint32_t mark) {
    for (uint32_t at = mark; at < size(); ++at) {
      Binding& binding = bindings_[shadowed_[at].symbol];
      binding.meaning.kind = Operand::Kind::kSkipped;
      binding.needs_care = true;
    }
  }

 private:
  struct Shadowed {
    Symbol symbol;
    Binding binding;
  };

  std::vector<Binding> bindings_;
  absl::InlinedVector<Shadowed, 48> shadowed_;
  uint16_t depth_ = 0;
};

}  // namespace loopguard::wgsl
