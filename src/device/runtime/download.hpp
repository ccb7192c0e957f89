#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "device/kernel/shape.hpp"
#include "device/runtime/device_memory.hpp"
#include "device/runtime/resources.hpp"
#include "device/runtime/staging.hpp"
#include "support/memory.hpp"

namespace gpusssp::detail::gpu {

/// It waits for the stream.
template <class T>
[[nodiscard]] std::vector<T> download(const T* from, std::size_t count, cudaStream_t stream) {
  std::vector<T> copy(count);
  copy_async(copy.data(), from, count, stream);
  synchronize(stream);
  return copy;
}

/// Hands out device arrays piece by piece. They come a pinned buffer at a time, so that small
/// pieces share the fixed cost of a copy, and the next buffer fills while the host works on this.
template <class T>
class Download {
 public:
  /// `count` rows of `length` elements, as if they lay end to end. If `from` is null, there
  /// are none.
  Download(Rows<const T> from, std::size_t length, std::size_t count, DeviceResources& device)
      : from_(from), length_(length), size_(length * count), device_(&device) {}
  Download(const T* from, std::size_t size, DeviceResources& device)
      : Download({from, size}, size, 1, device) {}
  Download(const Download&) = delete;
  Download(Download&&) = delete;
  Download& operator=(const Download&) = delete;
  Download& operator=(Download&&) = delete;

  ~Download() {
    if (!coming_.elements.empty()) {
      cudaStreamSynchronize(device_->stream());
    }
  }

  /// Puts the next `count` elements at the end of `piece`.
  void append_to(std::vector<T>& piece, std::size_t count) {
    count = from_.first == nullptr ? 0 : count + piece.size();
    if (piece.capacity() < count) {
      piece.reserve(count);
      prefer_huge_pages({reinterpret_cast<std::byte*>(piece.data()), count * sizeof(T)});
    }
    while (piece.size() < count) {
      if (here_.elements.empty()) {
        await_next();
      }
      const auto part = here_.elements.first(std::min(here_.elements.size(), count - piece.size()));
      piece.insert(piece.end(), part.begin(), part.end());
      here_.elements = here_.elements.subspan(part.size());
    }
  }

 private:
  static constexpr std::size_t capacity = Staging::buffer_bytes / sizeof(T);

  struct Window {
    Staging::Buffer buffer;
    /// Those that are still to be handed out.
    std::span<const T> elements;
  };

  void await_next() {
    if (requested_ == 0) {
      request_next();
    }
    synchronize(device_->stream());
    std::swap(here_, coming_);
    if (requested_ < size_) {
      request_next();
    }
  }

  /// Whole rows if a buffer holds one, and otherwise a part of one.
  void request_next() {
    const std::size_t column = requested_ % length_;
    const std::size_t length = std::min(capacity, length_ - column);
    const std::size_t rows =
        std::max<std::size_t>(std::min(capacity, size_ - requested_) / length_, 1);
    if (!coming_.buffer) {
      coming_.buffer = device_->staging().borrow();
    }
    auto* const first = reinterpret_cast<T*>(coming_.buffer.get());
    coming_.elements = {first, rows * length};
    copy_rows_async<T>({first, length}, {from_[requested_ / length_] + column, from_.stride},
                       length, rows, device_->stream());
    requested_ += rows * length;
  }

  Rows<const T> from_;
  std::size_t length_;
  std::size_t size_;
  DeviceResources* device_;
  std::size_t requested_ = 0;
  Window here_;
  Window coming_;
};

}  // namespace gpusssp::detail::gpu
