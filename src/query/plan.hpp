#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <gpusssp/query.hpp>

#include "graph/network.hpp"
#include "query/request.hpp"

namespace gpusssp::detail {

template <Weight W>
struct Output;

/// The columns that a search gives by itself.
struct TreeColumns {
  bool distances = false;
  bool predecessors = false;
  bool nearest_sources = false;

  [[nodiscard]] bool any() const { return distances || predecessors || nearest_sources; }
};

/// How a checked query is answered: by which searches, and through which outputs. It refers to the
/// query and to itself, and so stays where it was made.
template <Weight W>
struct Plan {
  Plan(const Query& asked, const NetworkOutline& outline) : query(asked), network(outline) {}
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Query& query;
  const NetworkOutline& network;

  /// All or none of them have targets.
  std::vector<Search> searches;
  /// What they have to find.
  Request<W> request;
  TreeColumns gives;
  std::vector<const Output<W>*> outputs;

  /// The searches cannot give all that is asked, so the outputs' passes read their trees.
  bool reads_trees = false;
  /// Those trees have the arc into each vertex.
  bool reads_arcs = false;
  /// Some pass reads the rows of the answers, and not only whole trees.
  bool reads_rows = false;
  /// The searches' answers are joined into one.
  bool has_one_answer = false;

  /// Searches that do not come in the query's order take their vertices from here.
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  /// For each of those targets, its place in the query.
  std::vector<std::size_t> places;

  /// As `fixed_point_scale` gives it for the demand.
  double demand_scale = 1;

  /// Where the vertices are states: for each, the first of those at the same vertex.
  std::span<const Vertex> first_states;

  [[nodiscard]] bool has_targets() const {
    return query.pairing == Pairing::pairs || !query.targets.empty();
  }
  /// Of a row, counted through all searches, among the query's.
  [[nodiscard]] std::size_t place_of(std::size_t row) const {
    return places.empty() ? row : places[row];
  }

  void search_from_each(std::span<const Vertex> starts) {
    searches.clear();
    searches.reserve(starts.size());
    for (const Vertex& source : starts) {
      searches.push_back({{&source, 1}, query.targets});
    }
  }

  /// Throws InputError if the solver has not kept its arcs.
  void read_arcs() {
    static_cast<void>(network.kept_order());
    reads_trees = reads_arcs = reads_rows = request.predecessors = true;
  }
};

}  // namespace gpusssp::detail
