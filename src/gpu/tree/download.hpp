#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "gpu/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

/// It waits for the stream.
template <class T>
[[nodiscard]] std::vector<T> download(const T* from, std::size_t count, cudaStream_t stream) {
  std::vector<T> copy(count);
  copy_async(copy.data(), from, count, stream);
  synchronize(stream);
  return copy;
}

/// Hands out a device array piece by piece. A copy has a fixed cost, so small pieces share one.
template <class T>
class Download {
 public:
  /// If `from` is null, every piece is empty.
  Download(const T* from, std::size_t count, cudaStream_t stream)
      : from_(from), count_(count), stream_(stream) {}

  [[nodiscard]] std::vector<T> take(std::size_t count) {
    constexpr std::size_t window_size = std::size_t{1} << 18;
    if (from_ == nullptr) {
      return {};
    }
    const std::size_t first = next_;
    next_ += count;
    if (count > window_size / 4) {
      return download(from_ + first, count, stream_);
    }
    if (next_ > window_first_ + window_.size()) {
      window_first_ = first;
      window_.resize(std::min(window_size, count_ - first));
      copy_async(window_.data(), from_ + first, window_.size(), stream_);
      synchronize(stream_);
    }
    const std::span piece = std::span(window_).subspan(first - window_first_, count);
    return {piece.begin(), piece.end()};
  }

 private:
  const T* from_;
  std::size_t count_;
  cudaStream_t stream_;
  std::size_t next_ = 0;
  std::size_t window_first_ = 0;
  std::vector<T> window_;
};

}  // namespace gpusssp::detail::gpu
