#pragma once

// The options of --raster. This is a header for the same reason as graph_options.hpp.

#include <set>
#include <string>

#include <gpusssp/error.hpp>

#include "cli/arguments/arguments.hpp"
#include "cli/arguments/option_kinds.hpp"

namespace gpusssp::cli {

inline void add_raster(CLI::App& app, SolveArguments& solve) {
  app.option_defaults()->group("Rasters");
  RasterOptions& options = solve.raster.options;
  auto* raster = app.add_flag("--raster", solve.raster.is_given,
                              "GRAPH is a .npy array of cell costs, and a vertex is ROW:COLUMN");
  app.add_option("--spacing", options.spacing, "From one cell to the next, along each axis")
      ->type_name("D,D[,D]")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--neighbours", options.neighbours, "4, 8 or 16, or in a volume 6, 18 or 26")
      ->type_name("N");
  add_choice(app, "--step-cost", options.step_cost,
             Choices<StepCost>{{"mean", StepCost::mean}, {"entered", StepCost::entered}},
             "Length times the mean of a step's cells, or the entered cell's cost");
  app.add_option("--nodata", options.nodata, "Cells with this cost are barriers")->type_name("X");
  app.add_option("--source-labels", solve.raster.labels_file,
                 "A .npy mask or raster of labels; one search from all its positive cells")
      ->type_name("FILE")
      ->each([&solve](const std::string& /*file*/) { solve.query.pairing = Pairing::nearest; })
      ->excludes("--source", "--sources", "--pairs");
  app.add_option("--starting-costs", solve.raster.starts_file,
                 "A .npy raster with the cost at which each source starts")
      ->type_name("FILE");
  app.add_flag("--directions", solve.query.directions, "Add each cell's step back, as one byte");
  for (CLI::Option* option :
       app.get_options([&](const CLI::Option* each) { return each->get_group() == "Rasters"; })) {
    if (option != raster) {
      option->needs(raster);
    }
  }
}

inline void check_raster(const CLI::App& app, const SolveArguments& solve) {
  const std::set<std::string> groups{"Queries", "Results", "Running", "Rasters"};
  const std::set<std::string> others{"--paths",     "--reached-only", "--total", "--total-columns",
                                     "--k-nearest", "--radii",        "--decay", "--decay-rate"};
  for (const CLI::Option* option : app.parse_order()) {
    const std::string name = option->get_name();
    const bool suits =
        option->get_positional() || groups.contains(option->get_group()) || others.contains(name);
    if (!suits || name == "--partition") {
      throw InputError(name + " does not work with --raster");
    }
  }
  if (solve.raster.starts_file && solve.query.pairing != Pairing::nearest) {
    throw InputError("--starting-costs needs --nearest or --source-labels");
  }
}

}  // namespace gpusssp::cli
