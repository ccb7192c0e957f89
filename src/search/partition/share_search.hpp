#pragma once

// One rank's part in a search. Its estimates stay in the backend's memory from the first exchange
// to the last, and nothing here knows of MPI.
//
// The ordinary engine sees only the arcs inside the share. As vertices of its graph, ghosts would
// each cost it some 90 bytes, and in a social graph most vertices are ghosts of every rank. Here
// they cost an estimate, and the arcs that lead to them are relaxed in a pass of their own.
//
// A vertex is *pending* from when its estimate falls until its arcs have been relaxed, and *open*
// while an inner arc of its own ends beyond the horizon. The engine keeps nothing between runs, so
// it starts from the pending vertices, and from the open ones if the horizon has risen; an estimate
// is the least that any run has found. Where the horizon has fallen back, those beyond it wait.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/solver.hpp>

#include "graph/share.hpp"
#include "query/request.hpp"
#include "search/partition/mail.hpp"

namespace gpusssp::detail::partition {

/// An estimate for a vertex of the whole graph. It travels, and so has no padding.
#pragma pack(push, 4)
template <Weight W>
struct Offer {
  Vertex vertex;
  Distance<W> distance;
};
#pragma pack(pop)

/// Where a search stands after an exchange, on one rank or on all.
template <Weight W>
struct Standing {
  /// The least estimate of a pending vertex, or of a ghost whose owner has yet to hear of it.
  Distance<W> lowest = unreached<W>;
  Distance<W> target = unreached<W>;
  bool has_open = false;
  /// The vertices whose estimates the last advance took up: for the first time, and once again.
  std::uint64_t first_visits = 0;
  std::uint64_t revisits = 0;
  /// The estimates that the last exchange carried.
  std::uint64_t offers = 0;

  void include(const Standing& other) {
    lowest = std::min(lowest, other.lowest);
    target = std::min(target, other.target);
    has_open = has_open || other.has_open;
    first_visits += other.first_visits;
    revisits += other.revisits;
    offers += other.offers;
  }
};

/// It takes its own vertices by their numbers in the share.
template <Weight W>
class ShareSearch {
 public:
  ShareSearch() = default;
  ShareSearch(const ShareSearch&) = delete;
  ShareSearch& operator=(const ShareSearch&) = delete;
  virtual ~ShareSearch() = default;

  /// The methods from `start` on, and MPI's use of their buffers, belong inside `work`.
  virtual void with_device(const std::function<void()>& work) { work(); }
  [[nodiscard]] virtual std::size_t peak_device_bytes() const { return 0; }
  [[nodiscard]] virtual std::string memory_notice() const { return {}; }

  virtual void start(std::span<const Vertex> sources) = 0;
  /// Settles the share up to the horizon, which is the request's cutoff.
  virtual Statistics advance(const Request<W>& request) = 0;
  /// The ghosts' estimates within the horizon that have fallen since they were last collected.
  [[nodiscard]] virtual Mail<Offer<W>> collect() = 0;
  [[nodiscard]] virtual Offer<W>* inbox() noexcept = 0;
  virtual void absorb(std::size_t count) = 0;
  /// `target` is `no_vertex` if it is another's, or there is none.
  [[nodiscard]] virtual Standing<W> standing(Vertex target) = 0;
  /// Shows all estimates in order, without a copy of the whole.
  virtual void scan_estimates(const std::function<void(std::span<const Distance<W>>)>& visit) = 0;
  /// Ends the search.
  [[nodiscard]] virtual std::vector<Distance<W>> take_estimates() = 0;
};

/// A share among the others. Both outlive its search.
template <Weight W>
struct PlacedShare {
  const Share<W>* rows;
  std::span<const Vertex> first_vertices;

  /// Each other rank sends a vertex at most one item in an exchange.
  [[nodiscard]] std::size_t inbox_size() const {
    return (first_vertices.size() - 2) *
           std::min<std::size_t>(rows->vertex_count(), items_per_step);
  }
};

/// The GPU's form; `info` gets what it took to make. Without `device_buffers`, its mail passes
/// through host memory.
template <Weight W>
[[nodiscard]] std::unique_ptr<ShareSearch<W>> make_device_search(const PlacedShare<W>& share,
                                                                 const SolverOptions& options,
                                                                 bool device_buffers,
                                                                 SolverInfo& info);

}  // namespace gpusssp::detail::partition
