// Memory that is freed all at once, and the tables that live in it. A shader is small and its
// analysis has dozens of tables, so asking the heap for each would cost as much as the proofs do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "loopguard/ir/id.h"

namespace loopguard {

class Arena {
 public:
  explicit Arena(size_t expected_bytes) : chunk_size_(expected_bytes) {}

  // Room for `count` objects, which lasts as long as the arena.
  template <typename T>
  T* Allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= sizeof(Word));
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    const size_t words = ((count * sizeof(T)) + sizeof(Word) - 1) / sizeof(Word);
    if (words > free_.size()) [[unlikely]] {
      AddChunk(words);
    }
    T* const room = reinterpret_cast<T*>(free_.data());
    free_ = free_.subspan(words);
    return room;
  }

 private:
  struct alignas(8) Word {
    std::byte bytes[8];
  };

  [[gnu::noinline]] void AddChunk(size_t at_least) {
    const size_t words = std::max(at_least, chunk_size_ / sizeof(Word));
    free_ = {chunks_.emplace_back(new Word[words]).get(), words};
  }

  size_t chunk_size_;
  std::span<Word> free_;
  absl::InlinedVector<std::unique_ptr<Word[]>, 4> chunks_;
};

// A vector in an arena. Growing leaves the old elements behind, so a reference to one that never
// changes stays good.
template <typename T>
class List {
 public:
  List(Arena& arena, size_t size, size_t capacity)
      : arena_(arena), size_(static_cast<uint32_t>(size)) {
    capacity_ = static_cast<uint32_t>(std::max(size, capacity));
    data_ = arena.Allocate<T>(capacity_);
    std::uninitialized_fill_n(data_, size, T());
  }
  List(const List&) = delete;

  T& operator[](size_t at) { return std::span(data_, size_)[at]; }
  const T& operator[](size_t at) const { return std::span(data_, size_)[at]; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& back() const { return (*this)[size_ - 1]; }

  void push_back(const T& value) {
    if (size_ == capacity_) [[unlikely]] {
      Grow();
    }
    std::construct_at(data_ + size_++, value);
  }
  void pop_back() { --size_; }

 private:
  [[gnu::noinline]] void Grow() {
    capacity_ = std::max(2 * capacity_, 16U);
    const T* const old = std::exchange(data_, arena_.Allocate<T>(capacity_));
    std::uninitialized_copy_n(old, size_, data_);
  }

  Arena& arena_;
  T* data_;
  uint32_t size_;
  uint32_t capacity_;
};

// An IdMap in an arena. It starts with `bound` default records.
template <typename Key, typename T>
class Table {
 public:
  Table(Arena& arena, size_t bound, size_t capacity = 0) : records_(arena, bound, capacity) {}

  T& operator[](Key key) { return records_[key.index]; }
  const T& operator[](Key key) const { return records_[key.index]; }
  bool contains(Key key) const { return key.index < size(); }
  uint32_t size() const { return records_.size(); }

  Key Add(const T& record) {
    const Key key(size());
    records_.push_back(record);
    return key;
  }

 private:
  List<T> records_;
};

// A table for any id, of which few may be used. Records are made a page at a time and never move.
template <typename Key, typename T>
class SparseTable {
 public:
  explicit SparseTable(Arena& arena) : arena_(arena), pages_(arena, 0, kPageSize) {}

  T Get(Key key) const {
    const T* const page = PageOf(key);
    return page != nullptr ? page[key.index % kPageSize] : T();
  }
  T& operator[](Key key) {
    T* const page = PageOf(key);
    return (page != nullptr ? page : AddPage(key.index / kPageSize))[key.index % kPageSize];
  }

 private:
  static constexpr uint32_t kPageSize = 64;

  T* PageOf(Key key) const {
    return key.index / kPageSize < pages_.size() ? pages_[key.index / kPageSize] : nullptr;
  }
  [[gnu::noinline]] T* AddPage(uint32_t number) {
    while (pages_.size() <= number) pages_.push_back(nullptr);
    pages_[number] = arena_.Allocate<T>(kPageSize);
    std::uninitialized_fill_n(pages_[number], kPageSize, T());
    return pages_[number];
  }

  Arena& arena_;
  List<T*> pages_;
};

}  // namespace loopguard
