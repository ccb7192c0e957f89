#pragma once

// The kernel's decisions are plain functions, so that a machine without a GPU can test them.
#ifdef __CUDACC__
#define GPUSSSP_HOST_DEVICE __host__ __device__
#else
#define GPUSSSP_HOST_DEVICE
#endif

namespace gpusssp::detail::gpu {

template <class T>
GPUSSSP_HOST_DEVICE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
GPUSSSP_HOST_DEVICE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

}  // namespace gpusssp::detail::gpu
