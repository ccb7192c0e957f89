// 64-bit keys with 48-byte values, sorted by a kernel that the driver API loads from PTX.

#include "collective/recipes/sort_records.cuh"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include <cuda.h>
#include <catch2/catch_test_macros.hpp>

#include "collective/support.cuh"

// The build turns sort_records.cu into this string.
extern "C" unsigned char sort_records_ptx[];  // NOLINT(*-avoid-c-arrays,*-non-const-global-*)

namespace gpusssp::test {
namespace {

/// A function of the driver, found at run time: linking it would keep every test from starting on
/// a machine without one.
template <class Function>
Function* driver_function(const char* name) {
  void* address = nullptr;
#if CUDA_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &address, CUDA_VERSION, cudaEnableDefault));
#else
  check(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault));
#endif
  REQUIRE(address != nullptr);
  return reinterpret_cast<Function*>(address);  // NOLINT(*-reinterpret-cast)
}

class SortModule {
 public:
  SortModule() {
    check(cudaSetDevice(0));  // Makes a context current.
    const auto load = driver_function<decltype(cuModuleLoadData)>("cuModuleLoadData");
    const auto find = driver_function<decltype(cuModuleGetFunction)>("cuModuleGetFunction");
    CUmodule loaded = nullptr;
    REQUIRE(load(&loaded, static_cast<const void*>(sort_records_ptx)) == CUDA_SUCCESS);
    module_.reset(loaded);
    REQUIRE(find(&kernel_, loaded, "sort_records") == CUDA_SUCCESS);
  }

  void sort(RecordArrays data, RecordArrays spare, Count count) const {
    const auto launch_kernel =
        driver_function<decltype(cuLaunchCooperativeKernel)>("cuLaunchCooperativeKernel");
    int blocks = 0;
    check(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
    std::array<void*, 3> arguments{&data, &spare, &count};
    REQUIRE(launch_kernel(kernel_, blocks, 1, 1, sort_records_threads, 1, 1, 0, nullptr,
                          arguments.data()) == CUDA_SUCCESS);
    check(cudaDeviceSynchronize());
  }

 private:
  std::unique_ptr<CUmod_st, decltype(&cuModuleUnload)> module_{
      nullptr, driver_function<decltype(cuModuleUnload)>("cuModuleUnload")};
  CUfunction kernel_ = nullptr;
};

/// A record starts with its key and its position.
std::vector<Record> random_records(Count count) {
  std::vector<Record> records;
  records.reserve(count);
  for (const std::uint64_t number : random_numbers(count, std::uint64_t{999})) {
    const std::uint64_t id = records.size();
    records.push_back({(number << 54U) | (number % 7), id, id + 1, id + 2, id + 3, ~id});
  }
  return records;
}

std::uint64_t key_of(const Record& record) {
  return record.front();
}

std::vector<std::uint64_t> keys_of(const std::vector<Record>& records) {
  std::vector<std::uint64_t> keys(records.size());
  std::ranges::transform(records, keys.begin(), key_of);
  return keys;
}

TEST_CASE("a kernel loaded from PTX sorts large records stably", "[recipe][gpu]") {
  require_gpu();
  const SortModule sorter;
  for (const Count count : {1, 1000, 3000, 200'000}) {
    CAPTURE(count);
    auto records = random_records(count);
    const DeviceVector device_keys(keys_of(records));
    const DeviceVector device_records(records);
    const DeviceVector<std::uint64_t> spare_keys(count);
    const DeviceVector<Record> spare_records(count);
    sorter.sort({.keys = device_keys.data(), .records = device_records.data()},
                {.keys = spare_keys.data(), .records = spare_records.data()}, count);

    std::ranges::sort(records);  // By key and then by position, which is the stable order.
    require_equal(device_keys.to_host(), keys_of(records));
    require_equal(device_records.to_host(), records);
  }
}

}  // namespace
}  // namespace gpusssp::test
