#pragma once

// A *link* is one direction of an edge: all that carries a load and congests by itself.

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include <gpusssp/equilibrium.hpp>

#include "analysis/curve.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::traffic {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

class Links {
 public:
  Links(const Graph<double>& graph, const Congestion& congestion)
      : edges_(graph.edges()), ways_(graph.is_two_way() ? 2 : 1) {
    const std::span given = congestion.free_flow_times;
    const std::vector times =
        spread<double>(given.empty() ? edges_.weights : given, 0, "free-flow times");
    for (std::size_t link = 0; link < size(); ++link) {
      const Ways own = edges_.ways[link / ways_];
      const bool exists = own != (link % ways_ == 0 ? Ways::backward : Ways::forward);
      curves_.push_back({.is_open = exists && times[link] != infinity});
    }
    const std::vector free_times = numbers(times, 0, "free-flow time");
    const std::vector alphas = numbers(congestion.alphas, 0.15, "alpha");
    const std::vector betas = numbers(congestion.betas, 4, "beta");
    const std::vector capacities = spread(congestion.capacities, 0.0, "capacities");
    for (std::size_t link = 0; link < size(); ++link) {
      const double delay = free_times[link] * alphas[link];
      if (delay > 0 && !(capacities[link] > 0)) {
        throw InputError(concat("arc ", link / ways_, " has the capacity ", capacities[link],
                                "; it must be above zero, unless the arc is closed or alpha is 0"));
      }
      curves_[link] = {free_times[link], delay, delay > 0 ? 1 / capacities[link] : 0, betas[link],
                       curves_[link].is_open};
    }
  }

  [[nodiscard]] std::size_t size() const { return edges_.tails.size() * ways_; }
  [[nodiscard]] std::size_t edge_count() const { return edges_.tails.size(); }
  [[nodiscard]] const Curve& curve(std::size_t link) const { return curves_[link]; }
  [[nodiscard]] bool is_open(std::size_t link) const { return curves_[link].is_open; }
  [[nodiscard]] const Edges<double>& edges() const { return edges_; }

  /// A value for each link, from none, one, or one or two for each edge.
  template <class T>
  [[nodiscard]] std::vector<T> spread(std::span<const T> given, T otherwise,
                                      std::string_view name) const {
    if (given.size() <= 1) {
      return std::vector<T>(size(), given.empty() ? otherwise : given.front());
    }
    if (given.size() != edge_count() && given.size() != 2 * edge_count()) {
      throw InputError(concat("there are ", given.size(), " values for the ", name,
                              ", but the graph has ", edge_count(), " edges"));
    }
    std::vector<T> values(size());
    for (std::size_t link = 0; link < size(); ++link) {
      const std::size_t edge = link / ways_;
      values[link] = given[given.size() == edge_count() ? edge : (2 * edge) + (link % ways_)];
    }
    return values;
  }

  /// Likewise, but finite and not negative, and zero for a link that is closed.
  [[nodiscard]] std::vector<double> numbers(std::span<const double> given, double otherwise,
                                            std::string_view name) const {
    std::vector values = spread(given, otherwise, name);
    for (std::size_t link = 0; link < size(); ++link) {
      values[link] = is_open(link) ? values[link] : 0;
      if (!std::isfinite(values[link]) || values[link] < 0) {
        throw InputError(concat("arc ", link / ways_, " has the ", name, ' ', values[link],
                                "; it must be finite and not negative"));
      }
    }
    return values;
  }

 private:
  Edges<double> edges_;
  std::size_t ways_;
  std::vector<Curve> curves_;
};

}  // namespace gpusssp::detail::traffic
