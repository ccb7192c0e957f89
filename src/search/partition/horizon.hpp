#pragma once

// How far the ranks search before they next exchange estimates. A near horizon wastes exchanges,
// and a far one wastes work on estimates that another rank will lower. So the horizon slides ahead
// of the lowest estimate that may still fall, by a width that grows until such repeats appear.
//
// In a social graph they appear too late: the width grows while the search leaves its source, and
// once it meets a hub the whole graph lies within the horizon. So when an exchange carries several
// times more estimates than any before it, the horizon falls back.
//
// Every rank makes the same decisions from the same totals, and no time enters into them.

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "search/partition/share_search.hpp"

namespace gpusssp::detail::partition {

template <Weight W>
class Horizon {
 public:
  static constexpr Distance<W> farthest =
      std::is_integral_v<W> ? unreached<W> - 1 : std::numeric_limits<Distance<W>>::max();

  /// `limit` is the cutoff, or `farthest`.
  Horizon(double width, Distance<W> limit, Vertex vertex_count)
      : width_(std::max(width, least_width)),
        limit_(limit),
        free_visits_(vertex_count / 1024.0),
        value_(ahead_of(0)) {}

  [[nodiscard]] Distance<W> value() const { return value_; }
  /// Estimates beyond this are not wanted, and at the end not final either.
  [[nodiscard]] Distance<W> limit() const { return limit_; }

  /// Returns false once all estimates within the limit are final.
  [[nodiscard]] bool move(const Standing<W>& standing) {
    limit_ = std::min(limit_, standing.target);
    const Distance<W> lowest =
        standing.has_open ? std::min(standing.lowest, next_after(value_)) : standing.lowest;
    if (lowest > limit_) {
      return false;
    }
    const auto offers = static_cast<double>(standing.offers);
    if (offers > std::max(free_visits_, 4 * most_offers_)) {
      width_ = std::min(width_, narrow_width_);
      value_ = ahead_of(lowest);
    } else {
      adapt(static_cast<double>(standing.first_visits), static_cast<double>(standing.revisits));
      value_ = std::max(value_, ahead_of(lowest));
    }
    most_offers_ = std::max(most_offers_, offers);
    return true;
  }

 private:
  static constexpr double least_width =
      std::is_integral_v<W> ? 1 : static_cast<double>(std::numeric_limits<W>::min());

  static Distance<W> next_after(Distance<W> distance) {
    if constexpr (std::is_integral_v<W>) {
      return distance + 1;
    } else {
      return std::nextafter(distance, unreached<W>);
    }
  }

  void adapt(double first_visits, double revisits) {
    // Weights may lie hundreds of doublings apart, so an empty stretch is crossed ever faster.
    growth_ = first_visits + revisits == 0 ? 2 * growth_ : 2;
    if (revisits <= free_visits_ + (first_visits / 4)) {
      width_ *= growth_;
    } else if (revisits > free_visits_ + first_visits) {
      width_ /= 2;
    }
    width_ = std::max(width_, least_width);
  }

  [[nodiscard]] Distance<W> ahead_of(Distance<W> lowest) const {
    const long double sum = static_cast<long double>(lowest) + width_;
    return sum < limit_ ? std::max(lowest, static_cast<Distance<W>>(sum)) : limit_;
  }

  double width_;
  double narrow_width_ = std::max(width_ / 4, least_width);
  double most_offers_ = 0;
  double growth_ = 2;
  Distance<W> limit_;
  /// About what an exchange costs anyway.
  double free_visits_;
  Distance<W> value_;
};

}  // namespace gpusssp::detail::partition
