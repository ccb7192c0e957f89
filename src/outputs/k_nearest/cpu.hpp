#pragma once

// Dijkstra with up to k distances on each vertex. A source that is not among a vertex's k nearest
// cannot be among those of any vertex that it reaches that way, so its search ends there.

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <vector>

#include <gpusssp/error.hpp>

#include "outputs/cpu_pass.hpp"
#include "outputs/k_nearest/ranking.hpp"
#include "query/arithmetic.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class KNearestPass final : public Pass<W> {
 public:
  using Pass<W>::Pass;

  [[nodiscard]] bool searches_by_itself() const override { return true; }

  void conclude(Conclusion<W>& conclusion) override {
    const Stopwatch stopwatch;
    const Request<W>& request = this->plan.request;
    Answer<W>& answer = conclusion.answer;
    answer.distances.assign(this->job.network.vertex_count() * k_, unreached<W>);
    answer.nearest_sources.assign(answer.distances.size(), no_vertex);
    searches_ = answer.nearest_sources;
    for (Vertex search = 0; search < this->plan.sources.size(); ++search) {
      const Vertex source = this->plan.sources[search];
      offers_.emplace(0, search, source);
      if (this->job.network.is_zone(source)) {
        spread(0, search, source);
      }
    }
    while (!offers_.empty() &&
           std::get<0>(offers_.top()) <= request.cutoff.value_or(unreached<W>)) {
      if (request.stop.stop_requested()) {
        throw Interrupted();
      }
      const auto [distance, search, vertex] = offers_.top();
      offers_.pop();
      if (Vertex* const rank = free_rank(vertex, search)) {
        if (distance == unreached<W>) {
          throw InputError(concat("a distance to vertex ", vertex, " is too large for its type"));
        }
        *rank = search;
        answer.distances[rank - searches_.data()] = distance;
        if (!this->job.network.is_zone(vertex)) {
          spread(distance, search, vertex);
        }
      }
    }
    name_ranked_sources(this->plan, answer);
    answer.statistics.solve_ms = stopwatch.elapsed_ms();
  }

 private:
  /// The vertex's first, unless it has none or knows this search already.
  [[nodiscard]] Vertex* free_rank(Vertex vertex, Vertex search) const {
    const std::span ranks = searches_.subspan(vertex * k_, k_);
    const auto rank = std::ranges::find_if(
        ranks, [&](Vertex held) { return held == no_vertex || held == search; });
    return rank == ranks.end() || *rank == search ? nullptr : &*rank;
  }

  void spread(Distance<W> distance, Vertex search, Vertex tail) {
    const auto offer = [&](Vertex head, W weight) {
      if (free_rank(head, search) != nullptr) {
        offers_.emplace(extend<W>(distance, weight), search, head);
      }
    };
    this->job.network.for_each_arc(tail, std::ref(offer));
  }

  /// A distance, a search and a vertex.
  using Offer = std::tuple<Distance<W>, Vertex, Vertex>;

  std::size_t k_ = this->plan.query.k_nearest;
  std::span<Vertex> searches_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
};

}  // namespace gpusssp::detail::cpu
