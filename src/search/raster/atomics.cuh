#pragma once

#include <cuda/atomic>

namespace gpusssp::detail::raster {

inline constexpr auto relaxed = cuda::memory_order_relaxed;

template <class T>
__device__ cuda::atomic_ref<T, cuda::thread_scope_device> shared_by_grid(T& value) {
  return cuda::atomic_ref<T, cuda::thread_scope_device>(value);
}

}  // namespace gpusssp::detail::raster
