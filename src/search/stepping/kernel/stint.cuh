#pragma once

#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

/// When a warp is to stop. The clock decides, and not a count of hops, so that all warps reach a
/// barrier together, even if some took a slow path.
class Deadline {
 public:
  /// From now, and fewer than 2^31.
  __device__ explicit Deadline(unsigned cycles) : at_(now() + cycles) {}

  /// By a warp.
  [[nodiscard]] __device__ bool has_passed() const { return any_lane(cycles_left() <= 0); }

  /// This one, or that many cycles from now if that is sooner.
  [[nodiscard]] __device__ Deadline within(unsigned cycles) const {
    return cycles_left() > static_cast<int>(cycles) ? Deadline(cycles) : *this;
  }

  /// Leaves only a few more hops, since a long row was posted and now waits for the barrier.
  __device__ void hasten() { *this = within(cycles_after_posting); }

 private:
  static constexpr unsigned cycles_after_posting = 3000;

  [[nodiscard]] __device__ static unsigned now() { return static_cast<unsigned>(clock()); }
  [[nodiscard]] __device__ int cycles_left() const { return static_cast<int>(at_ - now()); }

  unsigned at_;
};

/// The steps that a warp takes without a break. A step visits as many vertices as its lanes serve.
struct Stint {
  /// It ends once fewer vertices are queued.
  unsigned least_queued;
  /// So many steps are taken however late it is.
  unsigned due_steps;
  Deadline end;

  /// By a warp: how many vertices must be queued for it to go on after so many `steps`.
  [[nodiscard]] __device__ unsigned least_queued_after(unsigned steps) const {
    return end.has_passed() && steps >= due_steps ? ~0U : least_queued;
  }
};

}  // namespace gpusssp::detail::gpu
