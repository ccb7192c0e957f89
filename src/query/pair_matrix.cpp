#include "query/pair_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/memory.hpp"

namespace gpusssp::detail {

std::optional<PairMatrix> PairMatrix::of(std::span<const Vertex> sources,
                                         std::span<const Vertex> targets,
                                         std::span<const double> demand) {
  PairMatrix matrix(sources, targets, demand);
  if (matrix.number_row_by_row()) {
    return matrix;
  }
  if (!matrix.number_pair_by_pair()) {
    return std::nullopt;
  }
  matrix.add_up();
  return matrix;
}

/// What it has numbered when it gives up is in the order of the pairs, and so can stay.
bool PairMatrix::number_row_by_row() {
  const std::size_t count = sources_.size();
  const auto is_other = [&](Vertex source) { return source != sources_.front(); };
  const std::size_t width = std::ranges::find_if(sources_, is_other) - sources_.begin();
  const auto repeats_after = [](std::span<const Vertex> ends, std::size_t period) {
    return std::ranges::equal(ends.subspan(period), ends.first(ends.size() - period));
  };
  if (count % width != 0 || !repeats_after(targets_, width)) {
    return false;
  }
  for (std::size_t column = 0; column < width; ++column) {
    if (columns_.add(targets_[column]) != column) {
      return false;
    }
  }
  for (std::size_t row = 0; row < count / width; ++row) {
    const std::span own = sources_.subspan(row * width, width);
    if (rows_.add(own.front()) != row || !repeats_after(own, 1)) {
      return false;
    }
  }
  return true;
}

bool PairMatrix::number_pair_by_pair() {
  constexpr std::size_t most_cells_per_pair = 4;
  for (std::size_t pair = 0; pair < sources_.size(); ++pair) {
    rows_.add(sources_[pair]);
    columns_.add(targets_[pair]);
    if (rows_.size() * columns_.size() > most_cells_per_pair * sources_.size()) {
      return false;
    }
  }
  return true;
}

void PairMatrix::add_up() {
  const std::size_t count = rows_.size() * columns_.size();
  amounts_.reserve(count);
  prefer_huge_pages(std::as_writable_bytes(std::span(amounts_.data(), count)));
  amounts_.resize(count);
  // A block at a time, so that many cells are on their way from memory at once.
  std::array<std::size_t, 256> cells{};
  bool shares = false;
  for (std::size_t first = 0; first < demand_.size(); first += cells.size()) {
    const std::size_t size = std::min(cells.size(), demand_.size() - first);
    for (std::size_t index = 0; index < size; ++index) {
      cells[index] = cell_of(first + index);
      __builtin_prefetch(&amounts_[cells[index]]);
    }
    for (std::size_t index = 0; index < size; ++index) {
      shares |= amounts_[cells[index]] != 0;
      amounts_[cells[index]] += demand_[first + index];
    }
  }
  has_shared_cells_ = shares;
}

bool PairMatrix::is_exact() const {
  const double largest = 0x1p53 / static_cast<double>(demand_.size());
  return !has_shared_cells_ || std::ranges::all_of(demand_, [=](double amount) {
    return amount >= 0 && amount < largest && amount == std::floor(amount);
  });
}

std::vector<std::size_t> PairMatrix::pairs_in(std::span<const std::size_t> cells) const {
  std::vector<std::size_t> pairs;
  if (cells.empty()) {
    return pairs;
  }
  std::vector<bool> is_listed(amounts().size());
  for (const std::size_t cell : cells) {
    is_listed[cell] = true;
  }
  for (std::size_t pair = 0; pair < demand_.size(); ++pair) {
    if (demand_[pair] > 0 && is_listed[cell_of(pair)]) {
      pairs.push_back(pair);
    }
  }
  return pairs;
}

}  // namespace gpusssp::detail
