#pragma once

// Seeded graphs of awkward shapes with awkward weights.

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

#include <gpusssp/graph.hpp>

namespace gpusssp::test {

enum class Shape : std::uint8_t {
  path,
  star,
  clique,
  islands,
  cycles,
  grid,
  sparse,
  dense,
  skewed
};
inline constexpr int shape_count = 9;

enum class Weights : std::uint8_t {
  small,
  all_equal,
  all_zero,
  mostly_zero,
  /// Spread over many binary orders, so that floats absorb each other.
  wide,
  /// Integer sums pass 2^32.
  huge,
  outliers,
};
inline constexpr int weights_count = 7;
inline constexpr std::uint64_t graph_kinds = std::uint64_t{shape_count} * weights_count;

template <Weight W>
class RandomGraph {
 public:
  RandomGraph(std::uint64_t seed, Vertex vertex_count, Shape shape, Weights weights)
      : random_(seed), vertex_count_(vertex_count), weights_(weights) {
    add_shape(shape);
  }

  /// Consecutive seeds go through every shape with every kind of weights.
  RandomGraph(std::uint64_t seed, Vertex max_vertices)
      : RandomGraph(seed, 1 + static_cast<Vertex>(std::mt19937_64(~seed)() % max_vertices),
                    static_cast<Shape>(seed % shape_count),
                    static_cast<Weights>(seed % weights_count)) {}

  /// A mesh: each vertex of a ring is joined to the next `reach`, and a few to many more.
  RandomGraph(std::uint64_t seed, Vertex vertex_count, Vertex reach, Weights weights)
      : random_(seed), vertex_count_(vertex_count), weights_(weights) {
    for (Vertex v = 0; v < vertex_count; ++v) {
      for (Vertex step = v % 1000 == 7 ? 40 : reach; step > 0; --step) {
        edge(v, (v + step) % vertex_count);
      }
    }
  }

  [[nodiscard]] Graph<W> graph() const { return Graph<W>::from_arcs(vertex_count_, arcs_); }
  [[nodiscard]] std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
  [[nodiscard]] Vertex vertex() { return static_cast<Vertex>(below(vertex_count_)); }

  [[nodiscard]] std::vector<Vertex> vertices(std::size_t count) {
    std::vector<Vertex> chosen(count);
    for (Vertex& one : chosen) {
      one = vertex();
    }
    return chosen;
  }

 private:
  W weight() {
    constexpr bool real = std::is_floating_point_v<W>;
    const W unit = static_cast<W>(real ? 0.1 : 1);
    const W small = unit * static_cast<W>(1 + below(255));
    const W huge = static_cast<W>(std::numeric_limits<std::uint32_t>::max() - below(1U << 31));
    switch (weights_) {
      case Weights::small:
        return small;
      case Weights::all_equal:
        return 7 * unit;
      case Weights::all_zero:
        return 0;
      case Weights::mostly_zero:
        return below(4) == 0 ? small : 0;
      case Weights::wide:
        return static_cast<W>(std::ldexp(1 + (static_cast<double>(below(1024)) / 1024),
                                         real ? static_cast<int>(below(120)) - 60
                                              : static_cast<int>(below(sizeof(W) == 4 ? 24 : 44))));
      case Weights::huge:
        return huge;
      case Weights::outliers:
        return below(30) == 0 ? huge : small;
    }
    return 0;
  }

  void arc(Vertex tail, Vertex head) { arcs_.push_back({tail, head, weight()}); }

  void edge(Vertex one, Vertex other) {
    arc(one, other);
    arcs_.push_back({other, one, arcs_.back().weight});
  }

  void add_row(Shape shape, Vertex v) {
    const Vertex n = vertex_count_;
    const auto repeat = [](std::uint64_t times, auto action) {
      for (std::uint64_t i = 0; i < times; ++i) {
        action(static_cast<Vertex>(i));
      }
    };
    const auto side = static_cast<Vertex>(std::sqrt(n));
    switch (shape) {
      case Shape::path:
        return repeat(v + 1 < n ? 1 : 0, [&](Vertex) { edge(v, v + 1); });
      case Shape::star:
        return edge(0, v);
      case Shape::clique:
        return repeat(v < 96 ? std::min(n, 96U) : 1, [&](Vertex head) { arc(v, head); });
      case Shape::islands:
        return repeat(below(4), [&](Vertex) { arc(v, (v ^ static_cast<Vertex>(below(32))) % n); });
      case Shape::cycles:
        arcs_.push_back({v, (v % 8 == 7 ? v - 7 : v + 1) % n, 0});
        return arc(v, vertex());
      case Shape::grid:
        repeat((v + 1) % side != 0 && v + 1 < n ? 1 : 0, [&](Vertex) { edge(v, v + 1); });
        return repeat(v + side < n ? 1 : 0, [&](Vertex) { edge(v, v + side); });
      case Shape::sparse:
        return repeat(4, [&](Vertex) { arc(v, vertex()); });
      case Shape::dense:
        return repeat(below(64), [&](Vertex) { arc(v, vertex()); });
      case Shape::skewed:
        return repeat(
            8, [&](Vertex) { edge(v, static_cast<Vertex>(below(1 + below(1 + below(v + 1))))); });
    }
  }

  void add_shape(Shape shape) {
    for (Vertex v = 0; v < vertex_count_; ++v) {
      add_row(shape, v);
    }
  }

  std::mt19937_64 random_;
  Vertex vertex_count_;
  Weights weights_;
  std::vector<Arc<W>> arcs_;
};

}  // namespace gpusssp::test
