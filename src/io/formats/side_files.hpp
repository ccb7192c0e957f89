#pragma once

// What lies beside a graph that `write_graph` wrote: a manifest with what the format cannot say,
// and the labels of a format that only numbers its vertices, one a line.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <gpusssp/read.hpp>

#include "io/bytes/file_set.hpp"

namespace gpusssp::detail::io {

inline constexpr const char* labels_suffix = ".labels";

/// Throws InputError for a label that no line can hold.
void write_labels(OutputFile& file, const Labels& labels);

struct GraphFacts {
  Format format;
  WeightType weight_type;
  Vertex zone_count = 0;
  /// Of an edge list.
  bool has_header = false;
  bool is_gmns = false;

  void record_in(FileSet& files) const;
};

struct SideFiles {
  std::optional<GraphFacts> facts;
  /// Those of `ReadOptions::labels`, or else those that the manifest ties to the graph.
  std::optional<Labels> labels;
  std::vector<std::string> notices;

  /// How much of the graph's file the caller is going to read.
  enum class Reading : std::uint8_t { whole, share };

  /// Nothing that belongs to another version of the graph is used. That is an InputError where
  /// the graph would go without its labels or zones.
  [[nodiscard]] static SideFiles of(const std::filesystem::path& graph, const ReadOptions& options,
                                    Reading reading);
};

}  // namespace gpusssp::detail::io
