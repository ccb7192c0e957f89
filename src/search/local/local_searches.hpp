#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "device/graph/graph_view.hpp"
#include "device/kernel/metric.hpp"
#include "device/runtime/arena.hpp"
#include "search/forest.hpp"
#include "search/target_rows.hpp"

namespace gpusssp::detail::gpu {

inline constexpr unsigned local_threads = 256;

/// A window should reach enough vertices to keep a block busy, and a small part of what its table
/// holds. `gap` lies between the last window and the next vertex.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline double next_local_delta(double delta, double gap,
                                                                 std::uint32_t newly_reached,
                                                                 std::uint32_t capacity) {
  const auto enough = smaller<std::uint32_t>(capacity / 32, 4 * local_threads);
  if (newly_reached < enough) {
    return delta > 0 ? 2 * delta : gap;
  }
  return newly_reached > 3 * enough ? delta / 2 : delta;
}

template <Weight W>
struct LocalReport {
  Summary<W> summary;
  /// Zero if the search outgrew its table, or started beyond the cutoff.
  std::uint32_t node_count;
};

template <Weight W>
struct LocalLaunch {
  using Key = FullMetric<W>::Key;
  static constexpr unsigned list_count = 5;

  struct alignas(16) Entry {
    Key key;
    Vertex vertex;
    /// The round for which it was last listed, and in the end its node.
    std::uint32_t mark;
  };

  CsrView<W> graph{};
  Twins twins{};
  double typical_weight = 0;
  Key cutoff = 0;
  std::uint32_t capacity = 0;
  /// Search `i` starts from those from `first_sources[i]` up to `first_sources[i + 1]`.
  Vertex* sources = nullptr;
  Distance<W>* starts = nullptr;
  std::size_t* first_sources = nullptr;
  TargetRows targets{};
  /// A row for each search.
  Rows<Entry> entries{};
  Rows<std::uint32_t> lists{};
  LocalReport<W>* reports = nullptr;

#ifdef __CUDACC__
  /// By the block.
  template <class Visit>
  __device__ void for_each_source(std::size_t search, const Visit& visit) const {
    for (std::size_t index = first_sources[search] + threadIdx.x; index < first_sources[search + 1];
         index += local_threads) {
      visit(sources[index], FullMetric<W>::to_key(starts[index]));
    }
  }
#endif
};

/// Runs batches of local searches, and keeps their memory. The device must be current throughout.
template <Weight W>
class LocalSearches {
 public:
  explicit LocalSearches(const DeviceContext& device)
      : device_(device), target_memory_(device), memory_(device) {}

  /// Runs the first few of `searches`, or none for lack of memory, and waits for them. Each may
  /// reach `capacity` vertices, which is a power of two and at least twice `local_threads`.
  [[nodiscard]] std::vector<LocalReport<W>> search(const GraphView<W>& graph, Twins twins,
                                                   std::span<const Search> searches,
                                                   const Request<W>& request,
                                                   std::uint32_t capacity);

  /// Fills the vertices, distances and any predecessors of their trees. It does not wait.
  void plant(const Forest& forest, Distance<W>* distances) const;

  [[nodiscard]] const TargetRows& targets() const { return launch_.targets; }

  void rest() {
    target_memory_.rest();
    memory_.rest();
  }

 private:
  DeviceContext device_;
  Arena target_memory_;
  Arena memory_;
  LocalLaunch<W> launch_;
};

}  // namespace gpusssp::detail::gpu
