#pragma once

// Delta-stepping over a bucket heap, as one persistent cooperative kernel.
//
// A launch and a read-back cost ten times what a barrier does, and a search has up to thousands of
// steps, so the whole loop runs on the device. After each step's barrier every block reads the same
// few totals and comes to the same next step.

#include <cstdint>

#include <cuda_runtime.h>

#include "device/kernel/launching.cuh"
#include "device/kernel/metric.hpp"
#include "device/runtime/device_memory.hpp"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/finish.cuh"
#include "search/stepping/kernel/relax_window.cuh"
#include "search/stepping/kernel/start.cuh"
#include "search/stepping/kernel/sweep.cuh"
#include "search/stepping/launch.hpp"

namespace gpusssp::detail::gpu {

/// Takes steps until the search is over or the host signals.
template <class Metric>
__device__ __forceinline__ void take_steps(const Context<Metric>& context) {
  const Progress<Metric>& progress = context.progress();
  while (progress.step != Step::finish && !progress.pauses && !context.tallies().stopped()) {
    if (progress.step == Step::relax_window) {
      relax_window(context);
    } else {
      const bool pulled = progress.step == Step::advance_horizon && advance_horizon(context);
      rebuild_heap(context, pulled);
    }
  }
}

/// Says whether the team may go on to its next task.
template <class Metric>
__device__ __forceinline__ bool run_task(const Context<Metric>& context, std::uint32_t index) {
  const Progress<Metric>& progress = context.progress();
  start_search(context, index);
  take_steps(context);

  const bool finished = progress.step == Step::finish;
  Report<typename Metric::Weight> report{
      .status = Status::paused, .summary = write_distances(context), .statistics{}};
  if (finished) {
    report.status = finish_search(context);
  }
  const bool stopped = context.tallies().stopped();
  if (context.team.is_leader()) {
    if (!finished) {
      context.control().paused = progress;
    }
    report.status = stopped ? Status::interrupted : report.status;
    report.statistics = progress.statistics;
    report.visits = progress.visits;
    report.pulled_beyond = Metric::to_distance(progress.pulled_beyond);
    context.launch.reports[index] = report;
  }
  return finished && !stopped;
}

template <class Metric>
__global__ void __launch_bounds__(block_threads, 1)
    search_kernel(const __grid_constant__ Launch<typename Metric::Weight> launch) {
  // NOLINTNEXTLINE(*-avoid-c-arrays): dynamic shared memory has no other form.
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  const Context<Metric> context{launch, *reinterpret_cast<Shared<Metric>*>(shared_bytes),
                                Team(launch.whole_grid, launch.tuning.delay_ns)};

  for (auto index = context.team.index(); index < launch.task_count;
       index += context.team.count()) {
    if (launch.tasks[index].start == SearchTask::Start::skip) {
      continue;
    }
    if (!run_task(context, index)) {
      return;
    }
    if (index + context.team.count() < launch.task_count) {
      context.team.sync();  // Frees the workspace for the next task.
    }
  }
}

template <class Metric>
unsigned SearchKernel<Metric>::resident_blocks() {
  constexpr int shared_bytes = sizeof(Shared<Metric>);
  check(cudaFuncSetAttribute(search_kernel<Metric>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             shared_bytes),
        "loading the kernel");
  return gpu::resident_blocks(search_kernel<Metric>, block_threads, shared_bytes);
}

template <class Metric>
void SearchKernel<Metric>::start(const Launch<typename Metric::Weight>& launch, unsigned blocks,
                                 cudaStream_t stream) {
  launch_kernel(search_kernel<Metric>, {blocks, block_threads, sizeof(Shared<Metric>), true},
                stream, launch);
}

}  // namespace gpusssp::detail::gpu
