#pragma once

#include <stdexcept>

#include <cuda_runtime_api.h>

namespace gpusssp::bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

}  // namespace gpusssp::bench
