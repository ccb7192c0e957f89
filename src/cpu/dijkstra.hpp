#pragma once

// The reference search. It shares no code with the GPU's, which is what makes a comparison of the
// two worth having.

#include <algorithm>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/filtered_graph.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/graph.hpp>

#include "cpu/arithmetic.hpp"
#include "engine/engine.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
struct ArcProperties {
  W weight;
};

template <Weight W>
using BoostGraph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, ArcProperties<W>,
                                       boost::no_property, Vertex, ArcIndex>;

/// One search at a time. Its arrays last from one to the next, and only what a search touched is
/// reset, so that a small search in a large graph costs little.
template <Weight W>
class Dijkstra {
 public:
  explicit Dijkstra(Vertex vertex_count)
      : distances_(vertex_count, unreached<W>),
        predecessors_(vertex_count, no_vertex),
        places_in_heap_(vertex_count),
        colors_(vertex_count) {}

  /// With a `known` label for each vertex, it takes only the arcs that improve on those.
  void run(const BoostGraph<W>& graph, const Search& search, const Request<W>& request,
           std::span<const Distance<W>> known = {}) {
    forget_last_search();
    stop_ = request.stop;
    cutoff_ = request.cutoff.value_or(unreached<W>);
    targets_ = distinct(search.targets);
    targets_left_ = targets_.size();
    const std::vector<Vertex> sources = start(search, request);
    try {
      if (known.empty()) {
        visit(graph, graph, sources);
      } else {
        visit(boost::make_filtered_graph(graph, Improves{&graph, distances_.data(), known.data()}),
              graph, sources);
      }
    } catch (const Finished&) {
      for (const Vertex vertex : discovered_) {
        if (distances_[vertex] > cutoff_) {
          forget(vertex);
        }
      }
    }
  }

  /// Per vertex. After a search with targets, they are final for the targets and `settled()` alone.
  [[nodiscard]] const std::vector<Distance<W>>& distances() const { return distances_; }
  [[nodiscard]] const std::vector<Vertex>& predecessors() const { return predecessors_; }
  /// Each vertex comes after its predecessor.
  [[nodiscard]] std::span<const Vertex> settled() const { return settled_; }

 private:
  /// An exception is Boost's only way to end a search early.
  struct Finished {};

  struct Visitor : boost::default_dijkstra_visitor {
    Dijkstra* owner;

    void discover_vertex(Vertex vertex, const auto& /*graph*/) const {
      owner->discovered_.push_back(vertex);
    }
    void examine_vertex(Vertex vertex, const auto& /*graph*/) const { owner->settle(vertex); }
  };

  struct Improves {
    const BoostGraph<W>* graph = nullptr;
    const Distance<W>* distances = nullptr;
    const Distance<W>* known = nullptr;

    bool operator()(const auto& arc) const {
      return extend<W>(distances[source(arc, *graph)], (*graph)[arc].weight) <
             known[target(arc, *graph)];
    }
  };

  static std::vector<Vertex> distinct(std::span<const Vertex> vertices) {
    std::vector<Vertex> sorted(vertices.begin(), vertices.end());
    std::ranges::sort(sorted);
    sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
    return sorted;
  }

  /// Labels the vertices that the search starts from, and returns them.
  std::vector<Vertex> start(const Search& search, const Request<W>& request) {
    std::vector<Vertex> sources;
    const auto offer = [&](Vertex vertex, Distance<W> distance) {
      if (distance <= cutoff_ && distance < distances_[vertex]) {
        distances_[vertex] = distance;
        sources.push_back(vertex);
      }
    };
    for (std::size_t index = 0; index < search.sources.size(); ++index) {
      offer(search.sources[index],
            request.source_distances.empty() ? 0 : request.source_distances[index]);
    }
    for (Vertex vertex = 0; request.labels != nullptr && vertex < distances_.size(); ++vertex) {
      offer(vertex, request.labels[vertex]);
    }
    return distinct(sources);
  }

  /// The body of `dijkstra_shortest_paths_no_init`, which would fill a new heap index each time.
  void visit(const auto& walked, const BoostGraph<W>& graph, std::span<const Vertex> sources) {
    using Less = std::less<Distance<W>>;
    const auto by_vertex = [&](auto& array) {
      return boost::make_iterator_property_map(array.data(), get(boost::vertex_index, graph));
    };
    const auto distances = by_vertex(distances_);
    const auto places = by_vertex(places_in_heap_);
    boost::d_ary_heap_indirect<Vertex, 4, std::decay_t<decltype(places)>,
                               std::decay_t<decltype(distances)>, Less>
        heap(distances, places);
    const boost::detail::dijkstra_bfs_visitor relaxing(
        Visitor{{}, this}, heap, get(&ArcProperties<W>::weight, graph), by_vertex(predecessors_),
        distances,
        [](Distance<W> distance, Distance<W> weight) { return extend<W>(distance, weight); },
        Less(), Distance<W>{0});
    boost::breadth_first_visit(walked, sources.begin(), sources.end(), heap, relaxing, colors_);
  }

  void settle(Vertex vertex) {
    if (stop_.stop_requested()) {
      throw Interrupted();
    }
    const Distance<W> distance = distances_[vertex];
    if (distance > cutoff_) {
      throw Finished();
    }
    const bool is_target = std::ranges::binary_search(targets_, vertex);
    if (distance != unreached<W>) {
      settled_.push_back(vertex);
    } else if (is_target || targets_.empty()) {
      throw InputError(concat("the distance to vertex ", vertex, " is too large for its type"));
    }
    if (is_target && --targets_left_ == 0) {
      throw Finished();
    }
  }

  void forget(Vertex vertex) {
    distances_[vertex] = unreached<W>;
    predecessors_[vertex] = no_vertex;
    put(colors_, vertex, boost::two_bit_white);
  }

  void forget_last_search() {
    // Going through memory in order is the faster way for all but a small part of it.
    if (discovered_.size() > distances_.size() / 8) {
      std::ranges::fill(distances_, unreached<W>);
      std::ranges::fill(predecessors_, no_vertex);
      colors_ = boost::two_bit_color_map<>(distances_.size());
    } else {
      std::ranges::for_each(discovered_, [&](Vertex vertex) { forget(vertex); });
    }
    discovered_.clear();
    settled_.clear();
  }

  std::vector<Distance<W>> distances_;
  std::vector<Vertex> predecessors_;
  std::vector<std::size_t> places_in_heap_;
  boost::two_bit_color_map<> colors_;
  std::vector<Vertex> discovered_;
  std::vector<Vertex> settled_;

  std::stop_token stop_;
  Distance<W> cutoff_ = 0;
  std::vector<Vertex> targets_;
  std::size_t targets_left_ = 0;
};

}  // namespace gpusssp::detail::cpu
