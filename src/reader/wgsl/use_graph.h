#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/reader/wgsl/syntax.h"

namespace loopguard::wgsl {

struct Context;

// A declaration at module scope names another.
struct Mention {
  uint32_t decl;
  uint32_t offset;
  bool reachable = true;
};

// Which declarations at module scope each one names, each once.
class UseGraph {
 public:
  explicit UseGraph(size_t decls) : decls_(decls) {}

  // Starts the list of `user` afresh. Add then appends to it.
  void Start(uint32_t user) {
    user_ = user;
    decls_[user].range = {size(), size()};
  }

  void Add(Mention mention) {
    uint32_t& latest = decls_[mention.decl].latest;
    if (latest >= decls_[user_].range.begin && latest < size()) {
      mentions_[latest].reachable |= mention.reachable;
      return;
    }
    latest = decls_[user_].range.end++;
    mentions_.push_back(mention);
  }

  std::span<const Mention> operator[](uint32_t user) const {
    return {mentions_.begin() + decls_[user].range.begin, decls_[user].range.size()};
  }

  bool all_reachable() const {
    return std::all_of(mentions_.begin(), mentions_.end(), [](Mention m) { return m.reachable; });
  }

 private:
  struct Entry {
    Range range;                   // Of its own list in `mentions_`.
    uint32_t latest = UINT32_MAX;  // The last of all mentions of it.
  };

  uint32_t size() const { return mentions_.size(); }

  absl::InlinedVector<Mention, 64> mentions_;
  std::vector<Entry> decls_;
  uint32_t user_ = 0;
};

// All declarations, each after those that it names and otherwise in source order. A cycle is an
// error.
std::vector<uint32_t> SortByUse(Context& c, const UseGraph& graph);

// A pipeline's interface has every binding and override that its code names, reachable or not.
// This gives those that only dropped code named a `phony` use. `order` is from SortByUse.
void KeepStaticUses(Context& c, std::span<const uint32_t> order);

}  // namespace loopguard::wgsl
