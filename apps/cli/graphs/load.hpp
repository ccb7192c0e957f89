#pragma once

#include <optional>
#include <ostream>
#include <stop_token>
#include <string>

#include <gpusssp/read.hpp>

#include "cli/arguments/arguments.hpp"

namespace gpusssp::cli {

struct LoadedGraph {
  std::string name;
  GraphFile file;
  double read_ms = 0;
};

/// What a summary says of a graph.
struct GraphDescription {
  std::string name;
  /// None for a raster.
  std::optional<Format> format = std::nullopt;
  Direction direction = Direction::directed;
  std::optional<TableColumns> columns = std::nullopt;
  std::string size;
  double read_ms = 0;
  std::optional<Profile> profile = std::nullopt;
};

[[nodiscard]] GraphDescription describe(const LoadedGraph& loaded);

/// Reads a graph and, unless `quiet`, shows the progress and the reader's notices.
[[nodiscard]] LoadedGraph load_graph(const GraphArguments& arguments, const std::stop_token& stop,
                                     bool quiet = false);

/// "264,346 vertices, 733,846 arcs, u32 weights"
[[nodiscard]] std::string describe_size(const AnyGraph& graph);
[[nodiscard]] std::string describe_size(Vertex vertex_count, ArcIndex arc_count, WeightType type);

/// The lines that open a summary: the file, how it was read, and its size.
void print_graph(std::ostream& out, const GraphDescription& graph);

[[nodiscard]] WeightType weight_type(const AnyGraph& graph);

}  // namespace gpusssp::cli
