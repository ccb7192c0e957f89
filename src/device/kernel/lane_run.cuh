#pragma once

#include <cub/warp/warp_reduce.cuh>
#include <cuda/functional>

#include <gpusssp/types.hpp>

#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

/// The neighbouring lanes that serve the same vertex as this one. All lanes make every call.
class LaneRun {
 public:
  __device__ explicit LaneRun(Vertex vertex) {
    const unsigned starts = lanes_where(__shfl_up_sync(all_lanes, vertex, 1) != vertex) | 1U;
    first_ = log2_of(starts & ((2U << lane_rank()) - 1));
  }

  [[nodiscard]] __device__ bool is_first() const { return lane_rank() == first_; }

  template <class T>
  [[nodiscard]] __device__ T min(T value) const {
    typename cub::WarpReduce<T>::TempStorage unused;  // A whole warp needs only shuffles.
    return from_lane(
        cub::WarpReduce<T>(unused).HeadSegmentedReduce(value, is_first(), cuda::minimum<>()),
        first_);
  }

 private:
  unsigned first_;
};

}  // namespace gpusssp::detail::gpu
