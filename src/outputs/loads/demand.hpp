#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "outputs/fixed_sum.hpp"
#include "query/engine.hpp"

namespace gpusssp::detail {

/// A query's demand in the order of its plan's rows, and what became of it.
template <Weight W>
class Demand {
 public:
  explicit Demand(const Plan<W>& plan)
      : plan_(plan), amounts_(plan.query.demand), scale_(fixed_point_scale(amounts_)) {
    if (!plan.places.empty()) {
      for (const std::size_t place : plan.places) {
        reordered_.push_back(amounts_[place]);
      }
      amounts_ = reordered_;
    }
  }
  Demand(const Demand&) = delete;
  Demand& operator=(const Demand&) = delete;

  [[nodiscard]] std::span<const double> amounts() const { return amounts_; }
  [[nodiscard]] double scale() const { return scale_; }

  void note_no_path(std::size_t row) {
    if (amounts_[row] > 0) {
      unserved_.push_back(plan_.place_of(row));
    }
  }

  /// `load_of(index)` gives one of `ArcOrderView::side_count` sums.
  template <class LoadOf>
  [[nodiscard]] Loads conclude(const LoadOf& load_of) {
    const ArcOrderView order = plan_.network.kept_order();
    Loads loads{std::vector<double>(order.edge_count), {}, std::move(unserved_)};
    std::ranges::sort(loads.unserved);
    for (ArcIndex edge = 0; edge < order.edge_count; ++edge) {
      const Fixed forward = load_of(order.index_among(order.side_count(), side_at(edge)));
      const Fixed backward = order.is_two_way ? load_of(side_at(edge, true)) : 0;
      loads.arcs[edge] = from_fixed_point(forward + backward, scale_);
      if (order.is_two_way) {
        loads.each_way.push_back(from_fixed_point(forward, scale_));
        loads.each_way.push_back(from_fixed_point(backward, scale_));
      }
    }
    return loads;
  }

 private:
  const Plan<W>& plan_;
  std::span<const double> amounts_;
  std::vector<double> reordered_;
  double scale_;
  std::vector<std::size_t> unserved_;
};

}  // namespace gpusssp::detail
