// Compiled to PTX alone, and linked with nothing.

#include "collective/recipes/sort_records.cuh"

#include <cstdint>

#include <cooperative_groups.h>

#include <gpusssp/collective/sort.cuh>

namespace gpusssp::test {

extern "C" __global__ void __launch_bounds__(sort_records_threads)
    sort_records(RecordArrays data, RecordArrays spare, collective::Count count) {
  __shared__ collective::SortStorage<std::uint64_t, sort_records_threads> storage;
  collective::sort_by_key(cooperative_groups::this_grid(), storage, data.keys, data.records, count,
                          spare.keys, spare.records);
}

}  // namespace gpusssp::test
