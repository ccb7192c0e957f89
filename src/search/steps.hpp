#pragma once

// A *step* is an arc, or two earlier steps in a row. A path of thousands of arcs is a few steps,
// and any one of its arcs can be found from those without walking it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::gpu {

using Step = std::uint32_t;
inline constexpr Step no_step = ~Step{0};

/// An arc has no first half, and its tail for the second.
struct alignas(8) Halves {
  Step first = no_step;
  Step second = no_step;

  [[nodiscard]] GPUSSSP_HOST_DEVICE static Halves of_arc(Vertex tail) { return {no_step, tail}; }
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool is_arc() const { return first == no_step; }
};

struct Steps {
  /// Tells these steps from any others that have had their memory; zero if there are none.
  std::uint64_t serial = 0;
  /// In host memory, and ending with the count. A step's halves lie in earlier levels.
  std::span<const Step> level_begins{};
  Halves* halves = nullptr;
  /// How many arcs each has.
  std::uint32_t* lengths = nullptr;
  /// Among the kept arcs, or `no_arc`. Null unless the plan reads arcs.
  ArcIndex* slots = nullptr;

  [[nodiscard]] static std::uint64_t next_serial() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
  }

  [[nodiscard]] std::size_t count() const { return serial == 0 ? 0 : level_begins.back(); }

  /// The longest part of `step` after which come `later` of its arcs.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Step part_before(Step step, std::uint32_t later) const {
    while (later > 0) {
      const auto [first, second] = halves[step];
      const std::uint32_t length = lengths[second];
      step = later < length ? second : first;
      later -= later < length ? 0 : length;
    }
    return step;
  }

  /// Likewise, a single arc.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Step arc_before(Step step, std::uint32_t later) const {
    for (step = part_before(step, later); !halves[step].is_arc();) {
      step = halves[step].second;
    }
    return step;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex tail_of(Step arc) const { return halves[arc].second; }
};

}  // namespace gpusssp::detail::gpu
