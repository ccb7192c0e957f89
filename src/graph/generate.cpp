#include <gpusssp/generate.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "graph/generators/cost_field.hpp"
#include "graph/generators/lattices.hpp"
#include "graph/generators/nearest_neighbours.hpp"
#include "graph/generators/random_edges.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace gpusssp {
namespace {

namespace generators = detail::generators;

using AddEdges = std::function<void(Vertex, generators::Edges&)>;

template <class Model>
AddEdges edges_of(Model model) {
  return std::bind_front(&Model::add_edges, std::move(model));
}

AddEdges make_model(GraphKind kind, const GenerateOptions& options) {
  switch (kind) {
    case GraphKind::grid:
      return edges_of(generators::Grid(options));
    case GraphKind::road:
      return edges_of(generators::StreetPlan(options));
    case GraphKind::raster:
      return edges_of(generators::CostField(2, options));
    case GraphKind::voxels:
      return edges_of(generators::CostField(3, options));
    case GraphKind::neighbours:
      return edges_of(generators::NearestNeighbours(options));
    default:
      return edges_of(generators::RandomEdges(kind, options));
  }
}

std::size_t most_edges_per_vertex(GraphKind kind, const GenerateOptions& options) {
  switch (kind) {
    case GraphKind::grid:
    case GraphKind::road:
      return 2;
    case GraphKind::raster:
      return 4;
    case GraphKind::voxels:
      return 13;
    case GraphKind::neighbours:
      return std::min(options.edge_factor, options.vertex_count - 1);
    default:
      return options.edge_factor;
  }
}

template <Weight W>
void check_request(GraphKind kind, const GenerateOptions& options) {
  detail::check_vertex_count(options.vertex_count);
  if (options.max_weight == 0) {
    throw InputError("the largest weight must be at least 1");
  }
  if (kind == GraphKind::graph500 && std::is_integral_v<W>) {
    throw InputError("a graph500 graph has weights below 1, so it needs a real weight type");
  }
  const double bytes_per_edge =
      sizeof(Arc<W>) + ((options.directed ? 1.0 : 2.0) * (sizeof(Vertex) + sizeof(W)));
  const auto edges_per_vertex = static_cast<double>(most_edges_per_vertex(kind, options));
  detail::require_host_memory(
      options.vertex_count * (sizeof(ArcIndex) + (edges_per_vertex * bytes_per_edge)),
      "generating this graph");
}

template <Weight W>
W to_weight(double weight) {
  if constexpr (std::is_integral_v<W>) {
    weight = std::ceil(weight);
    if (weight > static_cast<double>(std::numeric_limits<W>::max())) {
      throw InputError("a diagonal step would cost more than the weight type can hold");
    }
  }
  return static_cast<W>(weight);
}

template <Weight W>
Graph<W> build(GraphKind kind, const GenerateOptions& options) {
  constexpr std::size_t batch_vertices = std::size_t{1} << 14;
  const AddEdges add_edges = make_model(kind, options);
  const std::size_t batch_count = (options.vertex_count + batch_vertices - 1) / batch_vertices;
  std::vector<std::vector<Arc<W>>> batches(batch_count);
  detail::parallel_for(batch_count, 0, [&](std::size_t batch) {
    const std::size_t begin = batch * batch_vertices;
    const std::size_t end = std::min<std::size_t>(options.vertex_count, begin + batch_vertices);
    generators::Edges edges;
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      add_edges(static_cast<Vertex>(vertex), edges);
    }
    batches[batch].resize(edges.size());
    std::ranges::transform(edges, batches[batch].begin(), [](const Arc<double>& edge) {
      return Arc<W>{edge.tail, edge.head, to_weight<W>(edge.weight)};
    });
  });
  const std::vector<std::span<const Arc<W>>> spans(batches.begin(), batches.end());
  return detail::build_graph<W>(options.vertex_count, spans, {.mirror = !options.directed});
}

/// Without self-loops, and with the lightest of parallel arcs. Rows come out sorted by head.
template <Weight W>
Graph<W> simplified(const Graph<W>& graph) {
  std::vector<Arc<W>> kept;
  kept.reserve(graph.arc_count());
  std::vector<std::pair<Vertex, W>> row;
  for (Vertex tail = 0; tail < graph.vertex_count(); ++tail) {
    row.clear();
    for (ArcIndex arc = graph.offsets()[tail]; arc < graph.offsets()[tail + 1]; ++arc) {
      row.emplace_back(graph.heads()[arc], graph.weights()[arc]);
    }
    std::ranges::sort(row);
    Vertex previous = no_vertex;
    for (const auto& [head, weight] : row) {
      if (std::exchange(previous, head) != head && head != tail) {
        kept.push_back({tail, head, weight});
      }
    }
  }
  return Graph<W>::from_arcs(graph.vertex_count(), kept);
}

}  // namespace

template <Weight W>
Graph<W> generate_graph(GraphKind kind, const GenerateOptions& options) {
  check_request<W>(kind, options);
  const Graph<W> graph = build<W>(kind, options);
  return options.simple ? simplified(graph) : graph;
}

#define GPUSSSP_INSTANTIATE(W) template Graph<W> generate_graph(GraphKind, const GenerateOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
