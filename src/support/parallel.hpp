#pragma once

#include <cstddef>
#include <functional>

namespace gpusssp::detail {

/// `wanted`, or for zero the number of cores that this process may use.
[[nodiscard]] unsigned thread_count(unsigned wanted = 0);

/// Calls `task(0)` to `task(count - 1)` on up to `threads` threads, the caller's among them.
/// If some throw, this throws what a plain loop would have: the error of the lowest index.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task);

/// The same over slices `[begin, end)` of `[0, size)`, each large enough to be worth a thread.
void parallel_slices(std::size_t size, unsigned threads,
                     const std::function<void(std::size_t begin, std::size_t end)>& task);

}  // namespace gpusssp::detail
