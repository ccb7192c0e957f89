#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <gpusssp/generate.hpp>
#include <gpusssp/results.hpp>
#include <gpusssp/solver.hpp>

#include "graph_arguments.hpp"

namespace gpusssp::cli {

/// Vertices and the cutoff stay text until the graph says what they mean.
struct SolveArguments {
  GraphArguments graph;

  std::vector<std::string> sources;
  std::optional<std::string> sources_file;
  std::optional<std::string> target;
  std::optional<std::string> targets_file;
  std::optional<std::string> pairs_file;
  std::optional<std::string> source_column;
  std::optional<std::string> target_column;
  std::optional<std::string> query_encoding;
  std::optional<std::string> cutoff;
  bool nearest = false;
  bool reverse = false;
  bool one_based = false;

  std::optional<std::string> no_through_file;
  std::optional<std::string> demand_file;
  std::optional<std::string> total_file;
  std::vector<std::string> demand_columns;
  std::vector<std::string> total_columns;
  std::vector<std::string> coordinate_columns;
  /// If it is not zero, `nearest` is set too.
  std::uint32_t k_nearest = 0;

  std::optional<std::string> output;
  std::optional<std::string> coordinates_file;
  bool arcs = false;
  bool paths = false;
  bool reached_only = false;
  bool predecessors = false;
  bool npy_uint64 = false;
  bool json = false;
  bool stats = false;
  bool verify = false;

  Backend backend = Backend::automatic;
  Hierarchy hierarchy = Hierarchy::automatic;
  std::optional<int> device;
  std::optional<std::size_t> device_memory;
  std::optional<unsigned> repeat;
  std::optional<double> delta;
  bool no_mpi = false;
  bool partition = false;

  [[nodiscard]] std::vector<std::filesystem::path> input_files() const {
    std::vector files = graph.files();
    for (const auto& file : {sources_file, targets_file, pairs_file, no_through_file, demand_file,
                             total_file, coordinates_file}) {
      files.emplace_back(file.value_or(""));
    }
    return files;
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
