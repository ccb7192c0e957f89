#pragma once

#include <cstdint>

#include "search/stepping/kernel/context.cuh"

namespace gpusssp::detail::gpu {

/// Lowers estimates for one lane, and remembers the closest arc that it had to leave out.
template <class Metric>
class Relaxer {
 public:
  using Key = Metric::Key;

  __device__ Relaxer(const Context<Metric>& context, Key reach)
      : context_(context),
        estimates_(context.estimates()),
        reach_(reach),
        marks_(context.shared.bounded) {}

  [[nodiscard]] __device__ Key reach() const { return reach_; }

  [[nodiscard]] __device__ Key estimate_of(Vertex vertex) const {
    return load_relaxed(estimates_[vertex]);
  }

  /// Whether an arc that ends at `candidate` is to be relaxed now.
  [[nodiscard]] __device__ bool admits(bool active, Key candidate) {
    const bool beyond = candidate > reach_;
    left_out_ = smaller(left_out_, active && beyond ? candidate - 1 : Metric::unreached);
    relaxations_ += active && !beyond ? 1 : 0;
    return active && !beyond;
  }

  /// A load that saves most atomics: slower for one arc, faster for millions.
  [[nodiscard]] __device__ bool looks_better(bool active, Vertex vertex, Key candidate) const {
    return candidate < (active ? estimate_of(vertex) : 0);
  }

  /// Returns a key above `candidate` if that became the estimate, namely the one that it replaced.
  __device__ Key lower(bool active, Vertex vertex, Key candidate) const {
    const Key old = active ? fetch_min(estimates_[vertex], candidate) : 0;
    if (marks_ && active) {
      // All who write it write the same, and an atomic byte would be a compare-and-swap loop.
      static_cast<volatile std::uint8_t&>(context_.touched()[vertex / group_size]) = 1;
    }
    return old;
  }

  /// All three in turn.
  __device__ Key relax(bool active, Vertex vertex, Key candidate) {
    return lower(looks_better(admits(active, candidate), vertex, candidate), vertex, candidate);
  }

  /// By a warp: adds its lanes' findings to the tally.
  __device__ void report() const {
    const Tallies<Key> tallies = context_.tallies();
    tallies.count(relaxations, relaxations_);
    const Key complete_to = warp_min(left_out_);
    if (lane_rank() == 0 && complete_to < context_.progress().complete_to) {
      fetch_min(tallies.open().complete_to, complete_to);
    }
  }

 private:
  Context<Metric> context_;
  Key* estimates_;
  Key reach_;
  bool marks_;
  /// The key just before the end of that arc.
  Key left_out_ = Metric::unreached;
  unsigned relaxations_ = 0;
};

}  // namespace gpusssp::detail::gpu
