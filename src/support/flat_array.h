#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "src/support/inlining.h"

namespace loopguard {

// A long array of plain records that is filled in a hot loop, as the tokens of a shader are. Unlike
// std::vector's, its push is small enough that compilers inline it and build the record in place.
template <typename T>
class FlatArray {
 public:
  FlatArray() = default;
  FlatArray(FlatArray&& other) noexcept
      : begin_(std::exchange(other.begin_, nullptr)),
        end_(std::exchange(other.end_, nullptr)),
        limit_(std::exchange(other.limit_, nullptr)) {}
  FlatArray& operator=(FlatArray&& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
    return *this;
  }
  ~FlatArray() { Release(); }

  LOOPGUARD_INLINE T& push_back(T item) {
    static_assert(std::is_trivially_copyable_v<T>);
    T* const slot = RoomAt(end_);
    end_ = slot + 1;
    return *new (slot) T(item);
  }

  // These two serve a loop that keeps the end to itself, where it can stay in a register. The first
  // makes room for one more item, which may move them all, and returns where `end` then is.
  LOOPGUARD_INLINE T* RoomAt(T* end) {
    if (end == limit_) [[unlikely]]
      return Grow();
    return end;
  }
  void SetEnd(T* end) { end_ = end; }

  [[gnu::noinline]] void reserve(size_t count) {
    if (count <= capacity()) return;
    T* const moved = std::allocator<T>().allocate(count);
    end_ = std::uninitialized_copy(begin_, end_, moved);
    Release();
    begin_ = moved;
    limit_ = moved + count;
  }

  uint32_t size() const { return static_cast<uint32_t>(end_ - begin_); }
  bool empty() const { return begin_ == end_; }
  T* begin() { return begin_; }
  T* end() { return end_; }
  const T* begin() const { return begin_; }
  const T* end() const { return end_; }
  T& back() { return end_[-1]; }
  const T& back() const { return end_[-1]; }
  T& operator[](size_t index) { return begin_[index]; }
  const T& operator[](size_t index) const { return begin_[index]; }

 private:
  [[gnu::noinline]] T* Grow() {
    end_ = limit_;
    reserve((2 * capacity()) + 32);
    return end_;
  }

  size_t capacity() const { return static_cast<size_t>(limit_ - begin_); }
  void Release() {
    if (begin_ != nullptr) std::allocator<T>().deallocate(begin_, capacity());
  }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace loopguard
