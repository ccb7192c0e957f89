#include "workload.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <random>
#include <span>
#include <variant>

#include <CLI/TypeTools.hpp>

#include <gpusssp/gpusssp.hpp>

#include "curve.hpp"

namespace gpusssp::bench {
namespace {

Graph<std::uint32_t> star(Vertex vertex_count) {
  std::vector<Arc<std::uint32_t>> arcs;
  for (Vertex leaf = 1; leaf < vertex_count; ++leaf) {
    arcs.push_back({0, leaf, 1 + (leaf % 255)});
    arcs.push_back({leaf, 0, 1 + (leaf % 255)});
  }
  return Graph<std::uint32_t>::from_arcs(vertex_count, arcs, ArcPositions::drop);
}

/// From `KIND:VERTICES`.
AnyGraph generate(const std::string& recipe, std::uint64_t seed) {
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

}  // namespace

AnyGraph read(const std::filesystem::path& path, unsigned threads) {
  ReadOptions options{.threads = threads};
  options.arc_positions = ArcPositions::drop;
  return read_graph_file(path, options).graph;
}

std::vector<Vertex> random_sources(const AnyGraph& graph, std::size_t count, std::uint64_t seed) {
  const std::span offsets = std::visit([](const auto& each) { return each.offsets(); }, graph);
  if (offsets.back() == 0) {
    throw InputError("a graph without arcs is no benchmark");
  }
  std::mt19937_64 random(seed);
  std::vector<Vertex> sources(count);
  for (Vertex& source : sources) {
    const auto after = std::ranges::upper_bound(offsets, random() % offsets.back());
    source = static_cast<Vertex>(after - offsets.begin() - 1);
  }
  return sources;
}

Workload load(const std::string& argument, std::size_t source_count, std::uint64_t seed) {
  std::filesystem::path path = argument;
  const bool is_file = std::filesystem::exists(path);
  Workload workload{is_file ? path.stem().string() : argument,
                    is_file ? read(path) : generate(argument, seed),
                    {}};
  if (is_file && std::filesystem::exists(path.replace_extension(".ss"))) {
    const auto listed = [&](const auto& graph) { return read_vertices(path, VertexIds(graph)); };
    workload.sources = std::visit(listed, workload.graph).entries;
    workload.sources.resize(std::min(workload.sources.size(), source_count));
  } else {
    workload.sources = random_sources(workload.graph, source_count, seed);
  }
  return workload;
}

void save(const std::string& recipe, std::size_t source_count, std::uint64_t seed,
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
