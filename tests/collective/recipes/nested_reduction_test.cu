// A reduction in a reduction: a sum for each row, and then over the rows, in one kernel.

#include <gpusssp/collective/reduce.cuh>

#include <numeric>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cuda/std/functional>

#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

namespace cg = cooperative_groups;

constexpr int threads = 256;

__global__ void sum_matrix(const int* matrix, Count rows, Count columns, Count* row_sums,
                           Count* scratch, Count* total) {
  __shared__ collective::ReduceStorage<Count, threads> storage;
  const auto block = cg::this_thread_block();
  const auto grid = cg::this_grid();
  const cuda::std::plus<> plus;

  for (Count row = blockIdx.x; row < rows; row += gridDim.x) {
    const Count sum =
        collective::reduce(block, storage, matrix + (row * columns), columns, 0, plus);
    if (threadIdx.x == 0) {
      row_sums[row] = sum;
    }
  }
  grid.sync();  // Publishes the rows' sums.
  const Count sum = collective::reduce(grid, storage, row_sums, rows, 0, plus, scratch);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *total = sum;
  }
}

TEST_CASE("blocks sum rows, and then the grid sums those sums", "[recipe][gpu]") {
  require_gpu();
  const Count rows = GENERATE(1, 3, 2000);
  const Count columns = GENERATE(0, 5, 1001);
  CAPTURE(rows, columns);
  const auto matrix = random_numbers(rows * columns, 2'000'000'000);
  std::vector<Count> expected(rows);
  for (Count i = 0; i < rows * columns; ++i) {
    expected[i / columns] += matrix[i];
  }

  const int blocks = resident_blocks(sum_matrix, threads);
  const DeviceVector<Count> row_sums(rows);
  const DeviceVector<Count> scratch(collective::reduce_scratch_size(blocks));
  const DeviceVector<Count> total(1);
  launch(sum_matrix, blocks, threads, DeviceVector(matrix).data(), rows, columns, row_sums.data(),
         scratch.data(), total.data());
  require_equal(row_sums.to_host(), expected);
  CHECK(total.to_host().front() == std::reduce(expected.begin(), expected.end()));
}

}  // namespace
}  // namespace gpusssp::test
