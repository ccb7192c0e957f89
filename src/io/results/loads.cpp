// A load for each arc, in the order of the input.

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <gpusssp/results.hpp>

#include "io/bytes/output_file.hpp"
#include "io/results/features.hpp"
#include "io/results/fields.hpp"
#include "support/instantiate.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

struct LoadedArc {
  ArcIndex position;
  std::array<Vertex, 2> ends;
  double load;
};

void write_csv(const std::filesystem::path& path, std::span<const LoadedArc> arcs,
               const VertexIds& ids, const ResultLayout& layout) {
  OutputFile file(path, layout.stop);
  file.write("arc,from,to,load\n");
  file.write_rows(arcs.size(), [&](std::string& text, std::size_t begin, std::size_t end) {
    for (const LoadedArc& arc : arcs.subspan(begin, end - begin)) {
      append(text, arc.position, ',');
      for (const Vertex vertex : arc.ends) {
        append_id<CsvSyntax>(text, ids, vertex);
        text += ',';
      }
      append(text, arc.load, '\n');
    }
  });
  file.commit();
}

void write_geojson(const std::filesystem::path& path, std::span<const LoadedArc> arcs,
                   const VertexIds& ids, const ResultLayout& layout) {
  const Geometries geometries(ids, layout.places);
  OutputFile file(path, layout.stop);
  file.write(collection_start);
  file.write_rows(arcs.size(), [&](std::string& text, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const LoadedArc& arc = arcs[index];
      std::string properties = concat(R"("arc":)", arc.position, R"(,"from":)");
      append_id<JsonSyntax>(properties, ids, arc.ends[0]);
      properties += R"(,"to":)";
      append_id<JsonSyntax>(properties, ids, arc.ends[1]);
      properties += R"(,"load":)";
      append_number<JsonSyntax>(properties, arc.load);
      append_feature(text, index, geometries.line(arc.ends), properties);
    }
  });
  file.write(collection_end);
  file.commit();
}

}  // namespace
}  // namespace detail::io

template <Weight W>
void write_loads(const std::filesystem::path& path, const Graph<W>& graph, const Loads& loads,
                 const ResultLayout& layout) {
  namespace io = detail::io;
  const ResultFormat format = result_format(path);
  if (format != ResultFormat::csv && format != ResultFormat::geojson) {
    throw InputError("loads are written as .csv or .geojson");
  }
  if (loads.arcs.size() != graph.edge_count()) {
    throw InputError(detail::concat("there are ", loads.arcs.size(), " loads for ",
                                    graph.edge_count(), " edges"));
  }
  std::vector<io::LoadedArc> arcs;
  const Edges<W> edges = graph.edges();
  for (ArcIndex edge = 0; edge < graph.edge_count(); ++edge) {
    if (edges.ways[edge] != Ways::backward) {
      arcs.push_back({edge,
                      {edges.tails[edge], edges.heads[edge]},
                      graph.is_two_way() ? loads.each_way[2 * edge] : loads.arcs[edge]});
    }
    if (edges.ways[edge] != Ways::forward) {
      arcs.push_back(
          {edge, {edges.heads[edge], edges.tails[edge]}, loads.each_way[(2 * edge) + 1]});
    }
  }
  std::ranges::sort(arcs, {},
                    [](const io::LoadedArc& arc) { return std::pair(arc.position, arc.ends); });
  (format == ResultFormat::csv ? io::write_csv : io::write_geojson)(
      path, arcs, VertexIds(graph, layout.base), layout);
}

#define GPUSSSP_INSTANTIATE(W)                                                           \
  template void write_loads(const std::filesystem::path&, const Graph<W>&, const Loads&, \
                            const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
