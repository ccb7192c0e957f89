#pragma once

// Random networks with ties, zero weights and parallel arcs, and the plainest way to solve them.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include <gpusssp/solver.hpp>

namespace gpusssp::test {

/// A graph and a way to search it, both drawn from a seed.
template <Weight W>
class Network {
 public:
  Network(unsigned seed, Vertex size, Backend backend) : vertex_count(size), random_(seed) {
    for (Vertex tail = 0; tail < vertex_count; ++tail) {
      for (unsigned degree = below(5) + (vertex_count > 100 ? 1 : 0); degree > 0; --degree) {
        const bool is_parallel = !arcs.empty() && arcs.back().tail == tail && below(4) == 0;
        arcs.push_back({tail, is_parallel ? arcs.back().head : below(vertex_count), draw_weight()});
      }
    }
    std::ranges::shuffle(arcs, random_);
    closed.resize(arcs.size());
    options = {.backend = backend,
               .reverse = below(2) == 0,
               .hierarchy = below(2) == 0 ? Hierarchy::on : Hierarchy::off,
               .keep_arcs = true,
               .no_through = draw_vertices(below(2) * (1 + below(5)))};
    cutoff = below(2) == 0 ? std::nullopt
                           : std::optional<Distance<W>>(below(vertex_count > 100 ? 16 : 8));
  }

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

  /// Sums of these are exact in every type.
  W draw_weight() {
    return static_cast<W>(below(4)) / static_cast<W>(std::is_integral_v<W> ? 1 : 2);
  }

  std::vector<Vertex> draw_vertices(std::size_t count) {
    std::vector<Vertex> vertices(count);
    std::ranges::generate(vertices, [&] { return below(vertex_count); });
    return vertices;
  }

  /// Quarters from `lowest` on, so that their sums too are exact.
  std::vector<double> draw_numbers(std::size_t count, double lowest) {
    std::vector<double> numbers(count);
    std::ranges::generate(numbers, [&] { return lowest + (below(12) / 4.0); });
    return numbers;
  }

  [[nodiscard]] Graph<W> graph() const { return Graph<W>::from_arcs(vertex_count, arcs); }

  /// The ends of an arc in the direction of the search.
  [[nodiscard]] Vertex from(ArcIndex arc) const {
    return options.reverse ? arcs.at(arc).head : arcs.at(arc).tail;
  }
  [[nodiscard]] Vertex to(ArcIndex arc) const {
    return options.reverse ? arcs.at(arc).tail : arcs.at(arc).head;
  }

  [[nodiscard]] bool may_take(ArcIndex arc, std::span<const Vertex> sources) const {
    return closed[arc] == 0 && (std::ranges::count(options.no_through, from(arc)) == 0 ||
                                std::ranges::count(sources, from(arc)) > 0);
  }

  /// Bellman and Ford.
  [[nodiscard]] std::vector<Distance<W>> distances(std::span<const Vertex> sources) const {
    std::vector<Distance<W>> found(vertex_count, unreached<W>);
    for (const Vertex source : sources) {
      found[source] = 0;
    }
    for (bool improved = true; improved;) {
      improved = false;
      for (ArcIndex arc = 0; arc < arcs.size(); ++arc) {
        const Distance<W> offer = found[from(arc)] + arcs[arc].weight;
        if (found[from(arc)] != unreached<W> && offer < found[to(arc)] &&
            offer <= cutoff.value_or(offer) && may_take(arc, sources)) {
          found[to(arc)] = offer;
          improved = true;
        }
      }
    }
    return found;
  }

  Vertex vertex_count;
  std::vector<Arc<W>> arcs;
  std::vector<std::uint8_t> closed;
  SolverOptions options;
  std::optional<Distance<W>> cutoff;

 private:
  std::mt19937 random_;
};

}  // namespace gpusssp::test
