#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gpusssp/read.hpp>
#include <gpusssp/write.hpp>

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

}  // namespace gpusssp::cli
