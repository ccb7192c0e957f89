#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace gpusssp::detail {

/// Cuts a vector to `size`, and gives the pages beyond back to the system. `shrink_to_fit` would
/// copy the values, and leave the pages with the allocator.
template <class T>
  requires std::is_trivially_copyable_v<T>
void shrink_in_place(std::vector<T>& values, std::size_t size) {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  values.resize(size);
  void* spare = values.data() + size;
  std::size_t bytes = (values.capacity() - size) * sizeof(T);
  if (std::align(page, page, spare, bytes) != nullptr) {
    ::madvise(spare, bytes / page * page, MADV_DONTNEED);
  }
}

/// Makes room for `count` more values. A vector that grows by itself leaves its old pages with the
/// allocator, and many that grow together leave as much again as they hold.
template <class T>
void make_room(std::vector<T>& values, std::size_t count) {
  if (values.capacity() - values.size() < count) {
    std::vector<T> larger;
    larger.reserve(2 * (values.size() + count));
    larger.assign(values.begin(), values.end());
    shrink_in_place(values, 0);
    values.swap(larger);
  }
}

}  // namespace gpusssp::detail
