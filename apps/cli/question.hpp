#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <gpusssp/planning_files.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/read.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "arguments.hpp"

namespace gpusssp::cli {

/// What the arguments ask of one graph: a query, and the arrays that it refers to.
class Question {
 public:
  /// How its answers are shown.
  enum class Kind : std::uint8_t { trees, routes, matrix, pairs, loads };

  /// Reads the files that the arguments name.
  Question(const SolveArguments& arguments, const VertexIds& ids,
           const std::optional<std::filesystem::path>& node_file = std::nullopt);
  /// The same, with the columns that were kept of the graph's own file.
  Question(const SolveArguments& arguments, const GraphFile& graph, const VertexIds& ids);
  Question(const Question&) = delete;
  Question& operator=(const Question&) = delete;

  [[nodiscard]] bool is_nearest() const { return query.pairing == Pairing::nearest; }

  Kind kind = Kind::trees;
  Query query;
  std::vector<std::string> sum_names;
  std::vector<Vertex> no_through;
  std::vector<Place> places;
  /// From reading the files.
  std::vector<std::string> notices;

 private:
  class Files;

  void read_ends(const SolveArguments& arguments, Files& files, const VertexIds& ids);
  void describe(const SolveArguments& arguments);

  std::vector<Vertex> sources_;
  std::vector<Vertex> targets_;
  std::vector<std::vector<double>> columns_;
  std::vector<double> vertex_values_;
  std::vector<double> demand_;
};

/// For integer distances, 2.5 cuts off where 2 does.
template <Weight W>
[[nodiscard]] std::optional<Distance<W>> parse_cutoff(const std::optional<std::string>& text);

}  // namespace gpusssp::cli
