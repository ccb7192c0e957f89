#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "cpu/backend.hpp"
#include "cpu/dijkstra.hpp"
#include "cpu/k_nearest.hpp"
#include "cpu/kept_arcs.hpp"
#include "cpu/tree_reader.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::cpu {
namespace {

template <Weight W, class IsOpen>
std::unique_ptr<BoostGraph<W>> to_boost(std::span<const ArcIndex> offsets,
                                        std::span<const Vertex> all_heads,
                                        std::span<const W> weights, bool reverse,
                                        const IsOpen& is_open) {
  const auto vertex_count = static_cast<Vertex>(offsets.size() - 1);
  // Both graphs, and a search's arrays.
  require_host_memory(
      (56.0 * vertex_count) + (static_cast<double>(weights.size()) * (12 + (2 * sizeof(W)))),
      "solving this graph on the CPU");
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<ArcProperties<W>> properties;
  tails.reserve(weights.size());
  heads.reserve(weights.size());
  properties.reserve(weights.size());
  for (Vertex tail = 0; tail < vertex_count; ++tail) {
    for (ArcIndex arc = offsets[tail]; arc < offsets[tail + 1]; ++arc) {
      if (is_open(arc)) {
        tails.push_back(tail);
        heads.push_back(all_heads[arc]);
        properties.push_back({weights[arc]});
      }
    }
  }
  if (reverse) {
    tails.swap(heads);
  }
  return std::make_unique<BoostGraph<W>>(boost::construct_inplace_from_sources_and_targets, tails,
                                         heads, properties, vertex_count);
}

/// Moves an answer's array to its row of the caller's, if the caller has one.
template <class T>
void move_to_row(std::vector<T>& array, T* rows, std::size_t row) {
  if (rows != nullptr) {
    std::ranges::copy(array, rows + (row * array.size()));
    array = std::vector<T>();
  }
}

template <Weight W>
class BoostEngine final : public TreeEngine<W>, public Engine<W> {
 public:
  BoostEngine(const Graph<W>& graph, bool reverse, bool keep_arcs)
      : reverse_(reverse),
        graph_(to_boost(graph.offsets(), graph.heads(), graph.weights(), reverse,
                        [](ArcIndex /*arc*/) { return true; })),
        arcs_(keep_arcs ? std::make_unique<KeptArcs<W>>(graph) : nullptr),
        dijkstra_(graph.vertex_count()) {}

  Loads answer(std::span<const Search> searches, const Request<W>& request, const Query& query,
               const AnswerSink<W>& sink) override {
    if (query.k_nearest != 0) {
      const Stopwatch stopwatch;
      Answer<W> answer = find_k_nearest(*graph_, searches, request, query.k_nearest);
      answer.statistics.solve_ms = stopwatch.elapsed_ms();
      sink(std::move(answer));
      return {};
    }
    TreeReader<W> reader(dijkstra_, arcs_.get(), reverse_, request, query, scratch_);
    Request<W> remaining = request;
    for (std::size_t row = 0; row < searches.size(); ++row) {
      const Stopwatch stopwatch;
      dijkstra_.run(*graph_, searches[row], remaining);
      remaining.pass(searches.subspan(row, 1), num_vertices(*graph_));
      Answer<W> answer = reader.read(searches[row]);
      move_to_row(answer.distances, request.destination.distances, row);
      move_to_row(answer.predecessors, request.destination.predecessors, row);
      move_to_row(answer.nearest_sources, request.destination.nearest_sources, row);
      answer.statistics.solve_ms = stopwatch.elapsed_ms();
      sink(std::move(answer));
    }
    return std::move(reader).loads();
  }

  void run(std::span<const Search> searches, const Request<W>& request,
           const OutcomeSink<W>& sink) override {
    const bool has_targets = !searches.empty() && !searches.front().targets.empty();
    Request<W> asked = request;
    asked.distances = request.distances || has_targets;
    answer(searches, asked, {.paths = request.path}, [&](Answer<W> found) {
      Outcome<W> outcome{{{},
                          {},
                          std::move(found.predecessors),
                          std::move(found.nearest_sources),
                          found.summary,
                          found.statistics},
                         {},
                         std::move(found.paths.vertices)};
      (has_targets ? outcome.target_distances : outcome.tree.distances) =
          std::move(found.distances);
      sink(std::move(outcome));
    });
  }

  void set_weights(const NewWeights<W>& update) override {
    KeptArcs<W> next = arcs_->updated(update);
    graph_ = to_boost<W>(next.offsets, next.heads, next.weights, reverse_,
                         [&](ArcIndex arc) { return next.is_open(arc); });
    *arcs_ = std::move(next);
  }

  void deliver(std::span<const std::byte> bytes, void* destination) const override {
    std::ranges::copy(bytes, static_cast<std::byte*>(destination));
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override { return 0; }
  [[nodiscard]] HierarchyInfo hierarchy() const override { return {}; }
  [[nodiscard]] std::string memory_notice() const override { return {}; }

 private:
  bool reverse_;
  std::unique_ptr<BoostGraph<W>> graph_;
  std::unique_ptr<KeptArcs<W>> arcs_;
  Dijkstra<W> dijkstra_;
  TreeScratch scratch_;
};

template <Weight W>
class BoostImprover final : public Improver<W> {
 public:
  explicit BoostImprover(const Graph<W>& graph)
      : graph_(to_boost(graph.offsets(), graph.heads(), graph.weights(), false,
                        [](ArcIndex /*arc*/) { return true; })),
        dijkstra_(graph.vertex_count()) {}

  void improve(const Search& search, const Request<W>& request, std::span<const Distance<W>> labels,
               const Improver<W>::Found& found) override {
    dijkstra_.run(*graph_, search, request, labels);
    for (const Vertex vertex : dijkstra_.settled()) {
      found(vertex, dijkstra_.distances()[vertex]);
    }
  }

 private:
  std::unique_ptr<BoostGraph<W>> graph_;
  Dijkstra<W> dijkstra_;
};

template <class Prepared, Weight W>
Prepared prepare(const Graph<W>& graph, bool reverse, bool keep_arcs) {
  const Stopwatch stopwatch;
  auto engine = std::make_unique<BoostEngine<W>>(graph, reverse, keep_arcs);
  return {std::move(engine), engine_name, 0, stopwatch.elapsed_ms()};
}

}  // namespace

template <Weight W>
PreparedTreeEngine<W> make_tree_engine(const Graph<W>& graph, bool reverse, bool keep_arcs) {
  return prepare<PreparedTreeEngine<W>>(graph, reverse, keep_arcs);
}

template <Weight W>
PreparedEngine<W> make_engine(const Graph<W>& graph, bool reverse) {
  return prepare<PreparedEngine<W>>(graph, reverse, false);
}

template <Weight W>
std::unique_ptr<Improver<W>> make_improver(const Graph<W>& graph) {
  return std::make_unique<BoostImprover<W>>(graph);
}

#define GPUSSSP_INSTANTIATE(W)                                                  \
  template std::unique_ptr<Improver<W>> make_improver(const Graph<W>&);         \
  template PreparedTreeEngine<W> make_tree_engine(const Graph<W>&, bool, bool); \
  template PreparedEngine<W> make_engine(const Graph<W>&, bool);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::cpu
