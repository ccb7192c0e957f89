#pragma once

// What a vertex adds to each of a search's totals, for the host and for kernels.

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

#include <gpusssp/answer.hpp>
#include <gpusssp/collective/detail/min_max.hpp>
#include <gpusssp/error.hpp>
#include <gpusssp/query.hpp>

#include "outputs/fixed_sum.hpp"
#include "query/arithmetic.hpp"

namespace gpusssp::detail {

/// Of a search's distances above zero.
struct Extent {
  double least = DBL_MAX;
  double most = 0;

  GPUSSSP_HOST_DEVICE void add(double distance) {
    least = distance > 0 && distance < least ? distance : least;
    most = distance > most ? distance : most;
  }
};

/// One column, within one radius and under one decay.
template <Weight D>
struct Total {
  /// Where its column begins among the values.
  std::size_t first;
  /// As `fixed_point_scale` gives it for that column.
  double scale;
  D reach;
  Decay decay;
  /// What a linear or exponential decay divides a distance by.
  double length;

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool needs_extent() const {
    return decay == Decay::inverse || decay == Decay::distance;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE double share_at(double distance) const {
    switch (decay) {
      case Decay::none:
        break;
      case Decay::linear:
        return distance == 0 ? 1 : fmax(1 - (distance / length), 0.0);
      case Decay::exponential:
        return distance == 0 ? 1 : exp(-distance / length);
      case Decay::inverse:
        return distance == 0 ? 0 : 1 / distance;
      case Decay::distance:
        return distance;
    }
    return 1;
  }

  /// A power of two that brings all of a search's shares down to 1, so that no sum overflows.
  [[nodiscard]] GPUSSSP_HOST_DEVICE double damping(const Extent& extent) const {
    int exponent = 0;
    if (needs_extent()) {
      frexp(share_at(decay == Decay::inverse ? extent.least : extent.most), &exponent);
    }
    return ldexp(1.0, exponent < -1000 ? 1000 : -exponent);
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Fixed term(double value, D distance, double damped_by) const {
    return static_cast<Fixed>(value * scale *
                              (share_at(static_cast<double>(distance)) * damped_by));
  }

  [[nodiscard]] double result(Fixed sum, const Extent& extent) const {
    if (decay == Decay::inverse && std::isinf(1 / extent.least)) {
      throw InputError("a distance is so small that its inverse overflows");
    }
    return from_fixed_point(sum, scale) / damping(extent);
  }
};

/// The farthest distance that lies within a radius, and is reached.
template <Weight D>
[[nodiscard]] D reach_within(double radius) {
  constexpr D farthest = std::numeric_limits<D>::max() - (std::is_integral_v<D> ? 1 : 0);
  return radius >= static_cast<double>(farthest)
             ? farthest
             : reach_of<D>(static_cast<D>(radius)).value_or(farthest);
}

/// In the order of `Answer::totals`.
template <Weight D>
[[nodiscard]] std::vector<Total<D>> list_totals(const Query& query, Vertex vertex_count) {
  const std::vector radii = query.radii.empty()
                                ? std::vector{std::numeric_limits<double>::infinity()}
                                : std::vector(query.radii.begin(), query.radii.end());
  const std::vector decays = query.decays.empty() ? std::vector{Decay::none} : query.decays;
  std::vector<Total<D>> totals;
  for (std::size_t first = 0; first < query.vertex_values.size(); first += vertex_count) {
    const double scale = fixed_point_scale(query.vertex_values.subspan(first, vertex_count));
    for (const double radius : radii) {
      for (const Decay decay : decays) {
        const bool has_rate = decay == Decay::exponential && query.decay_rate > 0;
        totals.push_back({first, scale, reach_within<D>(radius), decay,
                          has_rate ? 1 / query.decay_rate : radius});
      }
    }
  }
  return totals;
}

/// On the host. `vertices` has at least those that are reached.
template <Weight W, class Vertices>
void add_up_totals(const std::vector<Total<Distance<W>>>& totals, std::span<const double> values,
                   const Vertices& vertices, const Distance<W>* distances, Answer<W>& answer) {
  Extent extent;
  for (const Vertex vertex : vertices) {
    extent.add(distances[vertex] == unreached<W> ? 0 : static_cast<double>(distances[vertex]));
  }
  for (const Total<Distance<W>>& total : totals) {
    const double damping = total.damping(extent);
    Fixed sum = 0;
    for (const Vertex vertex : vertices) {
      if (distances[vertex] <= total.reach) {
        sum += total.term(values[total.first + vertex], distances[vertex], damping);
      }
    }
    answer.totals.push_back(total.result(sum, extent));
  }
  answer.total = answer.totals.front();
}

}  // namespace gpusssp::detail
