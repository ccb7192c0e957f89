#include "device/runtime/parallel_download.hpp"

#include <algorithm>

#include "device/runtime/device.hpp"
#include "device/runtime/resources.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::gpu {
namespace {

bool is_pageable(const void* memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "asking about an array");
  return attributes.type == cudaMemoryTypeUnregistered;
}

}  // namespace

void ParallelDownload::copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t least_bytes = std::size_t{16} << 20;
  constexpr std::size_t piece_bytes = std::size_t{512} << 10;
  constexpr unsigned most_threads = 8;
  if (bytes < least_bytes || !is_pageable(to)) {
    copy_async(to, from, bytes, device_.stream);
    synchronize(device_.stream);
    return;
  }
  if (!buffers_) {
    buffers_ = device_.allocator->allocate<std::byte>(most_threads * piece_bytes, Place::host);
  }
  int device = 0;
  check(cudaGetDevice(&device), "asking about the GPU");
  synchronize(device_.stream);

  // Each has a stretch of its own, so that two seldom wait for the same huge page.
  const unsigned threads = std::min(thread_count(), most_threads);
  parallel_for(threads, threads, [&](std::size_t thread) {
    const CurrentDevice current(device);
    const OwnStream stream = make_stream();
    std::byte* const buffer = buffers_.get() + (thread * piece_bytes);
    const std::size_t end = bytes * (thread + 1) / threads;
    for (std::size_t first = bytes * thread / threads; first < end; first += piece_bytes) {
      const std::size_t size = std::min(piece_bytes, end - first);
      copy_async(buffer, from + first, size, stream.get());
      synchronize(stream.get());
      std::copy_n(buffer, size, to + first);
    }
  });
}

}  // namespace gpusssp::detail::gpu
