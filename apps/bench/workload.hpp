#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <string>
#include <variant>
#include <vector>

#include <CLI/CLI.hpp>

#include <gpusssp/gpusssp.hpp>

#include "curve.hpp"

namespace gpusssp::bench {

struct Workload {
  std::string name;
  AnyGraph graph;
  std::vector<Vertex> sources;
};

inline Graph<std::uint32_t> star(Vertex vertex_count) {
  std::vector<Arc<std::uint32_t>> arcs;
  for (Vertex leaf = 1; leaf < vertex_count; ++leaf) {
    arcs.push_back({0, leaf, 1 + (leaf % 255)});
    arcs.push_back({leaf, 0, 1 + (leaf % 255)});
  }
  return Graph<std::uint32_t>::from_arcs(vertex_count, arcs);
}

/// From `KIND:VERTICES`.
inline AnyGraph generate(const std::string& recipe, std::uint64_t seed) {
  using Kinds = std::map<std::string, GraphKind>;
  const Kinds with_integers{{"grid", GraphKind::grid},
                            {"road", GraphKind::road},
                            {"uniform", GraphKind::uniform},
                            {"kronecker", GraphKind::kronecker},
                            {"directed-kronecker", GraphKind::kronecker}};
  const Kinds with_reals{{"raster", GraphKind::raster},
                         {"voxels", GraphKind::voxels},
                         {"neighbours", GraphKind::neighbours},
                         {"graph500", GraphKind::graph500}};
  const std::size_t colon = recipe.find(':');
  const std::string kind = recipe.substr(0, colon);
  GenerateOptions options{.directed = kind.starts_with("directed"), .seed = seed};
  if (colon != std::string::npos &&
      CLI::detail::lexical_cast(recipe.substr(colon + 1), options.vertex_count)) {
    if (kind == "star") {
      return star(options.vertex_count);
    }
    if (kind == "curve") {
      return curve(options.vertex_count, seed);
    }
    if (with_integers.contains(kind)) {
      return generate_graph<std::uint32_t>(with_integers.at(kind), options);
    }
    if (with_reals.contains(kind)) {
      return generate_graph<float>(with_reals.at(kind), options);
    }
  }
  throw InputError(recipe + " is neither a file nor KIND:VERTICES; see --help");
}

/// The tails of random arcs, since a vertex without arcs would make an empty search.
template <Weight W>
std::vector<Vertex> random_sources(const Graph<W>& graph, std::size_t count, std::uint64_t seed) {
  if (graph.arc_count() == 0) {
    throw InputError("a graph without arcs is no benchmark");
  }
  std::mt19937_64 random(seed);
  std::vector<Vertex> sources(count);
  for (Vertex& source : sources) {
    const auto after = std::ranges::upper_bound(graph.offsets(), random() % graph.arc_count());
    source = static_cast<Vertex>(after - graph.offsets().begin() - 1);
  }
  return sources;
}

/// A file, with the sources of a `.ss` file beside it if there is one, or a generated graph.
inline Workload load(const std::string& argument, std::size_t source_count, std::uint64_t seed) {
  std::filesystem::path path = argument;
  const bool is_file = std::filesystem::exists(path);
  Workload workload{is_file ? path.stem().string() : argument,
                    is_file ? read_graph_file(path).graph : generate(argument, seed),
                    {}};
  const bool has_sources = is_file && std::filesystem::exists(path.replace_extension(".ss"));
  workload.sources = std::visit(
      [&](const auto& graph) {
        return has_sources ? read_vertices(path, VertexIds(graph)).entries
                           : random_sources(graph, source_count, seed);
      },
      workload.graph);
  workload.sources.resize(std::min(workload.sources.size(), source_count));
  return workload;
}

/// Writes KIND-VERTICES.gr and its sources in KIND-VERTICES.ss, for other programs to time.
inline void save(const std::string& recipe, std::size_t source_count, std::uint64_t seed,
                 const std::filesystem::path& folder) {
  if (std::filesystem::exists(recipe)) {
    throw InputError("--save is for generated graphs, and " + recipe + " is a file");
  }
  auto [name, graph, sources] = load(recipe, source_count, seed);
  std::ranges::replace(name, ':', '-');
  write_graph(folder / (name + ".gr"), graph);

  const std::filesystem::path path = folder / (name + ".ss");
  std::ofstream file(path);
  file << "p aux sp ss " << sources.size() << '\n';
  for (const Vertex source : sources) {
    file << "s " << source + 1 << '\n';
  }
  if (!file.flush()) {
    throw OutputError("cannot write " + path.string());
  }
}

}  // namespace gpusssp::bench
