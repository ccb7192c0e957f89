#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <gpusssp/planning_files.hpp>
#include <gpusssp/read.hpp>
#include <gpusssp/solver.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "cli/arguments/arguments.hpp"
#include "cli/solve/network.hpp"

namespace gpusssp::cli {

/// What the arguments ask of one graph: their query, with the arrays that it refers to.
class Question {
 public:
  /// Reads the files that the arguments name. It refers to the graph's file, if there is one.
  Question(const SolveArguments& parsed, VertexIds graph_ids, const GraphFile* graph = nullptr);
  Question(const Question&) = delete;
  Question& operator=(const Question&) = delete;

  template <Weight W>
  [[nodiscard]] SolveOptions<W> options(const std::stop_token& stop) const {
    const bool has_targets = !query.targets.empty();
    // A long double holds every 64-bit integer, and for those 2.5 cuts off where 2 does.
    const auto limit = cutoff<std::conditional_t<std::is_integral_v<W>, long double, W>>();
    return {.distances = has_targets || lists_vertices(),
            .predecessors = arguments.predecessors || (arguments.verify && query.arcs),
            .cutoff = limit < unreached<W> ? static_cast<Distance<W>>(limit) : unreached<W>,
            .delta = arguments.delta,
            .stop = stop};
  }

  /// Its result is the arcs' loads, and not its answer.
  [[nodiscard]] bool wants_loads() const { return !query.demand.empty(); }

  [[nodiscard]] bool has_turns_or_places() const {
    return network && (network->has_turns() || !query.places.empty());
  }
  /// The parts of its answers that --verify cannot check, by their names in the JSON.
  [[nodiscard]] std::vector<std::string> unchecked() const;

  /// That of the arguments, with the coordinates and the places.
  [[nodiscard]] ResultLayout layout() const;

  const SolveArguments& arguments;
  VertexIds ids;
  /// That of the arguments, and what --verify, the report or a map need beside it.
  Query query;
  std::vector<Vertex> no_through;
  /// For --betweenness, and for each class of --equilibrium.
  std::vector<double> source_weights;
  std::vector<double> target_weights;
  std::vector<std::vector<Trip>> trips;
  /// Null if no one process holds the graph.
  std::unique_ptr<Network> network;
  /// From reading the files.
  std::vector<std::string> notices;

 private:
  class Files;

  void read_network(Files& files, const GraphFile& graph);
  void read_ends(Files& files);
  void read_study(Files& files);
  template <const std::string_view& Columns>
  [[nodiscard]] std::vector<Vertex> read_list(Files& files, const std::string& path,
                                              const std::optional<std::string>& column);
  void widen();
  [[nodiscard]] bool lists_vertices() const;
  /// Infinity if there is none.
  template <class Real>
  [[nodiscard]] Real cutoff() const;

  std::vector<Vertex> sources_;
  std::vector<Vertex> targets_;
  std::vector<double> vertex_values_;
  std::vector<double> radii_;
  std::vector<double> demand_;
};

}  // namespace gpusssp::cli
