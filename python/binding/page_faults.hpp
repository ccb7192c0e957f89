#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

namespace gpusssp::python {

/// Takes the page faults of fresh arrays on another thread, while the GPU finds what goes into
/// them. It changes no byte, so they may be filled meanwhile. Linux before 5.14 does nothing.
[[nodiscard]] inline std::jthread fault_ahead(std::vector<std::span<std::byte>> arrays) {
  return std::jthread([all = std::move(arrays)](const std::stop_token& stop) {
    constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which older headers lack
    constexpr std::size_t step = std::size_t{1} << 20;
    constexpr std::size_t most_bytes = std::size_t{256} << 20;
    const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    for (std::size_t done = 0; done < most_bytes && !stop.stop_requested(); done += step) {
      for (const std::span array : all) {
        void* first = array.data();
        if (std::size_t size = array.size();
            std::align(page, done + page, first, size) != nullptr) {
          ::madvise(static_cast<std::byte*>(first) + done, std::min(step, size - done),
                    populate_write);
        }
      }
    }
  });
}

}  // namespace gpusssp::python
