#include "collective/recipes/block_compaction.cuh"

namespace gpusssp::test {

__device__ void compact_row_elsewhere(CompactionRow& row) {
  compact_row(row);
}

__global__ void compact_rows_elsewhere(CompactionRow* rows) {
  compact_row_elsewhere(rows[blockIdx.x]);
}

}  // namespace gpusssp::test
