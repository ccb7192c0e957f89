// gpusssp-bench: times the GPU solver beside Boost.Graph, on files or on generated graphs.

#include <algorithm>
#include <cstdint>
#include <exception>
#include <iostream>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <CLI/CLI.hpp>

#include <gpusssp/gpusssp.hpp>

#include "modes.hpp"
#include "table.hpp"
#include "variants.hpp"
#include "workload.hpp"

namespace gpusssp::bench {
namespace {

struct Arguments {
  std::vector<std::string> graphs;
  std::size_t sources = 8;
  int repeats = 5;
  std::uint64_t seed = 0;
  bool no_boost = false;
  bool mechanisms = false;
  bool types = false;
  bool weights = false;
  std::size_t mode_trees = 0;
  std::string save_folder;
};

using Sources = std::vector<Vertex>;
using U32 = std::uint32_t;
constexpr U32 u32_max = std::numeric_limits<U32>::max();

template <Weight W>
void switch_off_mechanisms(Table& table, const Graph<W>& graph, const Sources& sources,
                           const std::string& prefix = "") {
  for (const auto& [name, mechanism] :
       {std::pair("no heap levels", &Mechanisms::heap_levels),
        std::pair("no local hops", &Mechanisms::local_hops),
        std::pair("fixed window", &Mechanisms::adaptive_window),
        std::pair("no pulling", &Mechanisms::pulling),
        std::pair("no deferral", &Mechanisms::heavy_arc_deferral)}) {
    Trial trial{prefix + name};
    trial.mechanisms.*mechanism = false;
    table.add(graph, sources, trial);
  }
}

/// The same shortest paths, in other types and under other ids.
void vary_types(Table& table, const Graph<U32>& graph, Sources sources, std::uint64_t max_distance,
                std::uint64_t seed) {
  const auto scaled = [&]<Weight W>(const char* name, W factor) {
    const auto weigh = [factor](U32 weight, auto /*hash*/) {
      return static_cast<W>(weight) * factor;
    };
    table.add(Reweighted<W>(graph, weigh).graph(), sources, {name});
  };
  table.add(graph, sources, {.name = "predecessors", .predecessors = true});
  const U32 max_factor = u32_max / std::max(std::ranges::max(graph.weights()), 1U);
  if (max_factor >= 100) {
    scaled("times 100", U32{100});
  }
  const std::uint64_t outgrowing = 1 + ((std::uint64_t{u32_max} * 3 / 2) / (max_distance + 1));
  if (outgrowing <= max_factor) {
    scaled("past 32 bits", static_cast<U32>(outgrowing));
  }
  scaled("u64", outgrowing);
  scaled("float", 1.0F);
  scaled("double", 1.0);
  const Graph<U32> renamed = shuffled(graph, sources, seed);
  table.add(renamed, sources, {"shuffled ids"});
}

/// Other shortest paths over the same arcs.
void vary_weights(Table& table, const Graph<U32>& graph, const Sources& sources,
                  const Arguments& arguments) {
  const auto add = [&](const std::string& name, auto weigh) {
    const Reweighted<U32> other(graph, weigh);
    table.add(other.graph(), sources, {.name = name, .beside_boost = !arguments.no_boost});
    if (arguments.mechanisms) {
      switch_off_mechanisms(table, other.graph(), sources, name + ", ");
    }
  };
  add("unit", [](U32 /*weight*/, auto /*hash*/) { return 1; });
  add("mostly zero", [](U32 weight, auto hash) { return hash % 10 == 0 ? weight : 0; });
  add("outliers", [](U32 weight, auto hash) { return hash % 1000 == 0 ? u32_max : weight; });
  add("24 orders", [](U32 /*weight*/, auto hash) {
    const U32 floor = 1U << (hash % 24);
    return floor + ((hash / 24) % floor);
  });
}

template <Weight W>
void run(Table& table, const Graph<W>& graph, const Sources& sources, const Arguments& arguments) {
  const Summary<W> summary =
      table.add(graph, sources, {.name = "default", .beside_boost = !arguments.no_boost});
  if (arguments.mechanisms) {
    switch_off_mechanisms(table, graph, sources);
  }
  if constexpr (std::is_same_v<W, U32>) {
    if (arguments.types) {
      vary_types(table, graph, sources, summary.max_distance, arguments.seed);
    }
    if (arguments.weights) {
      vary_weights(table, graph, sources, arguments);
    }
  } else if (arguments.types || arguments.weights) {
    throw InputError("--types and --weights need a graph with 32-bit integer weights");
  }
}

bool compare_modes(const Arguments& arguments) {
  ModeTable table;
  for (const std::string& argument : arguments.graphs) {
    const Workload workload = load(argument, 1, arguments.seed);
    std::visit(
        [&](const auto& graph) {
          table.add(workload.name, graph, arguments.mode_trees, arguments.seed);
        },
        workload.graph);
  }
  return table.all_right();
}

int run(int argc, char** argv) {
  Arguments arguments;
  CLI::App app(
      "Times gpusssp beside Boost.Graph's Dijkstra, and checks the first source's answer.");
  app.add_option("GRAPH", arguments.graphs,
                 "A file, or KIND:VERTICES with KIND one of grid, road, uniform, kronecker, "
                 "directed-kronecker and star, or for float weights raster, voxels, neighbours, "
                 "graph500 and curve")
      ->required();
  app.add_option("--sources", arguments.sources,
                 "How many: from GRAPH's .ss file if it has one, or else at random")
      ->check(CLI::PositiveNumber);
  app.add_option("--repeat", arguments.repeats, "Solves per source; the median counts")
      ->check(CLI::PositiveNumber);
  app.add_option("--seed", arguments.seed, "For generated graphs, sources and shuffles");
  app.add_flag("--no-boost", arguments.no_boost, "Leave Boost.Graph out");
  app.add_flag("--mechanisms", arguments.mechanisms, "Also switch off each mechanism in turn");
  app.add_flag("--types", arguments.types,
               "Also try predecessors, scaled weights, the other weight types and shuffled ids");
  app.add_flag("--weights", arguments.weights,
               "Also try unit, mostly zero, outlying and widely spread weights");
  app.add_option("--modes", arguments.mode_trees,
                 "In place of all that, compare the hierarchy's modes on up to this many trees")
      ->check(CLI::PositiveNumber);
  app.add_option("--save", arguments.save_folder,
                 "In place of timing them, write generated graphs and their sources to this folder")
      ->check(CLI::ExistingDirectory);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  if (!arguments.save_folder.empty()) {
    for (const std::string& recipe : arguments.graphs) {
      save(recipe, arguments.sources, arguments.seed, arguments.save_folder);
    }
    return 0;
  }
  if (arguments.mode_trees > 0) {
    return compare_modes(arguments) ? 0 : 1;
  }
  Table table(arguments.repeats);
  for (const std::string& argument : arguments.graphs) {
    const Workload workload = load(argument, arguments.sources, arguments.seed);
    table.start_graph(workload.name);
    std::visit([&](const auto& graph) { run(table, graph, workload.sources, arguments); },
               workload.graph);
  }
  return table.all_right() ? 0 : 1;
}

}  // namespace
}  // namespace gpusssp::bench

int main(int argc, char** argv) {
  try {
    return gpusssp::bench::run(argc, argv);
  } catch (const gpusssp::InputError& error) {
    std::cerr << "gpusssp-bench: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "gpusssp-bench: " << error.what() << '\n';
    return 3;
  }
}
