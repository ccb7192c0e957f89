#include "solver/expanded/engine.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "outputs/k_nearest/ranking.hpp"
#include "search/availability.hpp"
#include "solver/expanded/betweenness.hpp"
#include "solver/expanded/rewriting.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::expanded {
namespace {

template <Weight W>
class ExpandedEngine final : public Engine<W> {
 public:
  ExpandedEngine(const Graph<W>& graph, const SolverOptions& options,
                 const MakeEngine<W>& make_inner)
      : Engine<W>({graph.vertex_count(), options.keep_arcs ? graph.arc_order() : nullptr,
                   graph.arc_count()}),
        graph_(graph),
        options_(options),
        zones_(Network(graph, {.no_through = options.no_through}).zones),
        // To an engine a zone that a search starts at is open, even if it comes from a place.
        searches_moves_(graph.turns() || !zones_.empty()) {
    const Stopwatch stopwatch;
    this->network.takes_places = graph.geometry() != nullptr;
    SolverOptions plain = options;
    if (searches_moves_) {
      plain.reverse = false;
      plain.no_through.clear();
    }
    const Graph<W> searched = searches_moves_ ? graph_of_moves() : graph;
    const double expanding_ms = stopwatch.elapsed_ms();
    inner_ = make_inner(searched, plain);
    this->info = inner_->info;
    this->info.prepare_ms += expanding_ms;
  }

  void answer(const Plan<W>& plan, const TakeAnswer<W>& take, Conclusion<W>& conclusion) override {
    if (!searches_moves_ && plan.query.places.empty()) {
      inner_->answer(plan, take, conclusion);
    } else if (plan.query.betweenness) {
      count_legal_paths(plan, streets(), *inner_, take, conclusion);
    } else if (plan.query.k_nearest == 0) {
      conclusion.loads = answer_searches(plan, take);
    } else if (plan.query.places.empty()) {
      rank_vertices(plan, take, conclusion);
    } else {
      rank_places(plan, take, conclusion.answer);
    }
  }

  void set_weights(const NewWeights<W>& update) override {
    SideWeights<W> next = weights_;
    next.update({on_host(update.weights), on_host(update.closed), on_host(update.infinite)});
    if (searches_moves_) {
      Edges<W> edges;
      next.weigh(expansion().moves(), edges);
      inner_->set_weights({.weights = edges.weights, .infinite = edges.infinite});
    } else {
      inner_->set_weights(update);
    }
    weights_ = std::move(next);
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override {
    return inner_->peak_device_bytes();
  }
  [[nodiscard]] HierarchyInfo hierarchy() const override { return inner_->hierarchy(); }
  [[nodiscard]] std::string memory_notice() const override { return inner_->memory_notice(); }

 private:
  /// A graph without rules does without it until a place comes.
  const Expansion& expansion() {
    if (!expansion_) {
      const Turns none;
      expansion_.emplace(Sides(graph_, options_.reverse), graph_.turns() ? *graph_.turns() : none,
                         zones_, options_.reverse);
    }
    return *expansion_;
  }
  Streets<W> streets() {
    return {graph_, expansion(), weights_, options_.reverse, searches_moves_};
  }

  Graph<W> graph_of_moves() {
    Edges<W> edges;
    for (const Move& move : expansion().moves()) {
      edges.tails.push_back(move.from);
      edges.heads.push_back(move.to);
    }
    weights_.weigh(expansion().moves(), edges);
    return Graph<W>::from_edges(expansion().state_count(), edges.view());
  }

  Loads answer_searches(const Plan<W>& plan, const TakeAnswer<W>& take) {
    if (plan.searches.empty()) {
      return {};
    }
    by_state_.resize(expansion().state_count());
    Rewriting<W> rewriting(plan, streets(), *inner_, by_state_);
    if (plan.has_targets()) {
      return rewriting.answer_targets(take);
    }
    std::size_t done = 0;
    rewriting.answer_trees([&](Answer<W>&& answer) {
      const Destination<W>& given = plan.request.destination;
      hand_over(answer.distances, given.distances, done);
      hand_over(answer.predecessors, given.predecessors, done);
      hand_over(answer.nearest_sources, given.nearest_sources, done++);
      take(std::move(answer));
    });
    return {};
  }

  /// The starts rise with their vertices, so ties go the same way.
  void rank_vertices(const Plan<W>& plan, const TakeAnswer<W>& take, Conclusion<W>& conclusion) {
    const Expansion& states = expansion();
    const std::size_t k = plan.query.k_nearest;
    std::vector<Vertex> starts = plan.sources;
    std::ranges::for_each(starts, [&](Vertex& source) { source = states.start_of(source); });
    const Query query{
        .sources = starts, .pairing = Pairing::nearest, .k_nearest = plan.query.k_nearest};
    const auto inner_plan = make_plan<W>(query, {}, inner_->network);
    take_limits_of(plan, *inner_plan);
    inner_->answer(*inner_plan, take, conclusion);

    std::vector<std::size_t> rows(plan.network.vertex_count * k);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rows[row] = (states.end_of(static_cast<Vertex>(row / k)) * k) + (row % k);
    }
    Answer<W>& answer = conclusion.answer;
    answer.select(rows);
    answer.summary = {};
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (Vertex& source = answer.nearest_sources[row]; source != no_vertex) {
        source = states.vertex_of(source);
        if (row % k == 0) {
          answer.summary += {1, answer.distances[row], answer.distances[row]};
        }
      }
    }
  }

  /// An engine ranks single vertices, and a place is several. So each place's catchment is merged
  /// into the lists here.
  void rank_places(const Plan<W>& plan, const TakeAnswer<W>& take, Answer<W>& answer) {
    const std::size_t k = plan.query.k_nearest;
    const Query query{.sources = plan.sources, .reached_only = true, .places = plan.query.places};
    const auto catchments = make_plan<W>(query, {}, this->network);
    take_limits_of(plan, *catchments);
    std::vector distances(plan.network.vertex_count * k, unreached<W>);
    std::vector searches(distances.size(), no_vertex);
    Vertex search = 0;
    answer_searches(*catchments, [&](Answer<W>&& reached) {
      for (std::size_t row = 0; row < reached.row_count; ++row) {
        Distance<W> distance = reached.distances[row];
        Vertex owner = search;
        const std::size_t first = reached.vertices[row] * k;
        for (std::size_t rank = first; rank < first + k; ++rank) {
          if (std::tie(distance, owner) < std::tie(distances[rank], searches[rank])) {
            std::swap(distance, distances[rank]);
            std::swap(owner, searches[rank]);
          }
        }
      }
      ++search;
      Answer<W> cost;
      cost.statistics = reached.statistics;
      take(std::move(cost));
    });
    answer.distances = std::move(distances);
    answer.nearest_sources = std::move(searches);
    name_ranked_sources(plan, answer);
  }

  /// The caller's arrays may be on the GPU.
  template <class T>
  void copy(std::span<const T> from, T* to) const {
    if (this->info.backend == Backend::gpu && !from.empty()) {
      gpu::copy_bytes(to, from.data(), from.size_bytes(), options_.device,
                      options_.stream.value_or(nullptr));
    } else {
      std::ranges::copy(from, to);
    }
  }

  template <class T>
  [[nodiscard]] std::vector<T> on_host(std::span<const T> values) const {
    std::vector<T> copied(values.size());
    copy(values, copied.data());
    return copied;
  }

  template <class T>
  void hand_over(std::vector<T>& column, T* array, std::size_t row) const {
    if (array != nullptr) {
      copy<T>(column, array + (row * column.size()));
      column.clear();
    }
  }

  Graph<W> graph_;
  SolverOptions options_;
  std::vector<Vertex> zones_;
  bool searches_moves_;
  std::optional<Expansion> expansion_;
  SideWeights<W> weights_{graph_};
  std::vector<Vertex> by_state_;
  std::unique_ptr<Engine<W>> inner_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Engine<W>> make_engine(const Graph<W>& graph, const SolverOptions& options,
                                       const MakeEngine<W>& make_inner) {
  return std::make_unique<ExpandedEngine<W>>(graph, options, make_inner);
}

#define GPUSSSP_INSTANTIATE(W)                                                           \
  template std::unique_ptr<Engine<W>> make_engine(const Graph<W>&, const SolverOptions&, \
                                                  const MakeEngine<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::expanded
