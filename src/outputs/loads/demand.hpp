#pragma once

#include <algorithm>
#include <vector>

#include "outputs/fixed_sum.hpp"
#include "query/engine.hpp"

namespace gpusssp::detail {

/// Fills in an edge's part of `Loads::arcs` and `each_way`. `load_of(index)` gives one of
/// `ArcOrderView::side_count` loads, and `round` makes a double of that.
#ifdef __NVCC__
#pragma nv_exec_check_disable  // The host passes functions that only the host can call.
#endif
template <class LoadOf, class Round>
GPUSSSP_HOST_DEVICE void put_loads(const ArcOrderView& order, ArcIndex edge, const LoadOf& load_of,
                                   const Round& round, double* arcs, double* each_way) {
  const Fixed forward = load_of(order.index_among(order.side_count(), side_at(edge)));
  const Fixed backward = order.is_two_way ? load_of(side_at(edge, true)) : 0;
  arcs[edge] = round(forward + backward);
  if (order.is_two_way) {
    each_way[side_at(edge)] = round(forward);
    each_way[side_at(edge, true)] = round(backward);
  }
}

/// A query's demand in the order of its plan's rows, and what became of it.
template <Weight W>
class Demand {
 public:
  explicit Demand(const Plan<W>& plan) : plan_(plan) {}

  [[nodiscard]] double amount(std::size_t row) const {
    return plan_.query.demand[plan_.place_of(row)];
  }
  [[nodiscard]] double scale() const { return plan_.demand_scale; }

  void note_no_path(std::size_t row) {
    if (amount(row) > 0) {
      unserved_.push_back(plan_.place_of(row));
    }
  }

  void absorb(const Demand& other) {
    unserved_.insert(unserved_.end(), other.unserved_.begin(), other.unserved_.end());
  }

  /// All but the loads themselves.
  [[nodiscard]] Loads conclude() {
    Loads loads;
    loads.unserved = std::move(unserved_);
    std::ranges::sort(loads.unserved);
    return loads;
  }

 private:
  const Plan<W>& plan_;
  std::vector<std::size_t> unserved_;
};

}  // namespace gpusssp::detail
