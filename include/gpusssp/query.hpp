#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <gpusssp/geometry.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

/// How a query's sources go with its targets.
enum class Pairing : std::uint8_t {
  /// A search and an answer for each source.
  each,
  /// One search from all sources at once, and one answer.
  nearest,
  /// `sources[i]` goes with `targets[i]`, in one answer. Pairs with one source share a search.
  pairs,
};

/// Which paths betweenness counts, and for how much.
struct PathCounting {
  /// Where they end; by default at every vertex.
  std::span<const Vertex> targets{};
  /// Each is empty or has a number for each vertex. A pair counts with the product of its two.
  std::span<const double> source_weights{};
  std::span<const double> target_weights{};
  /// If not zero, only so many of the sources are drawn, and each stands for its share of all.
  std::uint64_t sample = 0;
  std::uint64_t seed = 0;
  /// Real lengths tie if they differ by at most 1e-10 of their sum, or as `float` by 5e-7. With
  /// this they must be equal. Neither that nor `float` can use a hierarchy.
  bool exact_ties = false;
  /// At a vertex that is no target, the arcs that tie share equally, however many paths each
  /// brings. That is the rule of NetworkX's `edge_betweenness_centrality_subset`.
  bool splits_evenly = false;
};

/// What share of its value a vertex at the distance d adds to a total within the radius r.
enum class Decay : std::uint8_t {
  none,
  /// 1 - d / r.
  linear,
  /// exp(-d / r), or exp(-d * rate) with a rate above zero.
  exponential,
  /// 1 / d, and nothing at distance zero.
  inverse,
  /// d itself, which gives the sum that closeness divides by.
  distance,
};

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Decay decay);

/// A view of the caller's array of reals, or of 32- or 64-bit integers, which reads as doubles. So
/// a query converts only the values that it meets.
class Numbers {
 public:
  using Spans = std::variant<std::span<const double>, std::span<const float>,
                             std::span<const std::int32_t>, std::span<const std::uint32_t>,
                             std::span<const std::int64_t>, std::span<const std::uint64_t>>;

  Numbers() = default;
  Numbers(const double* first, std::size_t count) : spans_(std::span(first, count)) {}
  template <class Array>
    requires std::constructible_from<Spans, const Array&>
  Numbers(const Array& array) : spans_(array) {}

  [[nodiscard]] const Spans& spans() const { return spans_; }
  [[nodiscard]] std::size_t size() const {
    return std::visit([](auto values) { return values.size(); }, spans_);
  }
  [[nodiscard]] double operator[](std::size_t index) const {
    return std::visit([=](auto values) { return static_cast<double>(values[index]); }, spans_);
  }

 private:
  Spans spans_;
};

/// What to find. It refers to the caller's arrays, which are in host memory.
///
/// An answer has one *row* for each target, or without targets for each vertex. Arcs go by their
/// place in the input, as `edges.hpp` says, and need `SolverOptions::keep_arcs`.
struct Query {
  std::span<const Vertex> sources{};
  std::span<const Vertex> targets{};
  Pairing pairing = Pairing::each;

  /// For each row, the source at which its path starts.
  bool nearest_sources = false;
  /// For each target, its whole path.
  bool paths = false;
  /// The arcs of the paths, or without targets the last arc on the way to each vertex.
  bool arcs = false;
  /// Columns of a value for each arc, to be added up along each row's path.
  std::vector<Numbers> sums{};

  /// Without targets: rows only for the vertices that are reached.
  bool reached_only = false;
  /// Without targets: one value for each vertex, to be added up over those that are reached. It may
  /// hold several such columns, end to end.
  std::span<const double> vertex_values{};
  /// With targets: an amount for each row of each answer in turn, to be sent along its path.
  std::span<const double> demand{};
  /// If not zero, each vertex has this many rows, for its nearest sources from the nearest on.
  /// It needs `Pairing::nearest`, and goes with none of the above.
  std::uint32_t k_nearest = 0;
  /// The loads are then the betweenness of the arcs and vertices, and the one answer has only
  /// statistics. Without sources, every vertex is one. It goes with none of the above.
  bool betweenness = false;
  PathCounting counting{};

  /// On a raster, and without targets: for each cell, the step back to its predecessor.
  bool directions = false;
  /// On a raster: the distance at which each source starts, if that is not zero.
  std::span<const double> starting_costs{};

  /// Each column of `vertex_values` has a total within each of these distances, under each of the
  /// decays; by default one, of all that is reached. The searches still go as far as the cutoff.
  std::span<const double> radii{};
  std::vector<Decay> decays{};
  double decay_rate = 0;

  /// What a table calls the sums, and the columns of `vertex_values`.
  std::vector<std::string> sum_names{};
  std::vector<std::string> value_names{};
  /// Points on the edges of a graph with a geometry. Among sources and targets, and in the answers,
  /// place `i` goes by the number of vertices plus `i`.
  std::span<const Landing> places{};

  [[nodiscard]] bool needs_arcs() const {
    return arcs || !sums.empty() || !demand.empty() || betweenness;
  }
};

/// Calls `visit(name, member)` for each member that asks for an output, so that a front end can set
/// or compare them without knowing any.
template <class AnyQuery, class Visit>
void for_each_parameter(AnyQuery& query, const Visit& visit) {
  visit("nearest_sources", query.nearest_sources);
  visit("paths", query.paths);
  visit("arcs", query.arcs);
  visit("sums", query.sums);
  visit("reached_only", query.reached_only);
  visit("vertex_values", query.vertex_values);
  visit("demand", query.demand);
  visit("k_nearest", query.k_nearest);
  visit("directions", query.directions);
  visit("starting_costs", query.starting_costs);
  visit("betweenness", query.betweenness);
  visit("counted_targets", query.counting.targets);
  visit("source_weights", query.counting.source_weights);
  visit("target_weights", query.counting.target_weights);
  visit("sample", query.counting.sample);
  visit("seed", query.counting.seed);
  visit("exact_ties", query.counting.exact_ties);
  visit("splits_evenly", query.counting.splits_evenly);
  visit("radii", query.radii);
  visit("decays", query.decays);
  visit("decay_rate", query.decay_rate);
}

/// Each array has a value for each arc, or is empty and then changes nothing. They are in host
/// memory, or for the GPU backend in host or device memory.
template <Weight W>
struct NewWeights {
  /// Infinity closes an arc. A graph that came with two weights for each edge needs two again.
  std::span<const W> weights{};
  /// Not zero for each arc to close, whatever its weight. It holds until the next mask.
  std::span<const std::uint8_t> closed{};
  /// Beside integer weights, which have no infinity, it marks those that count as such.
  std::span<const std::uint8_t> infinite{};
};

}  // namespace gpusssp
