// The reference backend. It shares no search code with the GPU, which is what makes a comparison
// of the two worth having.

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>

#include <gpusssp/error.hpp>

#include "cpu/arithmetic.hpp"
#include "cpu/backend.hpp"
#include "graph/build.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::cpu {
namespace {

template <Weight W>
struct ArcProperties {
  W weight;
};

template <Weight W>
using BoostGraph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, ArcProperties<W>,
                                       boost::no_property, Vertex, ArcIndex>;

template <Weight W>
BoostGraph<W> to_boost(const Graph<W>& graph, bool reverse) {
  // Both graphs, and a search's arrays.
  require_host_memory((48.0 * graph.vertex_count()) +
                          (static_cast<double>(graph.arc_count()) * (12 + (2 * sizeof(W)))),
                      "solving this graph on the CPU");
  std::vector<Vertex> tails;
  std::vector<Vertex> heads(graph.heads().begin(), graph.heads().end());
  std::vector<ArcProperties<W>> properties;
  tails.reserve(graph.arc_count());
  properties.reserve(graph.arc_count());
  for_each_arc(graph, [&](const Arc<W>& arc) {
    tails.push_back(arc.tail);
    properties.push_back({arc.weight});
  });
  if (reverse) {
    tails.swap(heads);
  }
  return {boost::construct_inplace_from_sources_and_targets, tails, heads, properties,
          graph.vertex_count()};
}

std::vector<Vertex> distinct(std::span<const Vertex> vertices) {
  std::vector<Vertex> sorted(vertices.begin(), vertices.end());
  std::ranges::sort(sorted);
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  return sorted;
}

/// One search, from its start to its outcome.
template <Weight W>
class Dijkstra {
 public:
  Dijkstra(const BoostGraph<W>& graph, const Search& search, const Request<W>& request)
      : graph_(graph),
        search_(search),
        request_(request),
        cutoff_(request.cutoff.value_or(unreached<W>)),
        targets_(distinct(search.targets)),
        targets_left_(targets_.size()),
        distances_(num_vertices(graph), unreached<W>),
        predecessors_(num_vertices(graph), no_vertex),
        nearest_sources_(request.nearest_sources ? num_vertices(graph) : 0, no_vertex) {}

  Outcome<W> run() && {
    const std::vector<Vertex> sources = distinct(search_.sources);
    for (const Vertex source : sources) {
      distances_[source] = 0;
    }
    const auto index = get(boost::vertex_index, graph_);
    try {
      boost::dijkstra_shortest_paths_no_init(
          graph_, sources.begin(), sources.end(),
          boost::make_iterator_property_map(predecessors_.data(), index),
          boost::make_iterator_property_map(distances_.data(), index),
          get(&ArcProperties<W>::weight, graph_), index, std::less<Distance<W>>(),
          [](Distance<W> distance, Distance<W> weight) { return extend<W>(distance, weight); },
          Distance<W>{0}, Visitor{{}, this});
    } catch (const Finished&) {
      forget_beyond_cutoff();
    }
    return targets_.empty() ? whole_tree() : answers_for_targets();
  }

 private:
  /// An exception is Boost's only way to end a search early.
  struct Finished {};

  struct Visitor : boost::default_dijkstra_visitor {
    Dijkstra* owner;

    void examine_vertex(Vertex vertex, const BoostGraph<W>& /*graph*/) const {
      owner->settle(vertex);
    }
  };

  void settle(Vertex vertex) {
    if (request_.stop.stop_requested()) {
      throw Interrupted();
    }
    const Distance<W> distance = distances_[vertex];
    if (distance > cutoff_) {
      throw Finished();
    }
    const bool is_target = std::ranges::binary_search(targets_, vertex);
    if (distance == unreached<W> && (is_target || targets_.empty())) {
      throw InputError(concat("the distance to vertex ", vertex, " is too large for its type"));
    }
    add_reached(summary_, distance);
    if (!nearest_sources_.empty()) {
      const Vertex predecessor = predecessors_[vertex];
      nearest_sources_[vertex] = predecessor == no_vertex ? vertex : nearest_sources_[predecessor];
    }
    if (is_target && --targets_left_ == 0) {
      throw Finished();
    }
  }

  void forget_beyond_cutoff() {
    if (!request_.cutoff) {
      return;
    }
    for (std::size_t vertex = 0; vertex < distances_.size(); ++vertex) {
      if (distances_[vertex] > cutoff_) {
        distances_[vertex] = unreached<W>;
        predecessors_[vertex] = no_vertex;
      }
    }
  }

  Outcome<W> whole_tree() {
    Outcome<W> outcome;
    outcome.tree.summary = summary_;
    outcome.tree.nearest_sources = std::move(nearest_sources_);
    if (request_.distances) {
      outcome.tree.distances = std::move(distances_);
    }
    if (request_.predecessors) {
      outcome.tree.predecessors = std::move(predecessors_);
    }
    return outcome;
  }

  [[nodiscard]] Outcome<W> answers_for_targets() const {
    Outcome<W> outcome;
    for (const Vertex target : search_.targets) {
      outcome.target_distances.push_back(distances_[target]);
    }
    if (request_.path && outcome.target_distances.front() != unreached<W>) {
      for (Vertex step = targets_.front(); step != no_vertex; step = predecessors_[step]) {
        outcome.path.push_back(step);
      }
      std::ranges::reverse(outcome.path);
    }
    return outcome;
  }

  const BoostGraph<W>& graph_;
  const Search& search_;
  const Request<W>& request_;
  Distance<W> cutoff_;
  std::vector<Vertex> targets_;
  std::size_t targets_left_;
  std::vector<Distance<W>> distances_;
  std::vector<Vertex> predecessors_;
  std::vector<Vertex> nearest_sources_;
  Summary<W> summary_;
};

/// Moves a tree's array to its row of the caller's, if the caller has one.
template <class T>
void deliver(std::vector<T>& array, T* rows, std::size_t row) {
  if (rows != nullptr) {
    std::ranges::copy(array, rows + (row * array.size()));
    array = std::vector<T>();
  }
}

template <Weight W>
class BoostEngine final : public Engine<W> {
 public:
  BoostEngine(const Graph<W>& graph, bool reverse) : graph_(to_boost(graph, reverse)) {}

  void run(std::span<const Search> searches, const Request<W>& request,
           const OutcomeSink<W>& sink) override {
    for (std::size_t row = 0; row < searches.size(); ++row) {
      const Stopwatch stopwatch;
      Outcome<W> outcome = Dijkstra<W>(graph_, searches[row], request).run();
      deliver(outcome.tree.distances, request.destination.distances, row);
      deliver(outcome.tree.predecessors, request.destination.predecessors, row);
      deliver(outcome.tree.nearest_sources, request.destination.nearest_sources, row);
      outcome.tree.statistics.solve_ms = stopwatch.elapsed_ms();
      sink(std::move(outcome));
    }
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override { return 0; }

 private:
  BoostGraph<W> graph_;
};

}  // namespace

template <Weight W>
PreparedEngine<W> make_engine(const Graph<W>& graph, bool reverse) {
  const Stopwatch stopwatch;
  PreparedEngine<W> prepared;
  prepared.engine = std::make_unique<BoostEngine<W>>(graph, reverse);
  prepared.device_name = "Boost.Graph Dijkstra";
  prepared.prepare_ms = stopwatch.elapsed_ms();
  return prepared;
}

#define GPUSSSP_INSTANTIATE(W) template PreparedEngine<W> make_engine(const Graph<W>&, bool);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::cpu
