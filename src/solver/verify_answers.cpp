// Checks on what follows from trees. Once the distances are known to be right, the rest can be
// checked against them and the graph alone.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/verify.hpp>

#include "cpu/arithmetic.hpp"
#include "cpu/certificate.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::concat;
using detail::cpu::Tolerance;
using Finding = std::optional<Difference>;

/// A sum whose order of addition is free.
struct LooseSum {
  double value = 0;
  double magnitude = 0;

  void add(double term) {
    value += term;
    magnitude += std::abs(term);
  }
  [[nodiscard]] bool is_near(double given, double relative = 1e-9) const {
    return std::abs(given - value) <= relative * magnitude;
  }
};

void require(bool holds, const char* needs) {
  if (!holds) {
    throw InputError(concat("checking ", needs));
  }
}

/// The graph's arcs as a search meets them.
template <Weight W>
struct Arcs {
  const Graph<W>& graph;
  bool reverse;
  Tolerance slack;

  [[nodiscard]] bool leads(ArcIndex arc, Vertex from, Vertex to) const {
    const Vertex tail = reverse ? to : from;
    return arc >= graph.offsets()[tail] && arc < graph.offsets()[tail + 1] &&
           graph.heads()[arc] == (reverse ? from : to);
  }

  /// Whether no parallel arc is lighter.
  [[nodiscard]] bool is_lightest(ArcIndex arc, Vertex from, Vertex to) const {
    const Vertex tail = reverse ? to : from;
    for (ArcIndex other = graph.offsets()[tail]; other < graph.offsets()[tail + 1]; ++other) {
      if (graph.heads()[other] == graph.heads()[arc] &&
          graph.weights()[other] < graph.weights()[arc]) {
        return false;
      }
    }
    return true;
  }
};

/// One element for each vertex, from one for each cell.
template <class T>
std::vector<T> spread(const std::vector<T>& cells, const std::vector<Vertex>& vertices,
                      Vertex vertex_count, T absent) {
  if (vertices.empty() || cells.empty()) {
    return cells;
  }
  const std::size_t width = cells.size() / vertices.size();
  std::vector<T> all(width * vertex_count, absent);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    all.at((vertices[index / width] * width) + (index % width)) = cells[index];
  }
  return all;
}

template <Weight W>
Finding check_tree_arcs(const Arcs<W>& arcs, const Tree<W>& tree,
                        std::span<const ArcIndex> entering) {
  for (Vertex vertex = 0; vertex < entering.size(); ++vertex) {
    const Vertex from = tree.predecessors[vertex];
    const ArcIndex arc = entering[vertex];
    const auto is_tight = [&] {
      return arcs.slack.agree(
          detail::cpu::extend<W>(tree.distances[from], arcs.graph.weights()[arc]),
          tree.distances[vertex]);
    };
    if (from == no_vertex ? arc != no_arc : !arcs.leads(arc, from, vertex) || !is_tight()) {
      return Difference{vertex,
                        "its arc is not one that leads to it from its predecessor at its distance"};
    }
  }
  return std::nullopt;
}

template <Weight W>
Finding check_tree_sums(const Tree<W>& tree, std::span<const ArcIndex> entering, const Query& query,
                        std::span<const double> sums) {
  for (std::size_t column = 0; column < query.sums.size(); ++column) {
    std::vector<std::optional<LooseSum>> known(entering.size());
    std::vector<Vertex> waiting;
    for (Vertex vertex = 0; vertex < entering.size(); ++vertex) {
      Vertex above = vertex;
      for (; tree.predecessors[above] != no_vertex && !known[above];
           above = tree.predecessors[above]) {
        waiting.push_back(above);
      }
      LooseSum sum = known[above].value_or(LooseSum());
      for (; !waiting.empty(); waiting.pop_back()) {
        sum.add(query.sums[column][entering[waiting.back()]]);
        known[waiting.back()] = sum;
      }
      const double given = sums[(vertex * query.sums.size()) + column];
      if (tree.reached(vertex) ? !sum.is_near(given) : !std::isinf(given)) {
        return Difference{vertex, concat("its sum ", given, " is not that along its path")};
      }
    }
  }
  return std::nullopt;
}

/// The path's vertices have passed their check.
template <Weight W>
Finding check_path_arcs(const Arcs<W>& arcs, const Query& query, const Answer<W>& answer,
                        std::size_t cell) {
  const std::span path = answer.paths.vertices_of(cell);
  const std::span steps = answer.paths.arcs_of(cell);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (!arcs.leads(steps[step], path[step], path[step + 1]) ||
        !arcs.is_lightest(steps[step], path[step], path[step + 1])) {
      return Difference{query.targets[cell], "its arcs are not the lightest along its path"};
    }
  }
  for (std::size_t column = 0; column < query.sums.size(); ++column) {
    LooseSum sum;
    for (const ArcIndex arc : steps) {
      sum.add(query.sums[column][arc]);
    }
    const double given = answer.sums[(cell * query.sums.size()) + column];
    if (path.empty() ? !std::isinf(given) : !sum.is_near(given)) {
      return Difference{query.targets[cell],
                        concat("its sum ", given, " is not that along its path")};
    }
  }
  return std::nullopt;
}

/// Where a vertex lists `source`, it must be at its true distance, which confirms that cell. Where
/// it does not, the source must be no nearer than the last one listed.
template <Weight W>
Finding check_ranks(const Answer<W>& answer, Vertex source, std::span<const Distance<W>> truth,
                    std::optional<Distance<W>> cutoff, Tolerance slack,
                    std::vector<bool>& is_confirmed) {
  const std::size_t k = answer.distances.size() / truth.size();
  for (Vertex vertex = 0; vertex < truth.size(); ++vertex) {
    const std::span listed = std::span(answer.nearest_sources).subspan(vertex * k, k);
    const auto rank = static_cast<std::size_t>(std::ranges::find(listed, source) - listed.begin());
    const Distance<W> claimed = answer.distances[(vertex * k) + std::min(rank, k - 1)];
    const bool may_be_cut = slack.relative > 0 && cutoff && slack.agree(truth[vertex], *cutoff);
    if (!slack.agree(claimed, truth[vertex]) &&
        (rank < k || (truth[vertex] < claimed && !may_be_cut))) {
      return Difference{vertex,
                        concat("its nearest sources do not go with the distance ", truth[vertex]),
                        source};
    }
    if (rank < k) {
      is_confirmed[(vertex * k) + rank] = true;
    }
  }
  return std::nullopt;
}

/// What a query's demand should come to, from distances that are known to be right.
struct ExpectedFlow {
  /// Per vertex: the served demand that ends there, less that which starts there.
  std::vector<LooseSum> balance;
  std::vector<LooseSum> starting;
  LooseSum cost;
  std::vector<std::size_t> unserved;
};

template <Weight W>
Finding check_flow(const Arcs<W>& arcs, std::span<const Vertex> no_through, ExpectedFlow expected,
                   const Loads& loads) {
  const Graph<W>& graph = arcs.graph;
  double cost = 0;
  for (Vertex tail = 0; tail < graph.vertex_count(); ++tail) {
    for (ArcIndex arc = graph.offsets()[tail]; arc < graph.offsets()[tail + 1]; ++arc) {
      const Vertex from = arcs.reverse ? graph.heads()[arc] : tail;
      const double load = loads.arcs[arc];
      if (!(load >= 0)) {
        return Difference{tail, concat("an arc from it has the load ", load)};
      }
      expected.balance[from].add(load);
      expected.balance[arcs.reverse ? tail : graph.heads()[arc]].add(-load);
      expected.starting[from].add(-load);
      cost += load * static_cast<double>(graph.weights()[arc]);
    }
  }
  for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    if (!expected.balance[vertex].is_near(0)) {
      return Difference{vertex,
                        concat("flow is not conserved, by ", expected.balance[vertex].value)};
    }
  }
  for (const Vertex vertex : no_through) {
    if (!expected.starting[vertex].is_near(0)) {
      return Difference{vertex, "no path may pass it, but flow does"};
    }
  }
  // A distance in `float` was rounded at each arc of its path.
  if (!expected.cost.is_near(cost, std::is_same_v<W, float> ? 1e-4 : 1e-8)) {
    return Difference{no_vertex, concat("the loads cost ", cost, ", but shortest paths cost ",
                                        expected.cost.value)};
  }
  if (loads.unserved != expected.unserved) {
    return Difference{no_vertex, "the unserved demand is not that which has no path"};
  }
  return std::nullopt;
}

}  // namespace

template <Weight W>
Finding Verifier<W>::check_answer(const Query& query, const Answer<W>& answer,
                                  const SolveOptions<W>& options) {
  require(!answer.distances.empty() || (query.pairing == Pairing::pairs && query.targets.empty()),
          "an answer needs its distances");
  require(query.sums.empty() || query.arcs, "sums needs the arcs too");
  if (query.k_nearest != 0) {
    return check_k_nearest(query, answer, options);
  }
  if (query.pairing == Pairing::pairs || !query.targets.empty()) {
    return check_targets(query, answer, options);
  }
  const Vertex count = graph_.vertex_count();
  const auto all = [&]<class T>(const std::vector<T>& cells, T absent) {
    return spread(cells, answer.vertices, count, absent);
  };
  const Tree<W> tree{answer.sources,
                     all(answer.distances, unreached<W>),
                     all(answer.predecessors, no_vertex),
                     all(answer.nearest_sources, no_vertex),
                     answer.summary,
                     {}};
  Finding finding = check_tree(tree, options);
  if (!finding && query.arcs) {
    require(!tree.predecessors.empty(), "a tree's arcs needs its predecessors");
    const std::vector entering = all(answer.arcs, no_arc);
    const Arcs<W> arcs{given_graph_, reverse_,
                       true_reference_ ? Tolerance::between_rounded_reals<W>() : Tolerance()};
    finding = check_tree_arcs(arcs, tree, entering);
    finding = finding ? finding
                      : check_tree_sums(tree, entering, query, all(answer.sums, unreached<double>));
  }
  LooseSum total;
  for (Vertex vertex = 0; vertex < query.vertex_values.size(); ++vertex) {
    total.add(tree.reached(vertex) ? query.vertex_values[vertex] : 0);
  }
  if (!finding && !total.is_near(answer.total)) {
    finding = {no_vertex, concat("the total is ", answer.total, ", but the vertices reached give ",
                                 total.value)};
  }
  return finding;
}

template <Weight W>
Finding Verifier<W>::check_targets(const Query& query, const Answer<W>& answer,
                                   const SolveOptions<W>& options) {
  const auto sources_of = [&](std::size_t cell) -> std::span<const Vertex> {
    if (query.pairing == Pairing::pairs) {
      return query.sources.subspan(cell, 1);
    }
    const bool names_one =
        !answer.nearest_sources.empty() && answer.nearest_sources[cell] != no_vertex;
    return names_one ? std::span(answer.nearest_sources).subspan(cell, 1)
                     : std::span<const Vertex>(answer.sources);
  };
  Finding finding = query.pairing == Pairing::pairs
                        ? std::nullopt
                        : check_distances(answer.sources, query.targets, answer.distances, options);
  // A pair's source, or a target's nearest, must attain the distance by itself.
  std::map<Vertex, std::pair<std::vector<Vertex>, std::vector<Distance<W>>>> rows;
  for (std::size_t cell = 0; cell < query.targets.size() && !finding; ++cell) {
    const std::span sources = sources_of(cell);
    if (sources.data() != answer.sources.data()) {
      rows[sources.front()].first.push_back(query.targets[cell]);
      rows[sources.front()].second.push_back(answer.distances[cell]);
    }
    if (query.paths) {
      finding = check_path(sources, query.targets[cell], answer.distances[cell],
                           answer.paths.vertices_of(cell));
    }
    if (!finding && query.arcs) {
      finding = check_path_arcs<W>({given_graph_, reverse_, {}}, query, answer, cell);
    }
  }
  for (auto row = rows.begin(); row != rows.end() && !finding; ++row) {
    const Vertex source = row->first;
    if (query.pairing != Pairing::pairs && std::ranges::count(answer.sources, source) == 0) {
      return Difference{row->second.first.front(), "its nearest source is no source"};
    }
    finding = check_distances({&source, 1}, row->second.first, row->second.second, options);
    if (finding) {
      finding->source = source;
    }
  }
  return finding;
}

template <Weight W>
Finding Verifier<W>::check_k_nearest(const Query& query, const Answer<W>& answer,
                                     const SolveOptions<W>& options) {
  const std::size_t k = query.k_nearest;
  std::vector<Vertex> sources = answer.sources;
  std::ranges::sort(sources);
  sources.erase(std::ranges::unique(sources).begin(), sources.end());
  std::vector<bool> is_confirmed(answer.distances.size());
  const Tolerance slack = true_reference_ ? Tolerance::between_rounded_reals<W>() : Tolerance();
  for (const Vertex& source : sources) {
    const auto check = [&](bool rounded_once) {
      return check_ranks<W>(answer, source, true_distances({&source, 1}, rounded_once, options),
                            options.cutoff, slack, is_confirmed);
    };
    if (Finding finding = check(false); finding && (!true_reference_ || check(true))) {
      return finding;
    }
  }
  for (std::size_t cell = 0; cell < is_confirmed.size(); ++cell) {
    if (is_confirmed[cell] != (answer.distances[cell] != unreached<W>) ||
        (cell % k != 0 && answer.distances[cell] < answer.distances[cell - 1])) {
      return Difference{static_cast<Vertex>(cell / k),
                        "its nearest sources are not distinct sources, in order"};
    }
  }
  return std::nullopt;
}

template <Weight W>
Finding Verifier<W>::check_loads(const Query& query, const Answer<W>& answer, const Loads& loads,
                                 const SolveOptions<W>& options) {
  require(query.pairing == Pairing::pairs && query.demand.size() == query.targets.size() &&
              loads.arcs.size() == given_graph_.arc_count(),
          "loads needs pairs with their demand, and a load for each arc");
  if (Finding finding = check_answer(query, answer, options)) {
    return finding;
  }
  const std::vector<LooseSum> zeros(graph_.vertex_count());
  ExpectedFlow expected{zeros, zeros, {}, {}};
  for (std::size_t pair = 0; pair < query.demand.size(); ++pair) {
    const double amount = query.demand[pair];
    if (answer.distances[pair] == unreached<W>) {
      expected.unserved.insert(expected.unserved.end(), amount > 0 ? 1 : 0, pair);
    } else if (query.sources[pair] != query.targets[pair]) {
      expected.balance[query.targets[pair]].add(amount);
      expected.balance[query.sources[pair]].add(-amount);
      expected.starting[query.sources[pair]].add(amount);
      expected.cost.add(amount * static_cast<double>(answer.distances[pair]));
    }
  }
  return check_flow<W>({given_graph_, reverse_, {}}, no_through_, std::move(expected), loads);
}

#define GPUSSSP_INSTANTIATE(W)                                                            \
  template Finding Verifier<W>::check_answer(const Query&, const Answer<W>&,              \
                                             const SolveOptions<W>&);                     \
  template Finding Verifier<W>::check_loads(const Query&, const Answer<W>&, const Loads&, \
                                            const SolveOptions<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
