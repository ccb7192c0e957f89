// Loads or other numbers for each arc, in the order of the input.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/results.hpp>

#include "support/instantiate.hpp"

namespace gpusssp {
namespace {

/// `side` is 0 for the edge's arc forward, and 1 for its arc back. A loop has only one.
template <Weight W>
bool is_open(const Edges<W>& edges, ArcIndex edge, std::size_t side) {
  const auto has = [&](std::size_t own, Ways way) {
    const std::size_t index = edges.weights.size() > edges.tails.size() ? (2 * edge) + own : edge;
    return (edges.ways[edge] == way || edges.ways[edge] == Ways::both) &&
           !std::isinf(edges.weights[index]) &&
           (edges.infinite.empty() || edges.infinite[index] == 0);
  };
  const bool leads_forward = has(0, Ways::forward);
  return side == 0
             ? leads_forward
             : has(1, Ways::backward) && !(leads_forward && edges.tails[edge] == edges.heads[edge]);
}

}  // namespace

template <Weight W>
void write_arcs(const std::filesystem::path& path, const Graph<W>& graph,
                std::span<const ArcNumbers> columns, const ResultLayout& layout) {
  const ResultFormat format = result_format(path);
  if (format != ResultFormat::csv && format != ResultFormat::geojson) {
    throw InputError("loads are written as .csv or .geojson");
  }
  const std::size_t sides = graph.is_two_way() ? 2 : 1;
  if (columns.empty() || std::ranges::any_of(columns, [&](const ArcNumbers& column) {
        return column.values.size() != sides * graph.edge_count();
      })) {
    throw InputError("the loads belong to another graph");
  }

  const Edges<W> edges = graph.edges();
  std::vector<ArcIndex> arcs;
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<std::vector<double>> numbers(columns.size());
  for (ArcIndex edge = 0; edge < graph.edge_count(); ++edge) {
    const std::array ends{edges.tails[edge], edges.heads[edge]};
    // Of an edge's two arcs, that from the lower vertex comes first.
    for (const std::size_t side : {ends[0] > ends[1] ? 1 : 0, ends[0] > ends[1] ? 0 : 1}) {
      const std::size_t index = (sides * edge) + side;
      // New weights may have opened it.
      if (side < sides && (columns[0].values[index] > 0 || is_open(edges, edge, side))) {
        arcs.push_back(edge);
        tails.push_back(ends[side]);
        heads.push_back(ends[1 - side]);
        for (std::size_t column = 0; column < columns.size(); ++column) {
          numbers[column].push_back(columns[column].values[index]);
        }
      }
    }
  }

  const Column arc{"arc", Meaning::arc, std::span<const ArcIndex>(arcs)};
  const Column from{"from", Meaning::vertex, std::span<const Vertex>(tails)};
  const Column to{"to", Meaning::vertex, std::span<const Vertex>(heads)};
  ResultLayout as_listed = layout;
  as_listed.reverse = false;
  ResultWriter writer(path, graph, as_listed);
  Table table{arcs.size(), {arc, from, to}, {from, to, arc}};
  for (std::size_t column = 0; column < columns.size(); ++column) {
    table.columns.push_back(
        {columns[column].heading, Meaning::number, std::span<const double>(numbers[column])});
  }
  writer.add(table);
  writer.commit();
}

template <Weight W>
void write_loads(const std::filesystem::path& path, const Graph<W>& graph, const Loads& loads,
                 const ResultLayout& layout) {
  const ArcNumbers column{"load", graph.is_two_way() ? loads.each_way : loads.arcs};
  write_arcs(path, graph, {&column, 1}, layout);
}

#define GPUSSSP_INSTANTIATE(W)                                                           \
  template void write_arcs(const std::filesystem::path&, const Graph<W>&,                \
                           std::span<const ArcNumbers>, const ResultLayout&);            \
  template void write_loads(const std::filesystem::path&, const Graph<W>&, const Loads&, \
                            const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
