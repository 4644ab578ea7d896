#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "src/reader/wgsl/inlining.h"

namespace loopguard::wgsl {

// A growing array of plain records. Unlike std::vector's, its push is small enough that compilers
// inline it and build the record in place, and the reader does little else than push.
template <typename T>
class FlatArray {
 public:
  FlatArray() = default;
  FlatArray(FlatArray&& other) noexcept
      : begin_(std::exchange(other.begin_, nullptr)),
        end_(std::exchange(other.end_, nullptr)),
        limit_(std::exchange(other.limit_, nullptr)) {}
  FlatArray& operator=(FlatArray&&) = delete;
  ~FlatArray() { std::allocator<T>().deallocate(begin_, capacity()); }

  LOOPGUARD_INLINE T& push_back(T item) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (end_ == limit_) [[unlikely]]
      reserve((2 * capacity()) + 32);
    return *new (end_++) T(item);
  }
  void pop_back(size_t count = 1) { end_ -= count; }
  void clear() { end_ = begin_; }

  [[gnu::noinline]] void reserve(size_t count) {
    if (count <= capacity()) return;
    T* const moved = std::allocator<T>().allocate(count);
    end_ = std::uninitialized_copy(begin_, end_, moved);
    std::allocator<T>().deallocate(begin_, capacity());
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
  size_t capacity() const { return static_cast<size_t>(limit_ - begin_); }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace loopguard::wgsl
