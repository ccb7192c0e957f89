// Each collective on a grid, beside CUB's device-wide algorithm on the same random 32-bit input.
// `Items` is empty for the default tile. Kernels are held to 64 registers, as in the solver.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <cooperative_groups.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

#include <gpusssp/collective/copy_if.cuh>
#include <gpusssp/collective/merge.cuh>
#include <gpusssp/collective/reduce.cuh>
#include <gpusssp/collective/sort.cuh>

#include "benchmarks.hpp"
#include "kernel_timing.cuh"

namespace gpusssp::bench {
namespace {

using Word = std::uint32_t;
using Words = thrust::device_vector<Word>;

constexpr int resident_threads = 1024;

struct Comparison {
  double collective_us = 0;
  double cub_us = 0;
  bool agree = false;
};

/// The top `bits` bits of SplitMix64's output.
struct RandomBits {
  unsigned bits;

  __host__ __device__ Word operator()(std::uint64_t i) const {
    i = (i + 1) * 0x9e3779b97f4a7c15U;
    i = (i ^ (i >> 30U)) * 0xbf58476d1ce4e5b9U;
    i = (i ^ (i >> 27U)) * 0x94d049bb133111ebU;
    return static_cast<Word>(i >> (64U - bits));
  }
};

[[nodiscard]] Words random_words(Count count, std::uint64_t seed, unsigned bits = 32) {
  const auto first = thrust::make_transform_iterator(thrust::make_counting_iterator(seed << 32U),
                                                     RandomBits{bits});
  return {first, first + count};
}

/// Random steps of up to 31 from each word to the next.
[[nodiscard]] Words rising_words(Count count, std::uint64_t seed) {
  Words words = random_words(count, seed, 5);
  thrust::inclusive_scan(words.begin(), words.end(), words.begin());
  return words;
}

template <int Threads, int... Items>
__global__ void __launch_bounds__(Threads, resident_threads / Threads)
    merge_kernel(const Word* a, const Word* b, Count each, Word* out) {
  __shared__ collective::MergeStorage<Word, Threads, Items...> storage;
  collective::merge(cooperative_groups::this_grid(), storage, a, each, b, each, out);
}

template <int Threads, int... Items>
[[nodiscard]] Comparison compare_merge(Count count) {
  const auto each = static_cast<int>(count / 2);
  Words a = rising_words(each, 1);
  Words b = rising_words(each, 2);
  Words ours(count);
  Words cubs(count);
  const CooperativeKernel kernel(merge_kernel<Threads, Items...>, Threads, count);
  return {.collective_us = median_microseconds([&] { kernel(raw(a), raw(b), each, raw(ours)); }),
          .cub_us = time_cub([&](void* storage, std::size_t& bytes) {
            return cub::DeviceMerge::MergeKeys(storage, bytes, raw(a), each, raw(b), each,
                                               raw(cubs));
          }),
          .agree = ours == cubs};
}

struct IsOdd {
  __host__ __device__ bool operator()(Word word) const { return word % 2 == 1; }
};

template <int Threads, int... Items>
__global__ void __launch_bounds__(Threads, resident_threads / Threads)
    copy_if_kernel(const Word* in, Count count, Word* out, Word* kept, Count* scratch) {
  __shared__ collective::CopyIfStorage<Word, Threads, Items...> storage;
  const auto grid = cooperative_groups::this_grid();
  const Count result = collective::copy_if(grid, storage, in, count, out, IsOdd{}, scratch);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *kept = static_cast<Word>(result);
  }
}

template <int Threads, int... Items>
[[nodiscard]] Comparison compare_copy_if(Count count) {
  Words in = random_words(count, 1);
  Words ours(count + 1);  // The last word takes the number kept.
  Words cubs(count + 1);
  const CooperativeKernel kernel(copy_if_kernel<Threads, Items...>, Threads, count);
  thrust::device_vector<Count> scratch(collective::copy_if_scratch_size(kernel.blocks()));
  return {.collective_us = median_microseconds(
              [&] { kernel(raw(in), count, raw(ours), raw(ours) + count, raw(scratch)); }),
          .cub_us = time_cub([&](void* storage, std::size_t& bytes) {
            return cub::DeviceSelect::If(storage, bytes, raw(in), raw(cubs), raw(cubs) + count,
                                         count, IsOdd{});
          }),
          .agree = ours == cubs};
}

template <int Threads, int... Items>
__global__ void __launch_bounds__(Threads, resident_threads / Threads)
    reduce_kernel(const Word* in, Count count, Word* sum, Word* scratch) {
  __shared__ collective::ReduceStorage<Word, Threads, Items...> storage;
  const auto grid = cooperative_groups::this_grid();
  const Word result = collective::reduce(grid, storage, in, count, 0, cuda::std::plus{}, scratch);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *sum = result;
  }
}

template <int Threads, int... Items>
[[nodiscard]] Comparison compare_reduce(Count count) {
  Words in = random_words(count, 1);
  Words ours(1);
  Words cubs(1);
  const CooperativeKernel kernel(reduce_kernel<Threads, Items...>, Threads, count);
  Words scratch(collective::reduce_scratch_size(kernel.blocks()));
  return {.collective_us =
              median_microseconds([&] { kernel(raw(in), count, raw(ours), raw(scratch)); }),
          .cub_us = time_cub([&](void* storage, std::size_t& bytes) {
            return cub::DeviceReduce::Sum(storage, bytes, raw(in), raw(cubs),
                                          static_cast<int>(count));
          }),
          .agree = ours == cubs};
}

/// Sorts `count` keys, and the `count` values that follow them.
template <int Threads, int... Items>
__global__ void __launch_bounds__(Threads, resident_threads / Threads)
    sort_kernel(Word* pairs, Count count, Word* spare) {
  __shared__ collective::SortStorage<Word, Threads, Items...> storage;
  collective::sort_by_key(cooperative_groups::this_grid(), storage, pairs, pairs + count, count,
                          spare, spare + count);
}

template <int Threads, int... Items>
[[nodiscard]] Comparison compare_sort(Count count) {
  const Words in = random_words(2 * count, 1);
  Words ours = in;
  Words cubs = in;
  Words spare(2 * count);
  const CooperativeKernel kernel(sort_kernel<Threads, Items...>, Threads, count);
  const auto sort_by_cub = [&](void* storage, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortPairs(storage, bytes, raw(cubs), raw(cubs) + count,
                                                 static_cast<int>(count), cuda::std::less{});
  };
  return {.collective_us = median_microseconds([&] { kernel(raw(ours), count, raw(spare)); },
                                               [&] { ours = in; }),
          .cub_us = time_cub(sort_by_cub, [&] { cubs = in; }),
          .agree = ours == cubs};
}

void add_rows(Table& table, const char* name, Comparison (*compare)(Count)) {
  for (Count count = 1'000; count <= 100'000'000; count *= 10) {
    const auto [ours, cubs, agree] = compare(count);
    table.checked_row(agree ? std::nullopt : std::optional("the result differs from CUB's"), name,
                      count, ours, cubs, cubs / ours);
  }
}

}  // namespace

void time_collectives(Table& table) {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::cerr << "on " << static_cast<const char*>(device.name) << '\n';
  Table::row("collective", "elements", "us", "cub_us", "share_of_cub", "check");
  add_rows(table, "merge", compare_merge<256>);
  add_rows(table, "copy_if", compare_copy_if<512>);
  add_rows(table, "reduce", compare_reduce<512>);
  add_rows(table, "sort_by_key", compare_sort<256>);
}

}  // namespace gpusssp::bench
