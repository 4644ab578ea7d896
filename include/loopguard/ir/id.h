// Typed 32-bit ids, the dense tables that they index, and the check for misuse of the API.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

// Ends the process unless `condition` holds. It guards against a caller's bugs, never against
// input.
#define LOOPGUARD_CHECK(condition) \
  ((condition) ? void() : ::loopguard::CheckFailed(#condition, __FILE__, __LINE__))

namespace loopguard {

// Has a failed check call `handler`, from any thread, in place of printing to stderr. The process
// aborts if it returns. Null restores the default.
using CheckHandler = void (*)(const char* condition, const char* file, int line);
void SetCheckHandler(CheckHandler handler);

[[noreturn]] void CheckFailed(const char* condition, const char* file, int line);

// Names one record of a module. Index 0, the default, names nothing and is false.
template <typename Tag>
struct Id {
  constexpr Id() = default;
  constexpr explicit Id(uint32_t at) : index(at) {}
  constexpr explicit operator bool() const { return index != 0; }
  friend constexpr bool operator==(Id a, Id b) { return a.index == b.index; }
  friend constexpr auto operator<=>(Id a, Id b) { return a.index <=> b.index; }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Id id) {
    return Hash::combine(static_cast<Hash&&>(hash), id.index);
  }

  uint32_t index = 0;
};

using TypeId = Id<struct TypeTag>;
using BlockId = Id<struct BlockTag>;
using FunctionId = Id<struct FunctionTag>;
using UnknownNameId = Id<struct UnknownNameTag>;
using InstId = Id<struct InstTag>;
// Constants, parameters and results are instruction records too, so one id names any value.
using ValueId = InstId;

// A table with one entry per id, such as `IdMap<InstId, int> uses(module.inst_bound())`.
template <typename Key, typename Value>
class IdMap {
 public:
  IdMap() = default;
  explicit IdMap(size_t bound, const Value& value = Value()) : values_(bound, value) {}

  Value& operator[](Key key) { return values_[key.index]; }
  const Value& operator[](Key key) const { return values_[key.index]; }

  // Like [], for an id that may be newer than the table.
  Value Get(Key key) const { return contains(key) ? values_[key.index] : Value(); }
  void Set(Key key, const Value& value) {
    if (!contains(key)) values_.resize(key.index + 1 + (key.index / 4));
    values_[key.index] = value;
  }

  Key Add(const Value& value) {
    const Key key(size());
    if (values_.size() == values_.capacity()) [[unlikely]] {
      GrowBy(value);
    } else {
      values_.push_back(value);
    }
    return key;
  }

  bool contains(Key key) const { return key.index < values_.size(); }
  uint32_t size() const { return static_cast<uint32_t>(values_.size()); }
  size_t capacity() const { return values_.capacity(); }
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a value may be a pointer.
  size_t bytes() const { return capacity() * sizeof(Value); }
  void reserve(size_t bound) { values_.reserve(bound); }
  void resize(size_t bound) { values_.resize(bound); }
  // By copying, since libstdc++ ignores `shrink_to_fit` where exceptions are off.
  void shrink_to_fit() { values_ = std::vector<Value>(values_); }

 private:
  // Out of line, so that Add is small enough to be inlined.
  [[gnu::noinline]] void GrowBy(Value value) { values_.push_back(static_cast<Value&&>(value)); }

  std::vector<Value> values_;
};

// Consecutive ids, for a range-based `for`.
template <typename Key>
class IdRange {
 public:
  struct Iterator {
    Key operator*() const { return Key(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
    uint32_t index;
  };

  IdRange(uint32_t first, uint32_t end) : first_(first), end_(end) {}
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {end_}; }
  uint32_t size() const { return end_ - first_; }
  Key operator[](uint32_t at) const { return Key(first_ + at); }

 private:
  uint32_t first_;
  uint32_t end_;
};

// A hash set of ids whose records live elsewhere.
template <typename Key>
class InternTable {
 public:
  // The id with this hash that `matches`, or else the one that `add` makes.
  template <typename Matches, typename Add>
  Key Intern(uint64_t hash, const Matches& matches, const Add& add) {
    if (2 * count_ >= slots_.size()) Rehash(count_ < 16 ? 64 : 4 * count_);
    const uint64_t mixed = (hash ^ seed_) * kMultiplier;
    const auto tag = static_cast<uint32_t>(((mixed ^ (mixed >> 32)) * kMultiplier) >> 32);
    size_t at = Home(tag);
    for (; slots_[at].key; at = Next(at)) {
      if (slots_[at].tag == tag && matches(slots_[at].key)) return slots_[at].key;
    }
    ++count_;
    slots_[at] = {tag, add()};
    return slots_[at].key;
  }

  static constexpr uint64_t Mix(uint64_t hash, uint64_t word) {
    return ((hash ^ (hash >> 29)) * kMultiplier) + word + (word >> 32);
  }

  void Reserve(size_t count) {
    if (2 * count > slots_.size() && count > count_) Rehash(2 * count);
  }
  bool empty() const { return count_ == 0; }
  size_t bytes() const { return slots_.capacity() * sizeof(Slot); }

 private:
  static constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  struct Slot {
    uint32_t tag = 0;
    Key key;
  };

  size_t Home(uint32_t tag) const { return (uint64_t{tag} * slots_.size()) >> 32; }
  size_t Next(size_t at) const { return at + 1 == slots_.size() ? 0 : at + 1; }

  [[gnu::noinline]] void Rehash(size_t size) {
    std::vector<Slot> old(size);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (!slot.key) continue;
      size_t at = Home(slot.tag);
      while (slots_[at].key) at = Next(at);
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
  // An address varies between processes, so a shader cannot choose constants that collide. No id
  // depends on it.
  uint64_t seed_ = reinterpret_cast<uintptr_t>(&kMultiplier);
};

}  // namespace loopguard
