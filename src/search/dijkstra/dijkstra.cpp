#include "search/dijkstra/dijkstra.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/range/iterator_range_core.hpp>

#include <gpusssp/error.hpp>

#include "query/arithmetic.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"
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

// Boost's constructors take a list of arcs, which takes as long to make as a search to run. So
// these two fill its arrays.

template <Weight W>
void copy_rows(const CsrArrays<W>& arcs, BoostGraph<W>& graph) {
  auto& rows = graph.m_forward;
  rows.m_rowstart.assign(arcs.offsets.begin(), arcs.offsets.end());
  rows.m_column.assign(arcs.heads.begin(), arcs.heads.end());
  rows.m_edge_properties.resize(arcs.weights.size());
  std::ranges::transform(arcs.weights, rows.m_edge_properties.begin(),
                         [](W weight) { return ArcProperties<W>{weight}; });
}

template <Weight W>
void sort_open_arcs(const CsrArrays<W>& arcs, bool reverse, std::span<const std::uint8_t> closures,
                    BoostGraph<W>& graph) {
  const auto for_each_open = [&](const auto& visit) {
    for (Vertex tail = 0; tail < arcs.vertex_count(); ++tail) {
      for (ArcIndex arc = arcs.offsets[tail]; arc < arcs.offsets[tail + 1]; ++arc) {
        if (closures.empty() || closures[arc] == 0) {
          const Vertex head = arcs.heads[arc];
          visit(reverse ? head : tail, reverse ? tail : head, arcs.weights[arc]);
        }
      }
    }
  };
  auto& rows = graph.m_forward;
  // A row's start lies one place on, until filling the row has moved it to the next one's.
  std::vector<ArcIndex>& starts = rows.m_rowstart;
  starts.assign(arcs.offsets.size(), 0);
  for_each_open([&](Vertex from, Vertex /*to*/, W /*weight*/) { ++starts[from + 1]; });
  ArcIndex count = 0;
  for (ArcIndex& start : starts) {
    count += std::exchange(start, count);
  }
  rows.m_column.resize(count);
  rows.m_edge_properties.resize(count);
  for_each_open([&](Vertex from, Vertex to, W weight) {
    const ArcIndex slot = starts[from + 1]++;
    rows.m_column[slot] = to;
    rows.m_edge_properties[slot] = {weight};
  });
}

}  // namespace

template <Weight W>
struct BoostNetwork<W>::Csr {
  BoostGraph<W> graph;
};

template <Weight W>
BoostNetwork<W>::BoostNetwork(const CsrArrays<W>& arcs, bool reverse, std::span<const Vertex> zones,
                              std::span<const std::uint8_t> closures)
    : vertex_count_(arcs.vertex_count()), is_zone_(zones.empty() ? 0 : vertex_count_) {
  const std::size_t arc_count = arcs.heads.size();
  // Both graphs, and a search's arrays.
  require_host_memory(
      (56.0 * vertex_count_) + (static_cast<double>(arc_count) * 2 * (sizeof(Vertex) + sizeof(W))),
      "solving this graph on the CPU");
  const auto csr = std::make_shared<Csr>();
  if (reverse || !closures.empty()) {
    sort_open_arcs(arcs, reverse, closures, csr->graph);
  } else {
    copy_rows(arcs, csr->graph);
  }
  csr_ = csr;
  for (const Vertex zone : zones) {
    is_zone_[zone] = true;
  }
}

template <Weight W>
void BoostNetwork<W>::for_each_arc(Vertex tail, const std::function<void(Vertex, W)>& visit) const {
  const BoostGraph<W>& graph = csr_->graph;
  for (const auto arc : boost::make_iterator_range(out_edges(tail, graph))) {
    visit(target(arc, graph), graph[arc].weight);
  }
}

template <Weight W>
class Dijkstra<W>::State {
 public:
  explicit State(Vertex vertex_count)
      : tree_{std::vector(vertex_count, unreached<W>), std::vector(vertex_count, no_vertex)},
        places_in_heap_(vertex_count),
        colors_(vertex_count) {
    discovered_.reserve(vertex_count);
    tree_.settled.reserve(vertex_count);
  }

  const SettledTree<W>& run(const BoostNetwork<W>& network, const Search& search,
                            const Request<W>& request, std::span<const Distance<W>> known) {
    const BoostGraph<W>& graph = network.csr().graph;
    forget_last_search();
    network_ = &network;
    breaks_ties_ = request.wants_tree();
    flat_distance_.reset();
    stop_ = request.stop;
    cutoff_ = request.cutoff.value_or(unreached<W>);
    targets_ = distinct(search.targets);
    targets_left_ = targets_.size();
    const std::vector<Vertex> sources = start(search, request);
    try {
      if (known.empty() && !network.has_zones()) {
        visit(graph, graph, sources);
      } else {
        visit(boost::make_filtered_graph(graph, Follows{&network, &tree_, known}), graph, sources);
      }
    } catch (const Finished&) {
      for (const Vertex vertex : discovered_) {
        if (tree_.distances[vertex] > cutoff_) {
          forget(vertex);
        }
      }
    }
    if (flat_distance_) {
      relink_plateaus();
    }
    return tree_;
  }

 private:
  /// An exception is Boost's only way to end a search early.
  struct Finished {};

  struct Visitor : boost::default_dijkstra_visitor {
    State* owner;

    void discover_vertex(Vertex vertex, const auto& /*graph*/) const {
      owner->discovered_.push_back(vertex);
    }
    void examine_vertex(Vertex vertex, const auto& /*graph*/) const { owner->settle(vertex); }
    void edge_not_relaxed(const auto& arc, const auto& graph) const {
      if (owner->breaks_ties_) {
        owner->break_tie(source(arc, graph), target(arc, graph), graph[arc].weight);
      }
    }
  };

  struct Follows {
    const BoostNetwork<W>* network = nullptr;
    const SettledTree<W>* tree = nullptr;
    std::span<const Distance<W>> known{};

    bool operator()(const auto& arc) const {
      const BoostGraph<W>& graph = network->csr().graph;
      const Vertex tail = source(arc, graph);
      const bool passes_a_zone = network->is_zone(tail) && tree->predecessors[tail] != no_vertex;
      return !passes_a_zone &&
             (known.empty() ||
              extend<W>(tree->distances[tail], graph[arc].weight) < known[target(arc, graph)]);
    }
  };

  static std::vector<Vertex> distinct(std::span<const Vertex> vertices) {
    std::vector<Vertex> sorted(vertices.begin(), vertices.end());
    std::ranges::sort(sorted);
    sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
    return sorted;
  }

  /// Gives estimates to the vertices that the search starts from, and returns them.
  std::vector<Vertex> start(const Search& search, const Request<W>& request) {
    std::vector<Vertex> sources;
    const auto offer = [&](Vertex vertex, Distance<W> distance) {
      if (distance <= cutoff_ && distance < tree_.distances[vertex]) {
        tree_.distances[vertex] = distance;
        sources.push_back(vertex);
      }
    };
    for (std::size_t index = 0; index < search.sources.size(); ++index) {
      offer(search.sources[index],
            request.starting_costs.empty() ? 0 : request.starting_costs[index]);
    }
    return distinct(sources);
  }

  /// The body of `dijkstra_shortest_paths_no_init`, which would fill a new heap index each time.
  [[gnu::flatten]] void visit(const auto& walked, const BoostGraph<W>& graph,
                              std::span<const Vertex> sources) {
    using Less = std::less<Distance<W>>;
    const auto by_vertex = [&](auto& array) {
      return boost::make_iterator_property_map(array.data(), get(boost::vertex_index, graph));
    };
    const auto distances = by_vertex(tree_.distances);
    const auto places = by_vertex(places_in_heap_);
    boost::d_ary_heap_indirect<Vertex, 4, std::decay_t<decltype(places)>,
                               std::decay_t<decltype(distances)>, Less>
        heap(distances, places);
    const boost::detail::dijkstra_bfs_visitor relaxing(
        Visitor{{}, this}, heap, get(&ArcProperties<W>::weight, graph),
        by_vertex(tree_.predecessors), distances,
        [](Distance<W> distance, Distance<W> weight) { return extend<W>(distance, weight); },
        Less(), Distance<W>{0});
    boost::breadth_first_visit(walked, sources.begin(), sources.end(), heap, relaxing, colors_);
  }

  void settle(Vertex vertex) {
    if (stop_.stop_requested()) {
      throw Interrupted();
    }
    const Distance<W> distance = tree_.distances[vertex];
    if (distance > cutoff_) {
      throw Finished();
    }
    const bool is_target = std::ranges::binary_search(targets_, vertex);
    if (distance != unreached<W>) {
      tree_.settled.push_back(vertex);
    } else if (is_target || targets_.empty()) {
      throw InputError(concat("the distance to vertex ", vertex, " is too large for its type"));
    }
    if (breaks_ties_ && distance != unreached<W> && is_flat_linked(vertex)) {
      flat_distance_ = distance;
    }
    if (is_target && --targets_left_ == 0) {
      if (flat_distance_ != distance) {
        throw Finished();
      }
      cutoff_ = distance;  // The rest of its plateau may have a better claim to it.
    }
  }

  // Ties go as in all trees (docs/engine.md). The closest tail has come first anyway.

  /// A zone comes after all other vertices, as its twin does on a GPU.
  [[nodiscard]] std::pair<bool, Vertex> rank_of(Vertex vertex) const {
    return {network_->is_zone(vertex), vertex};
  }

  void break_tie(Vertex tail, Vertex head, W weight) {
    const std::vector<Distance<W>>& distances = tree_.distances;
    if (extend<W>(distances[tail], weight) != distances[head]) {
      return;
    }
    if (Vertex& held = tree_.predecessors[head];
        held != no_vertex && distances[tail] < distances[head] &&
        distances[held] == distances[tail] && rank_of(tail) < rank_of(held)) {
      held = tail;
    }
  }

  [[nodiscard]] bool is_flat_linked(Vertex vertex) const {
    const Vertex predecessor = tree_.predecessors[vertex];
    return predecessor != no_vertex && tree_.distances[predecessor] == tree_.distances[vertex];
  }

  /// A plateau is all the vertices at one distance.
  void relink_plateaus() {
    for (auto first = tree_.settled.begin(); first != tree_.settled.end();) {
      const auto last = std::find_if(first, tree_.settled.end(), [&](Vertex vertex) {
        return tree_.distances[vertex] != tree_.distances[*first];
      });
      relink({first, last});
      first = last;
    }
  }

  /// Breadth first from those that a closer vertex leads to. The plateau is its own queue, and a
  /// vertex that waits for a link its own predecessor.
  void relink(std::span<Vertex> plateau) {
    const auto waiting =
        std::ranges::partition(plateau, [&](Vertex vertex) { return !is_flat_linked(vertex); });
    for (const Vertex vertex : waiting) {
      tree_.predecessors[vertex] = vertex;
    }
    const Distance<W> distance = tree_.distances[plateau.front()];
    const BoostGraph<W>& graph = network_->csr().graph;
    for (auto level = plateau.begin(), end = waiting.begin(); end != plateau.end();) {
      const std::span tails(std::exchange(level, end), end);
      std::ranges::sort(tails, {}, [&](Vertex vertex) { return rank_of(vertex); });
      for (const Vertex tail : tails) {
        if (network_->is_zone(tail) && tree_.predecessors[tail] != no_vertex) {
          continue;
        }
        for (const auto arc : boost::make_iterator_range(out_edges(tail, graph))) {
          if (const Vertex head = target(arc, graph);
              tree_.predecessors[head] == head &&
              extend<W>(distance, graph[arc].weight) == distance) {
            tree_.predecessors[head] = tail;
            *end++ = head;
          }
        }
      }
    }
  }

  void forget(Vertex vertex) {
    tree_.distances[vertex] = unreached<W>;
    tree_.predecessors[vertex] = no_vertex;
    put(colors_, vertex, boost::two_bit_white);
  }

  void forget_last_search() {
    // Going through memory in order is the faster way for all but a small part of it.
    if (discovered_.size() > tree_.distances.size() / 8) {
      std::ranges::fill(tree_.distances, unreached<W>);
      std::ranges::fill(tree_.predecessors, no_vertex);
      colors_ = boost::two_bit_color_map<>(tree_.distances.size());
    } else {
      std::ranges::for_each(discovered_, [&](Vertex vertex) { forget(vertex); });
    }
    discovered_.clear();
    tree_.settled.clear();
  }

  SettledTree<W> tree_;
  std::vector<Vertex> places_in_heap_;
  boost::two_bit_color_map<> colors_;
  std::vector<Vertex> discovered_;

  const BoostNetwork<W>* network_ = nullptr;
  bool breaks_ties_ = false;
  /// The last at which a vertex's predecessor was no closer than itself.
  std::optional<Distance<W>> flat_distance_;
  std::stop_token stop_;
  Distance<W> cutoff_ = 0;
  std::vector<Vertex> targets_;
  std::size_t targets_left_ = 0;
};

template <Weight W>
Dijkstra<W>::Dijkstra(Vertex vertex_count) : state_(std::make_unique<State>(vertex_count)) {}

template <Weight W>
Dijkstra<W>::Dijkstra(Dijkstra&& other) noexcept = default;

template <Weight W>
Dijkstra<W>& Dijkstra<W>::operator=(Dijkstra&& other) noexcept = default;

template <Weight W>
Dijkstra<W>::~Dijkstra() = default;

template <Weight W>
const SettledTree<W>& Dijkstra<W>::run(const BoostNetwork<W>& network, const Search& search,
                                       const Request<W>& request,
                                       std::span<const Distance<W>> known) {
  return state_->run(network, search, request, known);
}

#define GPUSSSP_INSTANTIATE(W)    \
  template class BoostNetwork<W>; \
  template class Dijkstra<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::cpu
