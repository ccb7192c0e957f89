#include <exception>
#include <iostream>

#include <cooperative_groups.h>
#include <thrust/device_vector.h>

#include <gpusssp/collective/merge.cuh>

namespace {

namespace collective = gpusssp::collective;
constexpr int threads = 128;

__global__ void merge_in_block(const int* a, int a_count, const int* b, int b_count, int* out) {
  __shared__ collective::MergeStorage<int, threads> storage;
  collective::merge(cooperative_groups::this_thread_block(), storage, a, a_count, b, b_count, out);
}

}  // namespace

int main() try {
  const thrust::device_vector<int> a{1, 4, 5};
  const thrust::device_vector<int> b{2, 3, 6, 7, 8};
  thrust::device_vector<int> merged(a.size() + b.size());
  merge_in_block<<<1, threads>>>(a.data().get(), 3, b.data().get(), 5, merged.data().get());
  for (const int element : merged) {
    std::cout << element << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
