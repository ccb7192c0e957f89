#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <gpusssp/generate.hpp>
#include <gpusssp/places.hpp>
#include <gpusssp/raster.hpp>
#include <gpusssp/read.hpp>
#include <gpusssp/results.hpp>
#include <gpusssp/solver.hpp>
#include <gpusssp/write.hpp>

#include "cli/studies/arguments.hpp"

namespace gpusssp::cli {

struct GraphArguments {
  std::string path;
  /// Positions cost memory, so they are kept only for a query that speaks of arcs.
  ReadOptions options{.arc_positions = ArcPositions::drop};

  /// All that reading the graph may open.
  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    return {path, path + ".gpusssp", options.labels.value_or(path + ".labels")};
  }
};

struct RasterArguments {
  bool is_given = false;
  RasterOptions options;
  std::optional<std::string> labels_file;
  std::optional<std::string> starts_file;
};

struct InfoArguments {
  GraphArguments graph;
  bool json = false;
};

struct OutputArguments {
  std::string path;
  WriteOptions options;
};

struct ConvertArguments {
  GraphArguments graph;
  OutputArguments output;
};

/// Vertices and the cutoff stay text until the graph says what they mean.
struct SolveArguments {
  GraphArguments graph;
  RasterArguments raster;
  /// As the flags say, and so without its arrays.
  Query query;
  SolverOptions solver;
  ResultLayout layout;

  std::vector<std::string> sources;
  std::optional<std::string> sources_file;
  std::optional<std::string> target;
  std::optional<std::string> targets_file;
  std::optional<std::string> pairs_file;
  std::optional<std::string> source_column;
  std::optional<std::string> target_column;
  std::optional<std::string> query_encoding;
  std::optional<std::string> cutoff;

  std::optional<std::string> no_through_file;
  std::optional<std::string> demand_file;
  std::optional<std::string> total_file;
  std::vector<std::string> demand_columns;
  std::vector<std::string> total_columns;
  std::vector<std::string> coordinate_columns;
  std::vector<double> radii;
  StudyArguments study;

  std::optional<std::string> turns_file;
  std::vector<std::string> turn_columns;
  std::optional<std::string> places_file;
  std::vector<std::string> place_columns;
  double max_snap = default_max_snap_metres;
  std::optional<std::string> snapped_file;

  std::optional<std::string> output;
  std::optional<std::string> coordinates_file;
  bool predecessors = false;
  bool json = false;
  bool stats = false;
  bool verify = false;

  std::optional<int> device;
  std::optional<unsigned> repeat;
  std::optional<double> delta;
  bool no_mpi = false;
  bool partition = false;

  [[nodiscard]] bool is_study() const { return query.betweenness || study.equilibrium; }
  [[nodiscard]] bool writes_geojson() const {
    return output && result_format(*output) == ResultFormat::geojson;
  }
  [[nodiscard]] bool writes_distances() const {
    return output && result_format(*output) != ResultFormat::chk;
  }
};

struct GenerateArguments {
  GraphKind kind = GraphKind::grid;
  GenerateOptions options;
  WeightType weight_type = WeightType::u32;
  OutputArguments output;
};

using Command = std::variant<SolveArguments, InfoArguments, ConvertArguments, GenerateArguments>;

/// Returns nothing after printing the help or the version. Throws InputError on bad arguments.
[[nodiscard]] std::optional<Command> parse_arguments(int argc, char** argv);

}  // namespace gpusssp::cli
