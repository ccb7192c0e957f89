#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <cuda_runtime_api.h>
#include <catch2/catch_test_macros.hpp>

namespace gpusssp::test {

/// Device memory as a caller of the library would hold it.
template <class T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t size) : size_(size) {
    void* memory = nullptr;
    REQUIRE(cudaMalloc(&memory, size * sizeof(T)) == cudaSuccess);
    memory_.reset(memory);
  }

  explicit DeviceBuffer(std::span<const T> values) : DeviceBuffer(values.size()) {
    REQUIRE(cudaMemcpy(data(), values.data(), values.size_bytes(), cudaMemcpyDefault) ==
            cudaSuccess);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }

  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values(size_);
    REQUIRE(cudaMemcpy(values.data(), data(), size_ * sizeof(T), cudaMemcpyDefault) == cudaSuccess);
    return values;
  }

 private:
  std::unique_ptr<void, decltype(&cudaFree)> memory_{nullptr, &cudaFree};
  std::size_t size_;
};

inline std::size_t free_device_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  REQUIRE(cudaMemGetInfo(&free, &total) == cudaSuccess);
  return free;
}

}  // namespace gpusssp::test
