// A hash map in an arena, for the many small tables of one job: answers by the ids that made up
// their questions, or the words of a shader.
#pragma once

#include <bit>
#include <cstdint>

#include "absl/numeric/int128.h"
#include "src/support/arena.h"

namespace loopguard {

// Takes one more word into a hash.
inline uint64_t HashIn(uint64_t hash, uint64_t word) {
  const absl::uint128 product = absl::uint128(hash ^ word) * 0xd6e8feb86659fd93;
  return absl::Uint128High64(product) ^ absl::Uint128Low64(product);
}

// A key of up to three ids or small numbers.
struct IdKey {
  bool operator==(const IdKey&) const = default;
  uint64_t Hash(uint64_t seed) const { return HashIn(seed, (uint64_t{a} << 32) | b) + c; }

  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
};

// A hash map that only grows. Its values never move, so an answer can be filled in after the
// questions that it leads to have been asked.
template <typename Key, typename Value>
class Memo {
 public:
  // `expected` is a power of two.
  Memo(Arena& arena, uint32_t expected) : arena_(arena) { Spread(expected); }

  const Value* Find(const Key& key) const {
    const Node* node = *BucketOf(key);
    while (node != nullptr && !(node->key == key)) node = node->next;
    return node != nullptr ? &node->value : nullptr;
  }

  // The value of a key, which `make` gives if the key is new. `make` leaves the memo alone.
  template <typename Make>
  Value& Intern(const Key& key, const Make& make) {
    Node** const bucket = BucketOf(key);
    for (Node* node = *bucket; node != nullptr; node = node->next) {
      if (node->key == key) return node->value;
    }
    Node* const node = new (arena_.Allocate<Node>(1)) Node{*bucket, key, make()};
    *bucket = node;
    if (++count_ == buckets_.size()) Spread(4 * count_);
    return node->value;
  }
  Value& operator[](const Key& key) {
    return Intern(key, [] { return Value(); });
  }

 private:
  struct Node {
    Node* next;
    Key key;
    Value value;
  };

  Node** BucketOf(const Key& key) const { return &buckets_[(key.Hash(seed_) * seed_) >> shift_]; }

  [[gnu::noinline]] void Spread(size_t size) {
    const std::span<Node*> old = std::exchange(buckets_, {arena_.Allocate<Node*>(size), size});
    std::uninitialized_fill_n(buckets_.data(), size, nullptr);
    shift_ = 64 - std::countr_zero(size);
    for (Node* node : old) {
      while (node != nullptr) {
        Node* const next = node->next;
        node->next = std::exchange(*BucketOf(node->key), node);
        node = next;
      }
    }
  }

  Arena& arena_;
  std::span<Node*> buckets_;
  size_t count_ = 0;
  int shift_ = 0;
  // An address varies between processes, so a shader cannot choose keys that collide. No answer
  // depends on it.
  uint64_t seed_ = HashIn(0, reinterpret_cast<uintptr_t>(this)) | 1;
};

}  // namespace loopguard
