#pragma once

// Delta-stepping over a bucket heap, as one persistent cooperative kernel.
//
// A launch and a read-back cost ten times what a barrier does, and a search has up to thousands of
// steps, so the whole loop runs on the device. After each step's barrier every block reads the same
// few totals and comes to the same next step.

#include <cstdint>

#include <cuda_runtime.h>

#include "gpu/runtime/device_memory.hpp"
#include "gpu/runtime/metric.hpp"
#include "gpu/stepping/context.cuh"
#include "gpu/stepping/finish.cuh"
#include "gpu/stepping/launch.hpp"
#include "gpu/stepping/relax_window.cuh"
#include "gpu/stepping/start.cuh"
#include "gpu/stepping/sweep.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
__device__ __forceinline__ void answer_query(const Context<Metric>& context, std::uint32_t index) {
  const Progress<Metric>& progress = context.progress();
  start_search(context, index);
  while (progress.step != Step::finish && !context.tallies().stopped()) {
    if (progress.step == Step::relax_window) {
      relax_window(context);
    } else {
      const bool sweeps = progress.step == Step::advance_horizon;
      rebuild_heap(context, sweeps ? advance_horizon(context) : progress.first);
    }
  }
  if (context.tallies().stopped()) {
    return;
  }
  auto report = finish_search(context);
  if (context.team.is_leader()) {
    report.statistics = progress.statistics;
    context.launch.reports[index] = report;
  }
}

template <class Metric>
__global__ void __launch_bounds__(block_threads, 1)
    search_kernel(const __grid_constant__ Launch<typename Metric::Weight> launch) {
  // NOLINTNEXTLINE(*-avoid-c-arrays): dynamic shared memory has no other form.
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  const Context<Metric> context{launch, *reinterpret_cast<Shared<Metric>*>(shared_bytes),
                                Team(launch.whole_grid, launch.tuning.delay_ns)};

  for (auto index = context.team.index(); index < launch.query_count;
       index += context.team.count()) {
    if (launch.queries[index].start == Query::Start::skip) {
      continue;
    }
    answer_query(context, index);
    if (context.tallies().stopped()) {
      return;
    }
    if (index + context.team.count() < launch.query_count) {
      context.team.sync();  // Frees the workspace for the next query.
    }
  }
}

template <class Metric>
unsigned SearchKernel<Metric>::resident_blocks() {
  constexpr int shared_bytes = sizeof(Shared<Metric>);
  check(cudaFuncSetAttribute(search_kernel<Metric>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             shared_bytes),
        "loading the kernel");
  int device = 0;
  int multiprocessors = 0;
  int per_multiprocessor = 0;
  check(cudaGetDevice(&device), "sizing the grid");
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
        "sizing the grid");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, search_kernel<Metric>,
                                                      block_threads, shared_bytes),
        "sizing the grid");
  return static_cast<unsigned>(multiprocessors * per_multiprocessor);
}

template <class Metric>
void SearchKernel<Metric>::start(const Launch<typename Metric::Weight>& launch, unsigned blocks,
                                 cudaStream_t stream) {
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = blocks;
  config.blockDim = block_threads;
  config.dynamicSmemBytes = sizeof(Shared<Metric>);
  config.stream = stream;
  config.attrs = &cooperative;
  config.numAttrs = 1;
  check(cudaLaunchKernelEx(&config, search_kernel<Metric>, launch), "launching the search");
}

}  // namespace gpusssp::detail::gpu
