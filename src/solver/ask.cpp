// Every query is a list of searches for the engine. This file lays them out, and joins their
// answers where the query has but one.

#include <algorithm>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/solver.hpp>

#include "cpu/arithmetic.hpp"
#include "engine/request.hpp"
#include "engine/tree_engine.hpp"
#include "solver/caller_arrays.hpp"
#include "solver/pairs.hpp"
#include "solver/query_checks.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::AnswerSink;
using detail::Search;

template <Weight W>
detail::Request<W> make_request(const Query& query, const SolveOptions<W>& options) {
  detail::Request<W> request = detail::checked_request(options);
  request.distances = options.distances;
  request.predecessors = options.predecessors && query.targets.empty();
  request.nearest_sources = query.nearest_sources;
  return request;
}

std::vector<Search> one_search_each(std::span<const Vertex> sources,
                                    std::span<const Vertex> targets) {
  std::vector<Search> searches;
  searches.reserve(sources.size());
  for (const Vertex& source : sources) {
    searches.push_back({{&source, 1}, targets});
  }
  return searches;
}

/// One checked query on its way through an engine.
template <Weight W>
struct Asking {
  detail::TreeEngine<W>& engine;
  const Query& query;
  const detail::Request<W>& request;
  const SolveOptions<W>& options;

  [[nodiscard]] Loads answer(const AnswerSink<W>& given_sink) const {
    const AnswerSink<W> sink = given_sink ? given_sink : [](Answer<W>&& /*unwanted*/) {};
    if (query.pairing == Pairing::pairs) {
      return answer_pairs(sink);
    }
    if (query.k_nearest != 0) {
      answer_k_nearest(sink);
      return {};
    }
    return run(query.pairing == Pairing::nearest ? std::vector{Search{query.sources, query.targets}}
                                                 : one_search_each(query.sources, query.targets),
               query, sink);
  }

 private:
  [[nodiscard]] Loads run(std::span<const Search> searches, const Query& laid_out,
                          const AnswerSink<W>& sink) const {
    if (searches.empty()) {
      return {};
    }
    std::size_t done = 0;
    return engine.answer(searches, request, laid_out, [&](Answer<W>&& answer) {
      // A batch may hold many finished searches, and a slow sink must not have to sit through them.
      if (options.stop.stop_requested()) {
        throw Interrupted();
      }
      const std::span sources = searches[done++].sources;
      answer.sources.assign(sources.begin(), sources.end());
      sink(std::move(answer));
      if (options.progress) {
        options.progress(done, query.k_nearest == 0 ? searches.size() : 1);
      }
    });
  }

  [[nodiscard]] Loads answer_pairs(const AnswerSink<W>& sink) const {
    const detail::GroupedPairs grouped(query);
    Answer<W> all;
    all.paths.offsets.resize(query.paths ? 1 : 0);
    Loads loads = run(grouped.searches(), grouped.query(),
                      [&](const Answer<W>& answer) { detail::append_cells(all, answer); });
    grouped.restore_order(all, loads);
    sink(std::move(all));
    return loads;
  }

  void answer_k_nearest(const AnswerSink<W>& sink) const {
    if (request.predecessors) {
      throw InputError("the k nearest sources form no tree, and so have no predecessors");
    }
    // An engine breaks ties by position, which thus means by number.
    std::vector<Vertex> sources(query.sources.begin(), query.sources.end());
    std::ranges::sort(sources);
    sources.erase(std::ranges::unique(sources).begin(), sources.end());
    static_cast<void>(run(one_search_each(sources, {}), query, [&](Answer<W>&& answer) {
      answer.sources.assign(query.sources.begin(), query.sources.end());
      for (std::size_t cell = 0; cell < answer.distances.size(); ++cell) {
        if (Vertex& nearest = answer.nearest_sources[cell]; nearest != no_vertex) {
          nearest = sources[nearest];
          if (cell % query.k_nearest == 0) {
            detail::cpu::add_reached(answer.summary, answer.distances[cell]);
          }
        }
      }
      sink(std::move(answer));
    }));
  }
};

}  // namespace

template <Weight W>
Loads Solver<W>::ask(const Query& query, const Sink<Answer<W>>& sink, const Options& options) {
  detail::check_query(query, vertex_count_, kept_arc_count_);
  return Asking<W>{*engine_, query, make_request(query, options), options}.answer(sink);
}

template <Weight W>
void Solver<W>::ask_into(const Query& query, const TreeArrays<W>& arrays,
                         const Sink<Answer<W>>& sink, const Options& options) {
  detail::check_query(query, vertex_count_, kept_arc_count_);
  if (!detail::asks_for_plain_trees(query)) {
    throw InputError("only whole trees, and nothing that follows from them, go into given arrays");
  }
  detail::check_tree_arrays(arrays, query.pairing == Pairing::each ? query.sources.size() : 1,
                            vertex_count_);
  detail::Request<W> request = make_request(query, options);
  request.distances = !arrays.distances.empty();
  request.predecessors = !arrays.predecessors.empty();
  request.nearest_sources = !arrays.nearest_sources.empty();
  request.destination = {arrays.distances.data(), arrays.predecessors.data(),
                         arrays.nearest_sources.data()};
  static_cast<void>(Asking<W>{*engine_, query, request, options}.answer(sink));
}

#define GPUSSSP_INSTANTIATE(W)                                                                  \
  template Loads Solver<W>::ask(const Query&, const Sink<Answer<W>>&, const Options&);          \
  template void Solver<W>::ask_into(const Query&, const TreeArrays<W>&, const Sink<Answer<W>>&, \
                                    const Options&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
