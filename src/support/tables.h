// What the tables of a module have in common.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace loopguard {

// The memory that a container itself has allocated, without what its elements have.
template <typename Element>
size_t HeapBytes(const std::vector<Element>& table) {
  return table.capacity() * sizeof(Element);
}
inline size_t HeapBytes(const std::string& text) {
  return text.capacity() > std::string().capacity() ? text.capacity() + 1 : 0;
}

// By copying, since libstdc++ ignores `shrink_to_fit` where exceptions are off.
template <typename... Tables>
void Shrink(Tables&... tables) {
  (Tables(tables).swap(tables), ...);
}

// Appends `more`, which may lie in `table` although growing moves it.
template <typename Element>
void AppendTo(std::vector<Element>& table, std::span<const Element> more) {
  const std::less<> before;
  const size_t size = table.size();
  if (before(more.data(), table.data()) || !before(more.data(), table.data() + size)) {
    table.insert(table.end(), more.begin(), more.end());
    return;
  }
  const auto from = more.data() - table.data();
  table.resize(size + more.size());
  std::copy_n(table.data() + from, more.size(), table.data() + size);
}

}  // namespace loopguard
