#include <gpusssp/graph.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "support/instantiate.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::concat;

void check_offsets(std::span<const ArcIndex> offsets, ArcIndex arc_count) {
  detail::check_vertex_count(offsets.empty() ? 0 : offsets.size() - 1);
  if (offsets.front() != 0 || offsets.back() != arc_count) {
    throw InputError(concat("the offsets run from ", offsets.front(), " to ", offsets.back(),
                            ", but must run from 0 to the number of arcs, ", arc_count));
  }
  detail::parallel_slices(offsets.size() - 1, 0, [&](std::size_t begin, std::size_t end) {
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      if (offsets[vertex] > offsets[vertex + 1]) {
        throw InputError(concat("the arcs of vertex ", vertex, " start at ", offsets[vertex],
                                " but end at ", offsets[vertex + 1]));
      }
    }
  });
}

}  // namespace

template <Weight W>
Graph<W>::Graph(std::span<const ArcIndex> offsets, std::span<const Vertex> heads,
                std::span<const W> weights, std::shared_ptr<const void> owner)
    : offsets_(offsets),
      heads_(heads),
      weights_(weights),
      order_(std::make_shared<detail::ArcOrder>(detail::ArcOrder{heads.size()})),
      owner_(std::move(owner)) {}

template <Weight W>
ArcIndex Graph<W>::edge_count() const {
  return order_->edge_count;
}

template <Weight W>
bool Graph<W>::is_two_way() const {
  return order_->is_two_way;
}

template <Weight W>
Graph<W> Graph<W>::from_arcs(Vertex vertex_count, std::span<const Arc<W>> arcs,
                             ArcPositions positions) {
  detail::check_vertex_count(vertex_count);
  detail::parallel_slices(arcs.size(), 0, [&](std::size_t begin, std::size_t end) {
    for (std::size_t arc = begin; arc < end; ++arc) {
      detail::check_vertex(arcs[arc].tail, vertex_count, "tail");
      detail::check_vertex(arcs[arc].head, vertex_count, "head");
      detail::check_weight(arcs[arc].weight, arc);
    }
  });
  detail::BuildOptions options;
  if (positions == ArcPositions::keep) {
    options.order = detail::InputOrder{arcs.size()};
  }
  return detail::build_graph<W>(vertex_count, {&arcs, 1}, options);
}

template <Weight W>
Graph<W> Graph<W>::view(std::span<const ArcIndex> offsets, std::span<const Vertex> heads,
                        std::span<const W> weights) {
  if (heads.size() != weights.size()) {
    throw InputError(concat("there are ", heads.size(), " heads but ", weights.size(), " weights"));
  }
  check_offsets(offsets, heads.size());
  detail::parallel_slices(heads.size(), 0, [&](std::size_t begin, std::size_t end) {
    for (std::size_t arc = begin; arc < end; ++arc) {
      detail::check_vertex(heads[arc], offsets.size() - 1, "head");
      detail::check_weight(weights[arc], arc);
    }
  });
  return Graph(offsets, heads, weights, nullptr);
}

template <Weight W>
Graph<W> Graph<W>::with_zones(Vertex count) const {
  if (count > vertex_count()) {
    throw InputError(concat("there are ", count, " zones, but only ", vertex_count(), " vertices"));
  }
  Graph zoned = *this;
  zoned.zone_count_ = count;
  return zoned;
}

template <Weight W>
Graph<W> Graph<W>::with_labels(Labels labels) const {
  if (labels.size() != vertex_count()) {
    throw InputError(
        concat("there are ", labels.size(), " labels for ", vertex_count(), " vertices"));
  }
  Graph labelled = *this;
  labelled.labels_ = std::make_shared<const Labels>(std::move(labels));
  return labelled;
}

template <Weight W>
Graph<W> Graph<W>::with_geometry(Geometry geometry) const {
  if (geometry.vertices.size() != vertex_count()) {
    throw InputError(concat("there are ", geometry.vertices.size(), " coordinates for ",
                            vertex_count(), " vertices"));
  }
  const std::vector<std::uint64_t>& offsets = geometry.bend_offsets;
  if (offsets.empty() ? !geometry.bends.empty()
                      : offsets.size() != edge_count() + 1 || !std::ranges::is_sorted(offsets) ||
                            offsets.back() != geometry.bends.size()) {
    throw InputError("the bends need an offset for each edge, rising, and then their number");
  }
  for (const ArcIndex edge : geometry.no_stopping) {
    if (edge >= edge_count()) {
      throw InputError(concat("no_stopping has edge ", edge, ", but there are ", edge_count()));
    }
  }
  Graph placed = *this;
  placed.geometry_ = std::make_shared<const Geometry>(std::move(geometry));
  return placed;
}

template <Weight W>
std::string Graph<W>::label(Vertex vertex) const {
  return VertexIds(*this).id_of(vertex);
}

template <Weight W>
Vertex Graph<W>::index_of(std::string_view label) const {
  return VertexIds(*this).index_of(label);
}

template <Weight W>
Vertex Graph<W>::index_of(std::uint64_t label) const {
  return index_of(concat(label));
}

std::string_view name_of(WeightType type) {
  constexpr std::array names{"u32", "u64", "f32", "f64"};
  return names.at(static_cast<std::size_t>(type));
}

#define GPUSSSP_INSTANTIATE(W) template class Graph<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
