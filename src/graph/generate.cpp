#include "graph/generate.hpp"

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
    case GraphKind::voxels:
      detail::require_host_memory(8.0 * options.vertex_count, "generating this graph");
      return edges_of(generators::CostField(kind == GraphKind::raster ? 2 : 3, options));
    case GraphKind::neighbours:
      detail::require_host_memory(30.0 * options.vertex_count, "generating this graph");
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
W to_weight(double weight) {
  if constexpr (std::is_integral_v<W>) {
    weight = std::ceil(weight);
    if (weight > static_cast<double>(std::numeric_limits<W>::max())) {
      throw InputError("a diagonal step would cost more than the weight type can hold");
    }
  }
  return static_cast<W>(weight);
}

}  // namespace

template <Weight W>
std::size_t detail::checked_edges_per_vertex(GraphKind kind, const GenerateOptions& options) {
  check_vertex_count(options.vertex_count);
  if (options.max_weight == 0) {
    throw InputError("the largest weight must be at least 1");
  }
  if (kind == GraphKind::graph500 && std::is_integral_v<W>) {
    throw InputError("a graph500 graph has weights below 1, so it needs a real weight type");
  }
  return most_edges_per_vertex(kind, options);
}

template <Weight W>
detail::EdgeSource<W>::EdgeSource(GraphKind kind, const GenerateOptions& options)
    : add_edges_(make_model(kind, options)) {}

template <Weight W>
std::vector<std::vector<Arc<W>>> detail::EdgeSource<W>::edges(Vertex begin, Vertex end) const {
  const std::size_t batch_vertices = std::clamp<std::size_t>((end - begin) / 64, 1, 1 << 14);
  std::vector<std::vector<Arc<W>>> batches((end - begin + batch_vertices - 1) / batch_vertices);
  parallel_for(batches.size(), 0, [&](std::size_t batch) {
    const std::size_t first = begin + (batch * batch_vertices);
    generators::Edges edges;
    for (std::size_t vertex = first; vertex < std::min<std::size_t>(end, first + batch_vertices);
         ++vertex) {
      add_edges_(static_cast<Vertex>(vertex), edges);
    }
    batches[batch].resize(edges.size());
    std::ranges::transform(edges, batches[batch].begin(), [](const Arc<double>& edge) {
      return Arc<W>{edge.tail, edge.head, to_weight<W>(edge.weight)};
    });
  });
  return batches;
}

template <Weight W>
Graph<W> detail::simplified(const Graph<W>& rows, Vertex first_vertex) {
  std::vector<Arc<W>> kept;
  kept.reserve(rows.arc_count());
  std::vector<std::pair<Vertex, W>> row;
  for (Vertex tail = 0; tail < rows.vertex_count(); ++tail) {
    row.clear();
    for (ArcIndex arc = rows.offsets()[tail]; arc < rows.offsets()[tail + 1]; ++arc) {
      row.emplace_back(rows.heads()[arc], rows.weights()[arc]);
    }
    std::ranges::sort(row);
    Vertex previous = no_vertex;
    for (const auto& [head, weight] : row) {
      if (std::exchange(previous, head) != head && head != first_vertex + tail) {
        kept.push_back({tail, head, weight});
      }
    }
  }
  const std::span<const Arc<W>> batch = kept;
  return build_graph<W>(rows.vertex_count(), {&batch, 1});
}

template <Weight W>
Graph<W> generate_graph(GraphKind kind, const GenerateOptions& options) {
  const double bytes_per_edge =
      sizeof(Arc<W>) + ((options.directed ? 1.0 : 2.0) * (sizeof(Vertex) + sizeof(W)));
  const auto edges_per_vertex =
      static_cast<double>(detail::checked_edges_per_vertex<W>(kind, options));
  detail::require_host_memory(
      options.vertex_count * (sizeof(ArcIndex) + (edges_per_vertex * bytes_per_edge)),
      "generating this graph");
  const auto build = [&] {
    const std::vector batches = detail::EdgeSource<W>(kind, options).edges(0, options.vertex_count);
    const std::vector<std::span<const Arc<W>>> spans(batches.begin(), batches.end());
    return detail::build_graph<W>(options.vertex_count, spans, {.mirror = !options.directed});
  };
  return options.simple ? detail::simplified(build()) : build();
}

#define GPUSSSP_INSTANTIATE(W)                                                                 \
  template std::size_t detail::checked_edges_per_vertex<W>(GraphKind, const GenerateOptions&); \
  template class detail::EdgeSource<W>;                                                        \
  template Graph<W> detail::simplified(const Graph<W>&, Vertex);                               \
  template Graph<W> generate_graph(GraphKind, const GenerateOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
