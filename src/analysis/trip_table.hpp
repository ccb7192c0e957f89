#pragma once

// A class's demand in the form that a solver answers soonest, since it is asked hundreds of times.
// Its amounts are called *cells*, and those that were given *pairs*.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/equilibrium.hpp>

#include "graph/checks.hpp"
#include "outputs/output.hpp"
#include "query/pair_matrix.hpp"
#include "search/availability.hpp"

namespace gpusssp::detail::traffic {

class TripTable {
 public:
  TripTable(const TrafficClass& given, Vertex vertex_count)
      : pairs_(given.demand),
        amounts_(given.demand),
        query_{.sources = given.origins, .targets = given.destinations, .pairing = given.pairing} {
    require(!pairs_.empty(), "a class of trips needs some demand");
    require(given.pairing != Pairing::nearest, "a class's demand is a matrix, or for pairs");
    if (given.pairing != Pairing::pairs) {
      return;
    }
    require(given.origins.size() == given.destinations.size(),
            "pairs need as many targets as sources");
    require_numbers(pairs_, "the demand", given.origins.size(), "pair", 0);
    matrix_ = PairMatrix::of(given.origins, given.destinations, pairs_);
    if (matrix_) {
      query_ = {.sources = matrix_->origins(), .targets = matrix_->destinations()};
      amounts_ = matrix_->amounts();
    }
    for (const Vertex origin : query_.sources) {
      check_vertex(origin, vertex_count, "source");
    }
    for (const Vertex destination : query_.targets) {
      check_vertex(destination, vertex_count, "target");
    }
  }
  TripTable(TripTable&&) = default;

  /// Without its demand.
  [[nodiscard]] Query query() const { return query_; }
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
      values[pair] = by_cell[matrix_ ? matrix_->cell_of(pair) : pair];
    }
    return values;
  }

  /// The pairs with some demand in those cells, which rise and have some themselves.
  [[nodiscard]] std::vector<std::size_t> pairs_in(std::span<const std::size_t> some_cells) const {
    return matrix_ ? matrix_->pairs_in(some_cells)
                   : std::vector(some_cells.begin(), some_cells.end());
  }

 private:
  std::span<const double> pairs_;
  /// Of the cells: `pairs_`, those of `matrix_`, or a copy of either in `pinned_`.
  std::span<const double> amounts_;
  Query query_;
  std::optional<PairMatrix> matrix_;
  std::shared_ptr<void> pinned_;
};

}  // namespace gpusssp::detail::traffic
