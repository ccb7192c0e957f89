// gpusssp-bench: its command line. The status is 1 if an answer was wrong.

#include <exception>
#include <iostream>
#include <string>

#include <CLI/CLI.hpp>

#include <gpusssp/gpusssp.hpp>

#include "benchmarks.hpp"
#include "workload.hpp"

namespace gpusssp::bench {
namespace {

constexpr const char* graph_help =
    "A file, or KIND:VERTICES with KIND one of grid, road, uniform, kronecker, directed-kronecker "
    "and star, or for float weights raster, voxels, neighbours, graph500 and curve";

void add_search_options(CLI::App& app, Arguments& arguments, std::string& save_folder) {
  app.add_option("GRAPH", arguments.graphs, graph_help);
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
  app.add_option("--save", save_folder,
                 "In place of timing them, write generated graphs and their sources to this folder")
      ->check(CLI::ExistingDirectory);
}

void add_subcommands(CLI::App& app, Arguments& arguments) {
  CLI::App* planning = app.add_subcommand("planning", "Time matrices, loads and catchments");
  planning->add_option("GRAPH", arguments.graphs, graph_help)->required();
  CLI::App* work = planning->add_option_group("Queries")->require_option();
  work->add_option("--zones", arguments.zones, "Matrices and loads between this many vertices")
      ->check(CLI::PositiveNumber);
  work->add_option("--cutoff", arguments.cutoff, "Catchments of this size from every vertex")
      ->check(CLI::PositiveNumber);
  planning->add_flag("--hierarchy", arguments.hierarchy, "With the hierarchy on");

  app.add_subcommand("load", "Time the reading of files on 1, 2, 4, ... threads")
      ->add_option("FILE", arguments.graphs)
      ->check(CLI::ExistingFile)
      ->required();
  app.add_subcommand("upload", "Time a solver's upload beside a plain cudaMemcpy")
      ->add_option("GRAPH", arguments.graphs, graph_help)
      ->required();
  app.add_subcommand("collectives", "Time the collectives beside CUB's algorithms");
  app.require_subcommand(0, 1);
}

int run(int argc, char** argv) {
  Arguments arguments;
  std::string save_folder;
  CLI::App app(
      "Times gpusssp beside Boost.Graph's Dijkstra, and checks the first source's answer.");
  add_search_options(app, arguments, save_folder);
  add_subcommands(app, arguments);
  try {
    app.parse(argc, argv);
    if (arguments.graphs.empty() && app.get_subcommands().empty()) {
      throw CLI::RequiredError("GRAPH or a subcommand");
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  Table table;
  if (app.got_subcommand("planning")) {
    time_planning(arguments);
  } else if (app.got_subcommand("load")) {
    time_loading(arguments);
  } else if (!app.get_subcommands().empty()) {
    if (const auto reason = why_gpu_unusable()) {
      throw DeviceError(*reason);
    }
    if constexpr (GPUSSSP_HAS_CUDA == 1) {
      app.got_subcommand("upload") ? time_uploads(arguments) : time_collectives(table);
    }
  } else if (!save_folder.empty()) {
    for (const std::string& recipe : arguments.graphs) {
      save(recipe, arguments.sources, arguments.seed, save_folder);
    }
  } else if (arguments.mode_trees > 0) {
    time_modes(arguments, table);
  } else {
    time_searches(arguments, table);
  }
  return table.all_right() ? 0 : 1;
}

}  // namespace
}  // namespace gpusssp::bench

int main(int argc, char** argv) {
  try {
    return gpusssp::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "gpusssp-bench: " << error.what() << '\n';
    return dynamic_cast<const gpusssp::InputError*>(&error) != nullptr ? 2 : 3;
  }
}
