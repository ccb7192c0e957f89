#pragma once

#include <algorithm>
#include <vector>

#include "outputs/fixed_sum.hpp"
#include "query/engine.hpp"

namespace gpusssp::detail {

/// A query's demand in the order of its plan's rows, and what became of it.
template <Weight W>
class Demand {
 public:
  explicit Demand(const Plan<W>& plan)
      : plan_(plan), scale_(fixed_point_scale(plan.query.demand)) {}

  [[nodiscard]] double amount(std::size_t row) const {
    return plan_.query.demand[plan_.place_of(row)];
  }
  [[nodiscard]] double scale() const { return scale_; }

  void note_no_path(std::size_t row) {
    if (amount(row) > 0) {
      unserved_.push_back(plan_.place_of(row));
    }
  }

  void absorb(const Demand& other) {
    unserved_.insert(unserved_.end(), other.unserved_.begin(), other.unserved_.end());
  }

  /// `load_of(index)` gives one of `ArcOrderView::side_count` sums.
  template <class LoadOf>
  [[nodiscard]] Loads conclude(const LoadOf& load_of) {
    const ArcOrderView order = plan_.network.kept_order();
    Loads loads{std::vector<double>(order.edge_count),
                std::vector<double>(order.is_two_way ? order.side_count() : 0),
                std::move(unserved_)};
    std::ranges::sort(loads.unserved);
    parallel_slices(order.edge_count, 0, [&](ArcIndex begin, ArcIndex end) {
      for (ArcIndex edge = begin; edge < end; ++edge) {
        const Fixed forward = load_of(order.index_among(order.side_count(), side_at(edge)));
        const Fixed backward = order.is_two_way ? load_of(side_at(edge, true)) : 0;
        loads.arcs[edge] = from_fixed_point(forward + backward, scale_);
        if (order.is_two_way) {
          loads.each_way[side_at(edge)] = from_fixed_point(forward, scale_);
          loads.each_way[side_at(edge, true)] = from_fixed_point(backward, scale_);
        }
      }
    });
    return loads;
  }

 private:
  const Plan<W>& plan_;
  double scale_;
  std::vector<std::size_t> unserved_;
};

}  // namespace gpusssp::detail
