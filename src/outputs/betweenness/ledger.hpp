#pragma once

// The host's side of a query's betweenness: what the walks are given, and what their tallies mean.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <type_traits>
#include <vector>

#include <gpusssp/error.hpp>

#include "outputs/betweenness/sources.hpp"
#include "outputs/betweenness/walk.hpp"
#include "outputs/fixed_sum.hpp"
#include "outputs/output.hpp"

namespace gpusssp::detail::brandes {

/// Two lengths tie if they differ by no more than the tolerance times their sum, as in igraph.
template <Weight D>
[[nodiscard]] D slack_of(const PathCounting& counting) {
  if constexpr (std::is_integral_v<D>) {
    return 1;
  } else {
    constexpr double tolerance = std::is_same_v<D, float> ? 5e-7 : 1e-10;
    return counting.exact_ties ? 1 : static_cast<D>((1 + tolerance) / (1 - tolerance));
  }
}

template <Weight W>
class Ledger {
 public:
  using D = Distance<W>;

  Ledger(const Plan<W>& plan, PathGraph<D> graph)
      : plan_(plan),
        graph_(std::move(graph)),
        target_weights_(weigh_targets(plan.query.counting, plan.network.vertex_count)) {
    const std::span source_weights = plan.query.counting.source_weights;
    double sources = 0;
    for (const Vertex source : plan.sources) {
      sources += source_weights.empty() ? 1 : source_weights[source];
    }
    const double targets = target_weights_.empty()
                               ? plan.network.vertex_count
                               : std::reduce(target_weights_.begin(), target_weights_.end());
    require(std::isfinite(sources * targets), "the vertices' weights are too large to multiply");
    int exponent = 0;
    std::frexp(sources * targets, &exponent);
    coarse_scale_ = std::ldexp(1.0, std::min(62 - exponent, 900));
    // A vertex's tally gets an addition for each search and each arc that leaves it.
    std::size_t longest = 1;
    for (Vertex vertex = 0; vertex < plan.network.vertex_count; ++vertex) {
      longest = std::max(longest, row_of(vertex).size());
    }
    fine_bits_ = std::max(64 - static_cast<int>(std::bit_width(plan.sources.size() * longest)), 0);
  }

  /// The two words of each tally, and the two counters.
  [[nodiscard]] std::size_t word_count() const { return (2 * tally_count()) + 2; }

  /// `place(span)` says where the walks can read an array; `words` are zero, and theirs to write.
  template <class PlaceArray>
  // NOLINTNEXTLINE(readability-non-const-parameter): the walks write through it
  [[nodiscard]] Study<D> study(const PlaceArray& place, std::uint64_t* words) const {
    const auto placed = [&](const auto& array) {
      return array.empty() ? nullptr : place(std::span(array));
    };
    const auto view = [&](const Rows<D>& rows) {
      return RowsView<D>{placed(rows.offsets), placed(rows.ends), placed(rows.weights),
                         placed(rows.circles)};
    };
    const PathCounting& counting = plan_.query.counting;
    return {{view(graph_.leaving), view(graph_.entering), placed(graph_.is_zone),
             slack_of<D>(counting)},
            placed(counting.source_weights),
            placed(target_weights_),
            placed(plan_.first_states),
            counting.splits_evenly,
            {words, words + tally_count(), coarse_scale_, std::ldexp(1.0, fine_bits_)},
            graph_.sides.size(),
            words + (2 * tally_count()),
            words + (2 * tally_count()) + 1};
  }

  /// `reached` is the sum over all searches.
  void conclude(std::span<const std::uint64_t> words, std::uint64_t reached,
                Conclusion<W>& conclusion) const {
    require(words.back() == 0,
            "some pair has more than 1e308 shortest paths, which is too many to count; a cutoff or "
            "weights with fewer ties would help");
    require(words[2 * tally_count()] == reached,
            "rounding hides which paths are the shortest; set the tiniest weights to zero");
    const double scale = std::ldexp(coarse_scale_, fine_bits_);
    const double factor = sampling_factor(plan_.query, plan_.network.vertex_count);
    const auto amount = [&](Fixed sum) { return from_fixed_point(sum, scale) * factor; };
    const auto tally = [&](std::size_t index) {
      return (Fixed{words[index]} << fine_bits_) + words[tally_count() + index];
    };
    const ArcOrderView order = plan_.network.kept_order();
    Loads& loads = conclusion.loads;
    loads.arcs.resize(order.edge_count);
    loads.each_way.resize(order.is_two_way ? order.side_count() : 0);
    for (Vertex vertex = 0; vertex < plan_.network.vertex_count; ++vertex) {
      Link arc = graph_.leaving.offsets[vertex];
      Fixed leaving = 0;
      for (const Side side : row_of(vertex)) {
        const Fixed carried = tally(arc++);
        leaving += carried;
        loads.arcs[side / 2] += amount(carried);
        if (order.is_two_way) {
          loads.each_way[side] = amount(carried);
        }
      }
      loads.vertices.push_back(amount(leaving - tally(graph_.sides.size() + vertex)));
    }
    conclusion.answer.row_count = 0;
  }

 private:
  [[nodiscard]] std::size_t tally_count() const {
    return graph_.sides.size() + plan_.network.vertex_count;
  }

  [[nodiscard]] std::span<const Side> row_of(Vertex vertex) const {
    const std::vector<Link>& offsets = graph_.leaving.offsets;
    return std::span(graph_.sides).subspan(offsets[vertex], offsets[vertex + 1] - offsets[vertex]);
  }

  const Plan<W>& plan_;
  PathGraph<D> graph_;
  std::vector<double> target_weights_;
  double coarse_scale_ = 1;
  int fine_bits_ = 0;
};

}  // namespace gpusssp::detail::brandes
