#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/planning_files.hpp>
#include <gpusssp/results.hpp>

#include "cli/arguments/arguments.hpp"

namespace gpusssp::cli {

/// A file's graph, with what the other files add to it: coordinates, turns and places.
class Network {
 public:
  explicit Network(AnyGraph read) : graph(std::move(read)) {}

  /// Throws InputError if the graph has coordinates of its own.
  void locate(std::vector<Place> coordinates);
  /// What a query calls the place. It is the same for a place that comes again.
  Vertex add(const NamedPlace& place);
  /// Gives the graph all that, and lands the places.
  void complete(const SolveArguments& arguments, std::vector<std::string>& notices);

  /// Empty if there are none.
  [[nodiscard]] std::span<const Place> coordinates() const;
  [[nodiscard]] bool has_bends() const;
  [[nodiscard]] bool has_turns() const;
  void write_landings(const std::string& path, const ResultLayout& layout) const;

  AnyGraph graph;
  std::vector<Place> given_coordinates;
  std::vector<VertexTurn> turns;
  std::vector<std::string> place_ids;
  std::vector<Landing> landings;
  double snap_ms = 0;

 private:
  [[nodiscard]] const Geometry* geometry() const;
  void check_use(const SolveArguments& arguments) const;

  std::vector<Place> places_;
  std::map<std::tuple<std::string, double, double>, Vertex> numbers_;
};

}  // namespace gpusssp::cli
