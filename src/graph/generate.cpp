// Each edge's randomness is a hash of the seed and its own number, so threads need not agree on an
// order, and no step depends on the standard library's distributions.

#include <gpusssp/generate.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include <gpusssp/error.hpp>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace gpusssp {
namespace {

/// SplitMix64.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed + 1) + stream)) {}

  std::uint32_t below(std::uint64_t bound) {
    state_ += 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(mix(state_) % bound);
  }

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

 private:
  std::uint64_t state_;
};

/// The edges that each vertex's number gives rise to.
template <Weight W>
class EdgeMaker {
 public:
  EdgeMaker(const GenerateOptions& options, std::vector<Arc<W>>& edges)
      : options_(options),
        edges_(edges),
        width_(static_cast<Vertex>(std::ceil(std::sqrt(options.vertex_count)))),
        levels_(static_cast<int>(std::bit_width(options.vertex_count - 1))) {}

  void add_edges(GraphKind kind, Vertex vertex) {
    Random random(options_.seed, vertex);
    if (kind == GraphKind::grid) {
      add_grid_edges(vertex, random);
    } else if (kind == GraphKind::road) {
      add_roads(vertex, random);
    } else {
      for (std::uint32_t edge = 0; edge < options_.edge_factor; ++edge) {
        const VertexPair ends =
            kind == GraphKind::kronecker ? kronecker_ends(random) : uniform_ends(random);
        add(ends.source, ends.target, 1 + random.below(options_.max_weight));
      }
    }
  }

 private:
  void add_grid_edges(Vertex vertex, Random& random) {
    if (vertex % width_ != 0) {
      add(vertex - 1, vertex, 1 + random.below(options_.max_weight));
    }
    if (vertex >= width_) {
      add(vertex - width_, vertex, 1 + random.below(options_.max_weight));
    }
  }

  /// Every crossing keeps its street to the west or to the north, which connects the map.
  void add_roads(Vertex vertex, Random& random) {
    constexpr Vertex highway_spacing = 32;
    const Vertex row = vertex / width_;
    const Vertex column = vertex % width_;
    const bool keeps_both = random.below(100) < 36;
    const bool keeps_west = random.below(2) == 0;
    const auto add_road = [&](Vertex neighbour, bool is_kept, Vertex lane) {
      const bool is_highway = lane % highway_spacing == 0;
      // The product of two draws gives many short streets and a few long ones.
      const std::uint64_t span = random.below(options_.max_weight);
      const std::uint64_t length = span * (64 + random.below(192)) / 256;
      if (keeps_both || is_kept || is_highway) {
        add(neighbour, vertex, 1 + (is_highway ? length / 4 : length));
      }
    };
    if (column > 0) {
      add_road(vertex - 1, keeps_west, row);
    }
    if (row > 0) {
      add_road(vertex - width_, !keeps_west, column);
    }
  }

  VertexPair uniform_ends(Random& random) const {
    return {random.below(options_.vertex_count), random.below(options_.vertex_count)};
  }

  /// Descends into the adjacency matrix's quadrants with odds 57, 19, 19 and 5.
  VertexPair kronecker_ends(Random& random) const {
    std::uint64_t row = 0;
    std::uint64_t column = 0;
    for (int level = 0; level < levels_; ++level) {
      const std::uint32_t draw = random.below(100);
      row = (2 * row) + (draw >= 76 ? 1 : 0);
      column = (2 * column) + ((draw >= 57 && draw < 76) || draw >= 95 ? 1 : 0);
    }
    return {scramble(row), scramble(column)};
  }

  /// Permutes `[0, 2^levels)`, so that an id says nothing of its degree, and folds it to size.
  [[nodiscard]] Vertex scramble(std::uint64_t id) const {
    const std::uint64_t mask = (std::uint64_t{1} << levels_) - 1;
    for (const std::uint64_t round : {1, 2}) {
      id = ((id + round) * (Random::mix(options_.seed + round) | 1)) & mask;
      id ^= id >> ((levels_ / 2) + 1);
    }
    return static_cast<Vertex>(id % options_.vertex_count);
  }

  void add(Vertex tail, Vertex head, std::uint64_t weight) {
    edges_.push_back({tail, head, static_cast<W>(weight)});
  }

  const GenerateOptions& options_;
  std::vector<Arc<W>>& edges_;
  Vertex width_;
  int levels_;
};

}  // namespace

template <Weight W>
Graph<W> generate_graph(GraphKind kind, const GenerateOptions& options) {
  detail::check_vertex_count(options.vertex_count);
  if (options.max_weight == 0) {
    throw InputError("the largest weight must be at least 1");
  }
  const bool is_lattice = kind == GraphKind::grid || kind == GraphKind::road;
  const std::size_t edges_per_vertex = is_lattice ? 2 : options.edge_factor;
  const double bytes_per_edge =
      sizeof(Arc<W>) + ((options.directed ? 1.0 : 2.0) * (sizeof(Vertex) + sizeof(W)));
  detail::require_host_memory(
      options.vertex_count *
          (sizeof(ArcIndex) + (static_cast<double>(edges_per_vertex) * bytes_per_edge)),
      "generating this graph");

  constexpr std::size_t batch_vertices = std::size_t{1} << 14;
  const std::size_t batch_count = (options.vertex_count + batch_vertices - 1) / batch_vertices;
  std::vector<std::vector<Arc<W>>> batches(batch_count);
  detail::parallel_for(batch_count, 0, [&](std::size_t batch) {
    const std::size_t begin = batch * batch_vertices;
    const std::size_t end = std::min<std::size_t>(options.vertex_count, begin + batch_vertices);
    std::vector<Arc<W>> edges;
    edges.reserve((end - begin) * edges_per_vertex);
    EdgeMaker<W> maker(options, edges);
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      maker.add_edges(kind, static_cast<Vertex>(vertex));
    }
    batches[batch] = std::move(edges);
  });
  const std::vector<std::span<const Arc<W>>> spans(batches.begin(), batches.end());
  return detail::build_graph<W>(options.vertex_count, spans, {.mirror = !options.directed});
}

#define GPUSSSP_INSTANTIATE(W) template Graph<W> generate_graph(GraphKind, const GenerateOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
