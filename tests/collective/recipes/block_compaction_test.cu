#include "collective/recipes/block_compaction.cuh"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

/// Keeps about `percent` of the items.
CompactionRow random_row(int percent) {
  CompactionRow row{};
  std::iota(row.items.begin(), row.items.end(), percent);
  std::ranges::transform(random_numbers(compaction_items, 99, percent), row.stencil.begin(),
                         [&](int number) { return number < percent; });
  return row;
}

void test_compaction(void (*kernel)(CompactionRow*)) {
  const std::vector before{random_row(0), random_row(1), random_row(50), random_row(100)};
  const DeviceVector rows(before);
  launch(kernel, static_cast<int>(rows.size()), compaction_threads, rows.data());
  const auto after = rows.to_host();

  for (std::size_t row = 0; row < before.size(); ++row) {
    CAPTURE(row);
    std::vector<int> kept;
    for (int i = 0; i < compaction_items; ++i) {
      if (before[row].stencil[i]) {
        kept.push_back(before[row].items[i]);
      }
    }
    CHECK(std::ranges::count(after[row].counts, std::ssize(kept)) == compaction_threads);
    CHECK(std::equal(kept.begin(), kept.end(), after[row].items.begin()));
  }
}

__global__ void compact_rows(CompactionRow* rows) {
#ifdef __CUDACC_RDC__
  if (blockIdx.x % 2 == 0) {
    compact_row_elsewhere(rows[blockIdx.x]);
    return;
  }
#endif
  compact_row(rows[blockIdx.x]);
}

#ifdef __CUDACC_RDC__
constexpr auto name = "blocks compact shared memory, with relocatable device code";
#else
constexpr auto name = "blocks compact shared memory, without relocatable device code";
#endif

TEST_CASE(name, "[recipe][gpu][sanitize]") {
  require_gpu();
  test_compaction(compact_rows);
  test_compaction(compact_rows_elsewhere);
}

}  // namespace
}  // namespace gpusssp::test
