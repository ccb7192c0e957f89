#pragma once

// Contraction (Geisberger, Sanders, Schultes and Delling), many vertices at a time.
//
// A round removes vertices of which no two are neighbours, and joins their neighbours by shortcuts
// wherever a shortest path might have passed through them. Those vertices become a level. Every
// shortest path then has a twin that goes up the levels, through the core that is left, and down.

#include <cstdint>
#include <stop_token>
#include <vector>

#include "device/runtime/arena.hpp"
#include "search/hierarchy/build/contraction_policy.hpp"
#include "search/hierarchy/build/link_graph.hpp"
#include "search/hierarchy/build/round.hpp"
#include "search/hierarchy/levels.hpp"

namespace gpusssp::detail::gpu {

/// Has the driver load this file's code.
void load_contraction_code(cudaStream_t stream);

template <class Key>
class Contraction {
 public:
  /// It contracts `graph` in place.
  Contraction(LinkGraph<Key>& graph, const DeviceContext& device);

  /// Makes a level, unless no vertex can go or `policy` refuses. It waits for the stream.
  [[nodiscard]] bool contract_round(const ContractionPolicy& policy);

  /// Whether a shortcut may have outgrown the keys, as of the round before the last.
  [[nodiscard]] bool overflowed() const {
    return 2 * length_of_ordinal<Key>(max_span_) >= longest_way<Key>;
  }

  /// Makes what is left the core. The result is of use only if its distances are bound below
  /// `longest_way`.
  [[nodiscard]] Contracted<Key> finish(bool with_table, const std::stop_token& stop) &&;

 private:
  /// Points the round at the graph as it now is.
  void begin_round();
  void retire(Vertex vertices, LinkIndex links);

  LinkGraph<Key>* graph_;
  DeviceContext device_;
  Arena memory_;
  Round<Key> round_{};
  Retirement<Key> retirement_{};
  /// Ends with the count of all that have retired.
  std::vector<Rank> level_begins_{0};
  DeviceArray<RetiredLink<Key>> retired_;
  std::uint64_t retired_capacity_ = 0;
  std::uint64_t max_span_ = 0;
};

}  // namespace gpusssp::detail::gpu
