#pragma once

// Plain C++, so that code which is tested without a GPU can share these.

#ifdef __CUDACC__
#define GPUSSSP_HOST_DEVICE __host__ __device__
#else
#define GPUSSSP_HOST_DEVICE
#endif

namespace gpusssp::collective::detail {

/// By value, unlike `std::min`, since device code cannot refer to a constant of the host's.
template <class T>
[[nodiscard]] GPUSSSP_HOST_DEVICE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
[[nodiscard]] GPUSSSP_HOST_DEVICE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

}  // namespace gpusssp::collective::detail
