#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/query.hpp>

#include "query/numbering.hpp"

namespace gpusssp::detail {

/// Demand for pairs, as a matrix of *cells*. Its rows share their targets, which spares a solver
/// the sorting and the reading of each pair's ends. It refers to the pairs' arrays.
class PairMatrix {
 public:
  /// The three arrays have one length, which is not zero. Nothing if most cells would be empty.
  [[nodiscard]] static std::optional<PairMatrix> of(std::span<const Vertex> sources,
                                                    std::span<const Vertex> targets,
                                                    std::span<const double> demand);

  [[nodiscard]] std::span<const Vertex> origins() const { return rows_.vertices(); }
  [[nodiscard]] std::span<const Vertex> destinations() const { return columns_.vertices(); }
  /// Each cell has the sum of its pairs' demand.
  [[nodiscard]] std::span<const double> amounts() const {
    return is_as_given() ? demand_ : amounts_;
  }
  /// Whether the cells are the pairs, in their order.
  [[nodiscard]] bool is_as_given() const { return amounts_.empty(); }
  /// False if one of those sums may be rounded, or may hide an amount that is negative.
  [[nodiscard]] bool is_exact() const;

  [[nodiscard]] std::size_t cell_of(std::size_t pair) const {
    return (rows_[sources_[pair]] * columns_.size()) + columns_[targets_[pair]];
  }
  /// The pairs in these cells that have some demand, in rising order.
  [[nodiscard]] std::vector<std::size_t> pairs_in(std::span<const std::size_t> cells) const;

 private:
  PairMatrix(std::span<const Vertex> sources, std::span<const Vertex> targets,
             std::span<const double> demand)
      : sources_(sources), targets_(targets), demand_(demand) {}

  /// These say whether the pairs suit them.
  [[nodiscard]] bool number_row_by_row();
  [[nodiscard]] bool number_pair_by_pair();
  void add_up();

  std::span<const Vertex> sources_;
  std::span<const Vertex> targets_;
  std::span<const double> demand_;
  Numbering rows_{demand_.size()};
  Numbering columns_{demand_.size()};
  std::vector<double> amounts_;
  bool has_shared_cells_ = false;
};

}  // namespace gpusssp::detail
