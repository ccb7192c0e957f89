#pragma once

// Copying large arrays from pageable memory. The driver does that on one thread, through a pinned
// buffer of its own, and pinning the arrays themselves takes longer than it saves. So several
// threads each fill a small pinned buffer and send it, which keeps the bus busy.

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "device/runtime/device_memory.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {

/// Fills arrays in the background, one after another, from its making to its end. It uses streams
/// of its own, so no work that is queued may touch them. The device must be current.
class Upload {
 public:
  /// Writes `count` elements, from number `first` on, to host memory. Threads call it at once.
  using Fill = std::function<void(std::size_t first, std::size_t count, void* to)>;

  struct Part {
    void* array;
    Place place;
    std::size_t count;
    std::size_t element_bytes;
    Fill fill;
  };

  template <class T>
  [[nodiscard]] static Part part(const DeviceArray<T>& array, std::size_t count, Fill fill) {
    return {array.get(), place_of(array), count, sizeof(T), std::move(fill)};
  }

  Upload(std::vector<Part> parts, DeviceAllocator& allocator);
  Upload(const Upload&) = delete;
  Upload(Upload&&) = delete;
  Upload& operator=(const Upload&) = delete;
  Upload& operator=(Upload&&) = delete;
  ~Upload() = default;

  /// Returns when the first `count` elements of that part are in place, or throws what stopped
  /// them.
  void wait_for(std::size_t part, std::size_t count);

  /// From its making until the latest arrival.
  [[nodiscard]] double elapsed_ms();

 private:
  struct Chunk {
    std::size_t part;
    std::size_t first;
    std::size_t count;
    bool has_arrived = false;
  };

  void work(int device, std::byte* buffer, const std::stop_token& stop);
  /// The next chunk to send, or null. `arrived` is the caller's last, if it had one.
  [[nodiscard]] Chunk* exchange(Chunk* arrived);

  Stopwatch stopwatch_;
  std::vector<Part> parts_;
  DeviceArray<std::byte> buffers_;

  std::mutex mutex_;
  std::condition_variable arrival_;
  std::vector<Chunk> chunks_;
  std::size_t next_ = 0;
  std::size_t first_missing_ = 0;
  double elapsed_ms_ = 0;
  std::exception_ptr error_;

  /// Last, so that they end first.
  std::vector<std::jthread> workers_;
};

}  // namespace gpusssp::detail::gpu
