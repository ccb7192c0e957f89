#pragma once

// The reference search. It shares no code with the GPU's, which is what makes a comparison of the
// two worth having.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "graph/csr_arrays.hpp"
#include "query/request.hpp"

namespace gpusssp::detail::cpu {

inline constexpr const char* dijkstra_name = "Boost.Graph Dijkstra";

/// A network in Boost's form. Any number of searches may read it at once.
template <Weight W>
class BoostNetwork {
 public:
  /// Copies the arcs but those with a closure, turned round if `reverse`.
  explicit BoostNetwork(const CsrArrays<W>& arcs, bool reverse = false,
                        std::span<const Vertex> zones = {},
                        std::span<const std::uint8_t> closures = {});

  [[nodiscard]] Vertex vertex_count() const { return vertex_count_; }
  [[nodiscard]] bool has_zones() const { return !is_zone_.empty(); }
  [[nodiscard]] bool is_zone(Vertex vertex) const { return has_zones() && is_zone_[vertex]; }
  void for_each_arc(Vertex tail, const std::function<void(Vertex head, W weight)>& visit) const;

  struct Csr;
  [[nodiscard]] const Csr& csr() const { return *csr_; }

 private:
  Vertex vertex_count_;
  std::shared_ptr<const Csr> csr_;
  std::vector<bool> is_zone_;
};

/// What a search has found. After one with targets, it is final for those and `settled` alone.
template <Weight W>
struct SettledTree {
  /// Per vertex.
  std::vector<Distance<W>> distances;
  std::vector<Vertex> predecessors;
  /// Each vertex comes after its predecessor.
  std::vector<Vertex> settled{};

  [[nodiscard]] bool reaches(Vertex vertex) const { return distances[vertex] != unreached<W>; }
  [[nodiscard]] Summary<W> summary() const {
    Summary<W> summary;
    for (const Vertex vertex : settled) {
      summary += {1, distances[vertex], distances[vertex]};
    }
    return summary;
  }
};

/// One search at a time. Its arrays last from one to the next, and only what a search touched is
/// reset, so that a small search in a large graph costs little.
template <Weight W>
class Dijkstra {
 public:
  explicit Dijkstra(Vertex vertex_count);
  Dijkstra(Dijkstra&& other) noexcept;
  Dijkstra& operator=(Dijkstra&& other) noexcept;
  ~Dijkstra();

  /// The tree lasts until the next call. With a `known` estimate for each vertex, the search takes
  /// only the arcs that improve on those.
  const SettledTree<W>& run(const BoostNetwork<W>& network, const Search& search,
                            const Request<W>& request, std::span<const Distance<W>> known = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace gpusssp::detail::cpu
