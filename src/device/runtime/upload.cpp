#include "device/runtime/upload.hpp"

#include <algorithm>

#include "device/runtime/device.hpp"
#include "device/runtime/resources.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Small enough to stay in a core's cache and to be pinned soon, large enough for the bus.
constexpr std::size_t buffer_bytes = std::size_t{2} << 20;
/// A thread pays for its start and its buffer with this much.
constexpr std::size_t bytes_per_thread = 2 * buffer_bytes;
constexpr std::size_t max_threads = 8;

}  // namespace

Upload::Upload(std::vector<Part> parts, DeviceAllocator& allocator) : parts_(std::move(parts)) {
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    const std::size_t step = buffer_bytes / part.element_bytes;
    for (std::size_t first = 0; first < part.count; first += step) {
      chunks_.push_back({index, first, std::min(step, part.count - first)});
    }
    bytes += part.count * part.element_bytes;
  }
  const std::size_t threads =
      std::min({1 + (bytes / bytes_per_thread), max_threads, std::size_t{thread_count()}});
  buffers_ = allocator.allocate<std::byte>(std::min(bytes, threads * buffer_bytes), Place::host);

  int device = 0;
  check(cudaGetDevice(&device), "asking about the GPU");
  for (std::size_t thread = 0; thread < threads; ++thread) {
    workers_.emplace_back([this, device, thread](const std::stop_token& stop) {
      work(device, buffers_.get() + (thread * buffer_bytes), stop);
    });
  }
}

void Upload::work(int device, std::byte* buffer, const std::stop_token& stop) {
  try {
    const CurrentDevice current(device);
    const OwnStream stream = make_stream();
    for (Chunk* chunk = exchange(nullptr); chunk != nullptr && !stop.stop_requested();
         chunk = exchange(chunk)) {
      const Part& part = parts_[chunk->part];
      std::byte* to = static_cast<std::byte*>(part.array) + (chunk->first * part.element_bytes);
      part.fill(chunk->first, chunk->count, part.place == Place::host ? to : buffer);
      if (part.place == Place::device) {
        copy_async(to, buffer, chunk->count * part.element_bytes, stream.get());
        synchronize(stream.get());
      }
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    error_ = std::current_exception();
    arrival_.notify_all();
  }
}

Upload::Chunk* Upload::exchange(Chunk* arrived) {
  const std::scoped_lock lock(mutex_);
  if (arrived != nullptr) {
    arrived->has_arrived = true;
    elapsed_ms_ = stopwatch_.elapsed_ms();
    while (first_missing_ < chunks_.size() && chunks_[first_missing_].has_arrived) {
      ++first_missing_;
    }
    arrival_.notify_all();
  }
  return next_ < chunks_.size() ? &chunks_[next_++] : nullptr;
}

void Upload::wait_for(std::size_t part, std::size_t count) {
  std::unique_lock lock(mutex_);
  arrival_.wait(lock, [&] {
    return error_ || first_missing_ == chunks_.size() ||
           std::pair(chunks_[first_missing_].part, chunks_[first_missing_].first) >=
               std::pair(part, count);
  });
  if (error_) {
    std::rethrow_exception(error_);
  }
}

double Upload::elapsed_ms() {
  const std::scoped_lock lock(mutex_);
  return elapsed_ms_;
}

}  // namespace gpusssp::detail::gpu
