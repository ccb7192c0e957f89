#pragma once

// A class's demand in the form that a solver answers soonest, since it is asked hundreds of times.
// Its amounts are called *cells*, and those that were given *pairs*.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/equilibrium.hpp>

#include "graph/checks.hpp"
#include "outputs/output.hpp"
#include "search/availability.hpp"

namespace gpusssp::detail::traffic {

class TripTable {
 public:
  TripTable(const TrafficClass& given, Vertex vertex_count)
      : pairs_(given.demand),
        amounts_(given.demand),
        pairing_(given.pairing),
        origins_(given.origins.begin(), given.origins.end()),
        destinations_(given.destinations.begin(), given.destinations.end()) {
    require(!pairs_.empty(), "a class of trips needs some demand");
    require(pairing_ != Pairing::nearest, "a class's demand is a matrix, or for pairs");
    if (pairing_ == Pairing::pairs) {
      require(origins_.size() == destinations_.size(), "pairs need as many targets as sources");
      require_numbers(pairs_, "the demand", origins_.size(), "pair", 0);
      make_matrix_if_dense(given, vertex_count);
    }
  }
  TripTable(TripTable&&) = default;

  /// Without its demand.
  [[nodiscard]] Query query() const {
    return {.sources = origins_, .targets = destinations_, .pairing = pairing_};
  }
  [[nodiscard]] std::span<const double> cells() const { return amounts_; }

  /// A large table is then uploaded in a third of the time.
  void pin_for(int device) {
    constexpr std::size_t least_bytes = std::size_t{1} << 20;
    if (amounts_.size_bytes() >= least_bytes) {
      pinned_ = gpu::try_pinning(amounts_.size_bytes(), device);
    }
    if (auto* const copy = static_cast<double*>(pinned_.get())) {
      amounts_ = {copy, std::ranges::copy(amounts_, copy).out};
    }
  }

  /// Each pair gets its cell's value.
  [[nodiscard]] std::vector<double> by_pair(std::span<const double> by_cell) const {
    std::vector<double> values(pairs_.size());
    for (std::size_t pair = 0; pair < values.size(); ++pair) {
      values[pair] = by_cell[cell_of(pair)];
    }
    return values;
  }

  /// The pairs in those cells, which rise, that have some demand.
  [[nodiscard]] std::vector<std::size_t> pairs_in(std::span<const std::size_t> some_cells) const {
    std::vector<std::size_t> found;
    for (std::size_t pair = 0; !some_cells.empty() && pair < pairs_.size(); ++pair) {
      if (pairs_[pair] > 0 && std::ranges::binary_search(some_cells, cell_of(pair))) {
        found.push_back(pair);
      }
    }
    return found;
  }

 private:
  /// A matrix's rows share their targets, and so spare a solver the reading of each pair's ends.
  void make_matrix_if_dense(const TrafficClass& given, Vertex vertex_count) {
    constexpr std::size_t most_cells_per_pair = 4;
    std::vector<Vertex> rows(vertex_count, no_vertex);
    std::vector<Vertex> columns(vertex_count, no_vertex);
    std::vector origins = number(given.origins, rows, "source");
    std::vector destinations = number(given.destinations, columns, "target");
    if (origins.size() * destinations.size() > most_cells_per_pair * pairs_.size()) {
      return;
    }
    matrix_.resize(origins.size() * destinations.size());
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
      cells_.push_back((rows[origins_[pair]] * destinations.size()) + columns[destinations_[pair]]);
      matrix_[cells_.back()] += pairs_[pair];
    }
    amounts_ = matrix_;
    pairing_ = Pairing::each;
    origins_ = std::move(origins);
    destinations_ = std::move(destinations);
  }

  /// Returns each vertex once, and notes its place among those.
  static std::vector<Vertex> number(std::span<const Vertex> vertices, std::span<Vertex> places,
                                    const char* role) {
    std::vector<Vertex> distinct;
    for (const Vertex vertex : vertices) {
      check_vertex(vertex, places.size(), role);
      if (places[vertex] == no_vertex) {
        places[vertex] = static_cast<Vertex>(distinct.size());
        distinct.push_back(vertex);
      }
    }
    return distinct;
  }

  [[nodiscard]] std::size_t cell_of(std::size_t pair) const {
    return cells_.empty() ? pair : cells_[pair];
  }

  std::span<const double> pairs_;
  /// Of the cells: `pairs_`, `matrix_`, or a copy of either in `pinned_`.
  std::span<const double> amounts_;
  Pairing pairing_;
  std::vector<Vertex> origins_;
  std::vector<Vertex> destinations_;
  /// Both are empty if the cells are the pairs.
  std::vector<double> matrix_;
  std::vector<std::size_t> cells_;
  std::shared_ptr<void> pinned_;
};

}  // namespace gpusssp::detail::traffic
