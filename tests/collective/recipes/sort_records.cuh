#pragma once

// What the kernel that is compiled to PTX, and the test that loads it, agree on.

#include <cstdint>

#include <cuda/std/array>

#include <gpusssp/collective/group.cuh>

namespace gpusssp::test {

inline constexpr int sort_records_threads = 256;

using Record = cuda::std::array<std::uint64_t, 6>;
static_assert(sizeof(Record) == 48);

struct RecordArrays {
  std::uint64_t* keys;
  Record* records;
};

}  // namespace gpusssp::test
